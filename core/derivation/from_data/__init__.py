"""The working of learning and classifying."""
