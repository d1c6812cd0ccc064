"""Webs of pages. They have cycles, so their boxes stand in a grid, and a search finds the way of each wire."""
