"""Importing: stage a file's records in temporary tables, then store them in a few statements."""
