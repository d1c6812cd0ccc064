"""What an answer and its working are made of, as data that any medium can draw."""
