"""Texts in; names, scores or summaries out."""

import os

# Set before any library loads: ONNX Runtime otherwise starts its uploader on import.
os.environ.update(ORT_DISABLE_TELEMETRY="1", HF_HUB_DISABLE_TELEMETRY="1", DO_NOT_TRACK="1")
os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")  # A worker would log each redraw.
