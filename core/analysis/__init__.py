"""Questions about a model other than its probabilities."""
