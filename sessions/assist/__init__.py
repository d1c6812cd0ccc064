"""Completion and highlighting, shared by the app and the REPL."""
