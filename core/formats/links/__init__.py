"""Graphs of links, for PageRank."""
