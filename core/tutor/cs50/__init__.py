"""What CS50 AI's heredity.py and pagerank.py should print, and what their usual bugs print instead."""
