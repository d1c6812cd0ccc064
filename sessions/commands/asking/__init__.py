"""Questions on a model."""
