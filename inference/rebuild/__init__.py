"""Rebuilding the shipped weights: `python -m inference.rebuild DATA`."""
