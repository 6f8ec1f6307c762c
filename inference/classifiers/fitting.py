"""The training loop that every neural recipe shares."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import ceil
from typing import Any

import numpy as np
import torch
from tokenizers import Tokenizer
from torch import nn

from inference.classifiers.decisions import Rule, choose, micro_f1, probabilities
from inference.classifiers.task import CurvePoint, Example, Progress, Run, texts_of
from inference.devices import mixed_precision
from inference.encoders.runtime import first_windows
from inference.encoders.windows import cut_windows

CURVE_POINTS_PER_EPOCH = 10
EVALUATION_BATCH = 16


class WindowSet:
    """Examples as token windows. Each window of a long text carries the text's labels."""

    def __init__(self, examples: Sequence[Example], tokenizer: Tokenizer, size: int) -> None:
        self.examples = examples
        self.windows = cut_windows(tokenizer, texts_of(examples), size)
        self.lengths = np.array([len(window.ids) for window in self.windows])
        self.owners = np.array([window.owner for window in self.windows])

    def inputs(self, rows: np.ndarray, device: torch.device) -> dict[str, torch.Tensor]:
        def padded(tensors: list[torch.Tensor]) -> torch.Tensor:
            return nn.utils.rnn.pad_sequence(tensors, batch_first=True).to(device)

        return {
            "ids": padded([torch.tensor(self.windows[row].ids) for row in rows]),
            "focus": padded([torch.tensor(self.windows[row].focus) for row in rows]),
            "mask": padded([torch.ones(self.lengths[row], dtype=torch.long) for row in rows]),
        }

    def in_length_order(self) -> Iterator[np.ndarray]:
        order = np.argsort(self.lengths, kind="stable")
        yield from np.array_split(order, ceil(len(order) / EVALUATION_BATCH))

    def shuffled(
        self, size: int, random: np.random.Generator, *, by_length: bool
    ) -> list[np.ndarray]:
        """Batches of like length need little padding; the jitter varies them between epochs."""
        jitter = random.uniform(0.93, 1.07, len(self.lengths))
        order = np.argsort(self.lengths * jitter if by_length else jitter)
        return [
            order[start : start + size] for start in random.permutation(range(0, len(order), size))
        ]


@dataclass(frozen=True)
class Schedule:
    epochs: int
    batch_size: int
    warmup_steps: int
    by_length: bool = True
    patience: int | None = None  # Epochs without a gain before going back to the best one.


def fit(
    run: Run,
    network: nn.Module,
    parameter_groups: list[dict[str, Any]],
    training: WindowSet,
    validation: WindowSet,
    schedule: Schedule,
) -> np.ndarray:
    """Train in place with AdamW and a linear decay. Return the validation texts' logits."""
    device = next(network.parameters()).device
    truth = run.task.conditional_truth(training.examples)
    targets, known = (torch.tensor(part[training.owners]).float() for part in truth)
    steps_per_epoch = ceil(len(training.windows) / schedule.batch_size)
    total, warmup = schedule.epochs * steps_per_epoch, max(schedule.warmup_steps, 1)
    optimiser = torch.optim.AdamW(parameter_groups, weight_decay=0.01, fused=True)
    rates = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / warmup, (total - step) / max(total - warmup, 1))
    )
    random = np.random.default_rng(run.seed)
    present, judged = run.task.truth(validation.examples)
    curve: list[CurvePoint] = []
    losses: list[float] = []
    best_f1, best_epoch, best_weights, step = -1.0, 0, {}, 0

    for epoch in range(schedule.epochs):
        network.train()
        for rows in training.shuffled(schedule.batch_size, random, by_length=schedule.by_length):
            if len(losses) >= steps_per_epoch / CURVE_POINTS_PER_EPOCH:
                curve.append(CurvePoint(step, float(np.mean(losses))))
                losses.clear()
            run.progress(Progress("training", step, total, tuple(curve)))
            with mixed_precision(device):
                output = network(**training.inputs(rows, device))
            loss = nn.functional.binary_cross_entropy_with_logits(
                output.float(), targets[rows].to(device), known[rows].to(device), reduction="sum"
            )
            (loss / schedule.batch_size).backward()
            nn.utils.clip_grad_norm_(network.parameters(), 1.0, foreach=device.type != "mps")
            optimiser.step()
            optimiser.zero_grad()
            rates.step()
            losses.append(loss.item() / len(rows))
            step += 1

        logits = text_logits(network, validation)
        f1 = micro_f1(present, choose(run.task, probabilities(run.task, logits), Rule()), judged)
        curve.append(CurvePoint(step, float(np.mean(losses)), f1))
        losses.clear()
        run.progress(Progress("training", step, total, tuple(curve)))
        if f1 > best_f1 or step <= warmup:  # Patience must not run out while the rate still rises.
            best_epoch = epoch
        # On a tie the later epoch wins: a small validation set is got right early, and by luck.
        if schedule.patience and f1 >= best_f1:
            best_f1, best_logits = f1, logits
            best_weights = {
                name: w.to("cpu", copy=True) for name, w in network.state_dict().items()
            }
        if schedule.patience and epoch - best_epoch >= schedule.patience:
            break

    if not best_weights:
        return logits
    network.load_state_dict(best_weights)
    return best_logits


@torch.no_grad()
def text_logits(network: nn.Module, texts: WindowSet) -> np.ndarray:
    network.eval()
    device = next(network.parameters()).device
    batches = list(texts.in_length_order())
    with mixed_precision(device):
        outputs = [network(**texts.inputs(batch, device)).float().cpu() for batch in batches]
    in_order = torch.cat(outputs).numpy()[np.argsort(np.concatenate(batches))]
    return np.maximum.reduceat(in_order, first_windows(texts.windows))
