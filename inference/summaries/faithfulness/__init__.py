"""Check statements against the sentences that they summarise. Start at `check.py`."""
