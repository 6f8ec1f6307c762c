"""A small writer for each format. Each takes a dataset's posts and a path to fill."""
