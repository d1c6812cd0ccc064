"""Building a model, and changing it."""
