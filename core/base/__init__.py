"""What all else stands on: errors, limits, numbers, graphs and files."""
