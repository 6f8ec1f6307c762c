"""Proposing chains: which labelled sentences of a post tell one story. Start at `proposer.py`."""
