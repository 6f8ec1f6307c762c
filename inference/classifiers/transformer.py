"""A pretrained encoder under one linear layer, which holds a head for each parent's children."""

import re
from typing import Any

import numpy as np
import torch
from torch import nn

from inference.classifiers.task import Run

ENCODER_FOR = {
    "zh": "google-bert/bert-base-chinese",
    "en": "sentence-transformers/all-mpnet-base-v2",
}
MULTILINGUAL_ENCODER = "sentence-transformers/paraphrase-multilingual-mpnet-base-v2"


def encoder_name(run: Run) -> str:
    return run.encoder or ENCODER_FOR.get(run.task.language, MULTILINGUAL_ENCODER)


def window_size(encoder: Any, most: int) -> int:
    # RoBERTa's positions start at 2.
    return min(most, getattr(encoder.config, "max_position_embeddings", most + 2) - 2)


class EncoderWithHeads(nn.Module):
    def __init__(self, encoder: Any, label_count: int, *, pools_by_mean: bool) -> None:
        super().__init__()
        self.encoder = encoder
        self.pools_by_mean = pools_by_mean
        self.dropout = nn.Dropout(0.1)
        self.heads = nn.Linear(encoder.config.hidden_size, label_count)

    def forward(
        self, ids: torch.Tensor, focus: torch.Tensor, mask: torch.Tensor | None = None
    ) -> torch.Tensor:
        states = self.encoder(input_ids=ids, attention_mask=mask)[0]
        if not self.pools_by_mean:
            return self.heads(self.dropout(states[:, 0]))
        # Neighbouring sentences are read, but only the sentence's own tokens are pooled.
        weights = focus[..., None].to(states.dtype)
        return self.heads(self.dropout((states * weights).sum(1) / weights.sum(1)))

    def start_at_priors(self, present: np.ndarray, known: np.ndarray) -> None:
        """Otherwise the first epoch is spent learning that most labels are rare."""
        rates = ((present & known).sum(axis=0) + 0.5) / (known.sum(axis=0) + 1)
        self.heads.bias.data = torch.tensor(np.log(rates / (1 - rates)), dtype=torch.float32)

    def layers(self) -> list[list[nn.Parameter]]:
        """Group the encoder's weights from the bottom up: the embeddings, then each layer."""
        by_depth: dict[int, list[nn.Parameter]] = {}
        for name, weight in self.encoder.named_parameters():
            number = re.search(r"\.(\d+)\.", name)
            by_depth.setdefault(int(number[1]) if number else -1, []).append(weight)
        return [by_depth[depth] for depth in sorted(by_depth)]
