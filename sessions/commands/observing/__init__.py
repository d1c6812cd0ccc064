"""Standing evidence, and the questions on a model in time."""
