"""Pretrained text encoders: fetching them, and running them quickly on a CPU."""
