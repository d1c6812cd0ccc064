"""Answers and states as the front ends see them."""
