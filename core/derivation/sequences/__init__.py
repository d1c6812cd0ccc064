"""The working of filtering, smoothing and the Viterbi algorithm."""
