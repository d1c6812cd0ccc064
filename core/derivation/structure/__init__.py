"""The working for what a network's arrows say, and for changing them."""
