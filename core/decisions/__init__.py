"""Choosing among actions under uncertainty."""
