"""The fitted numbers that ship with Pathways. README.md is their model card."""

from pathlib import Path

WEIGHTS_FOLDER = Path(__file__).parent
