"""The working for a Markov chain's long run, first passages, classes and matrices."""
