"""Chat models behind an OpenAI-compatible endpoint, and fine-tuning a local one."""
