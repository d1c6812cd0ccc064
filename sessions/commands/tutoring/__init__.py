"""Checking answers, and quizzes."""
