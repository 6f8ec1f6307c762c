"""Training models on frozen datasets, judging them, and moving them between installations."""
