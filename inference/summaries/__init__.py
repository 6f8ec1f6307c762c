"""Summarisers, and the check of a summary against its sentences."""
