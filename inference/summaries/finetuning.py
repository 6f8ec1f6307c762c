"""Teach a sequence-to-sequence model to write summaries like a team's own."""

import math
import random
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import torch

from inference.devices import mixed_precision
from inference.errors import EncoderUnavailable, TooLittleData
from inference.summaries.seq2seq import Generator

ENGLISH_BASE = "google/flan-t5-base"
MULTILINGUAL_BASE = "google/mt5-small"
FEWEST_PAIRS = 8
BATCH = 8
# A small set is gone through several times, until about this many pairs have been seen.
PAIRS_TO_SEE = 1000
MOST_EPOCHS = 6


class Pair(NamedTuple):
    text: str
    summary: str


def default_base(languages: Sequence[str]) -> str:
    """A stray post in another language is not worth a model four times the size."""
    return ENGLISH_BASE if languages.count("en") >= 0.95 * len(languages) else MULTILINGUAL_BASE


def fine_tune(
    pairs: Sequence[Pair],
    folder: Path,
    *,
    base: str,
    seed: int = 0,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> None:
    """Save the tuned model in `folder`. To cancel, raise from `progress`: nothing is written."""
    if len(pairs) < FEWEST_PAIRS:
        raise TooLittleData("examples", needed=FEWEST_PAIRS, found=len(pairs))
    generator = Generator(base)
    readable = [pair for pair in pairs if generator.can_read(pair.text)]
    if len(readable) < 0.9 * len(pairs):
        raise EncoderUnavailable(base, "it cannot read the language of these texts")

    torch.manual_seed(seed)
    epochs = min(math.ceil(PAIRS_TO_SEE / len(readable)), MOST_EPOCHS)
    batches = _batches(readable, epochs, seed)
    # In a single pass no pair is seen twice, and dropout would only cost time.
    model = generator.model.train(epochs > 1)
    weights = _trainable(model)
    # T5's weights are far larger than BART's or PEGASUS's, and take larger steps.
    optimiser = torch.optim.AdamW(weights, lr=1e-3 if generator.is_t5 else 1e-4, fused=True)
    warm_up = max(len(batches) // 12, 1)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / warm_up, 1 - step / len(batches))
    )
    for done, batch in enumerate(batches):
        progress(done, len(batches))
        texts, summaries = zip(*batch, strict=True)
        labels = generator.labels(summaries)
        with mixed_precision(model.device):
            loss = model(**generator.inputs(texts), labels=labels, use_cache=False).loss
        loss.backward()
        torch.nn.utils.clip_grad_norm_(weights, 1.0)
        optimiser.step()
        schedule.step()
        optimiser.zero_grad()
    progress(len(batches), len(batches))
    model.save_pretrained(folder)
    generator.tokenizer.save_pretrained(folder)


def _trainable(model: Any) -> list[Any]:
    """Word tables stay as they are: they are much of the weight, and few words occur in a study."""
    model.get_input_embeddings().requires_grad_(False)
    model.get_output_embeddings().requires_grad_(False)
    return [weight for weight in model.parameters() if weight.requires_grad]


def _batches(pairs: Sequence[Pair], epochs: int, seed: int) -> list[list[Pair]]:
    """Pairs of about one length share a batch, so that little of it is padding."""
    chance = random.Random(seed)
    batches: list[list[Pair]] = []
    for _ in range(epochs):
        ordered = sorted(pairs, key=lambda pair: len(pair.text) * chance.uniform(0.97, 1.03))
        epoch = [ordered[start : start + BATCH] for start in range(0, len(ordered), BATCH)]
        batches += chance.sample(epoch, len(epoch))
    return batches
