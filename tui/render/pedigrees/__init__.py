"""Families, drawn as pedigrees."""
