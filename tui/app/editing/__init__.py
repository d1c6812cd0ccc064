"""Editing a model with keys and the mouse. Every action types a line."""
