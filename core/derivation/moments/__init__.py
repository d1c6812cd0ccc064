"""The working of expectations, variances, entropy and information."""
