"""The `paper` recipe for timelines: an encoder and a GRU, trained on random prefixes."""

from math import ceil
from typing import Any

import numpy as np
import torch
from torch import nn

from inference.classifiers.classifier import Classifier
from inference.classifiers.network import ExportedNetwork
from inference.classifiers.task import CurvePoint, Progress, Run
from inference.classifiers.transformer import window_size
from inference.devices import best_device, mixed_precision
from inference.encoders.embeddings import sentence_encoder
from inference.encoders.export import export_graph, load_pretrained
from inference.timelines.windowed import WindowedDetector, clipped, message_tokens

EPOCHS, BATCH, RATE = 12, 2, 2e-5  # As published.
WINDOW_TOKENS = 128
MOST_WINDOWS = 4  # Drawn from a prefix at each step, which bounds a step's time and memory.
HIDDEN = 128


class EncoderWithGru(nn.Module):
    def __init__(self, encoder: Any) -> None:
        super().__init__()
        self.encoder = encoder
        self.gru = nn.GRU(encoder.config.hidden_size, HIDDEN, batch_first=True)
        self.head = nn.Sequential(
            nn.Linear(HIDDEN, HIDDEN), nn.Tanh(), nn.Dropout(0.1), nn.Linear(HIDDEN, 1)
        )

    def forward(self, ids: torch.Tensor, focus: Any, mask: Any = None) -> torch.Tensor:
        states = self.encoder(input_ids=ids, attention_mask=mask)[0]
        with torch.autocast(ids.device.type, enabled=False):
            read = self.gru(states.float())[0]
        return self.head(read[:, -1] if mask is None else read[range(len(ids)), mask.sum(1) - 1])


def train(run: Run) -> Classifier:
    torch.manual_seed(run.seed)
    name, device = run.encoder or sentence_encoder(), best_device()
    encoder, tokenizer = load_pretrained(name)
    encoder.get_input_embeddings().requires_grad_(False)  # Most of the weights, and few are met.
    network, size = EncoderWithGru(encoder).to(device).train(), window_size(encoder, WINDOW_TOKENS)
    optimiser = torch.optim.AdamW([w for w in network.parameters() if w.requires_grad], RATE)
    timelines = [message_tokens(tokenizer, example.text) for example in run.training]
    truth, random = run.task.truth(run.training)[0][:, 1], np.random.default_rng(run.seed)

    def prefix_odds(messages: list[list[int]]) -> torch.Tensor:
        prefix = [token for ids in messages[: random.integers(len(messages)) + 1] for token in ids]
        windows = clipped(tokenizer, prefix, size)
        drawn = [
            torch.tensor(windows[at]) for at in random.permutation(len(windows))[:MOST_WINDOWS]
        ]
        ids, mask = (
            nn.utils.rnn.pad_sequence(part, batch_first=True).to(device)
            for part in (drawn, list(map(torch.ones_like, drawn)))
        )
        with mixed_precision(device):
            return network(ids, None, mask).float().mean()

    steps = ceil(len(timelines) / BATCH)
    curve: list[CurvePoint] = []
    for epoch in range(EPOCHS):
        losses = []
        for step, rows in enumerate(np.array_split(random.permutation(len(timelines)), steps)):
            run.progress(Progress("training", epoch * steps + step, EPOCHS * steps, tuple(curve)))
            odds = torch.stack([prefix_odds(timelines[row]) for row in rows])
            targets = torch.tensor(truth[rows], dtype=torch.float, device=device)
            loss = nn.functional.binary_cross_entropy_with_logits(odds, targets)
            loss.backward()
            optimiser.step()
            optimiser.zero_grad()
            losses.append(loss.item())
        curve.append(CurvePoint((epoch + 1) * steps, float(np.mean(losses))))
    run.progress(Progress("finishing", 0, 1, tuple(curve)))
    detector = WindowedDetector(ExportedNetwork(export_graph(network), tokenizer, size))
    return Classifier(run.task, [(1.0, detector)], details={"encoder": name})
