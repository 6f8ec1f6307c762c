"""Fine-tuning the sentence encoder once, for risk and for every built-in scheme together."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import batched
from typing import NamedTuple

import numpy as np
import torch
from tokenizers import Tokenizer
from torch import nn

from inference.classifiers.task import Example, Text
from inference.devices import best_device, mixed_precision
from inference.encoders.embeddings import DEFAULT_ENCODER, WINDOW_TOKENS
from inference.encoders.export import load_pretrained
from inference.encoders.folding import folded
from inference.rebuild.corpus import TASK
from inference.screen.kinds import RISK

EPOCHS = 3
FROZEN_LAYERS = 3
# Every batch has this many tokens, padding included, since each new shape compiles new kernels.
BATCH_TOKENS = 720
WIDTHS = [width for width in range(6, BATCH_TOKENS) if BATCH_TOKENS % width == 0]
RATE, HEAD_RATE = 1.5e-4, 3e-3
WARMUP_SHARE = 0.06
SCALE = 10  # A unit vector's parts are too small for a head to learn from quickly.
RISK_WEIGHT = 3  # One column among forty, and the one that matters most.
SMOOTHING = 0.01
JOINED_SHARE, BARE_SHARE = 0.3, 0.3
_PUNCTUATION = re.compile(r"[,.!?¿¡;:，。！？、]")


class Tuned(NamedTuple):
    changes: dict[str, np.ndarray]  # What to add to each of the encoder's weights.
    weights: np.ndarray  # The heads, on a unit vector.
    bias: np.ndarray


class Lesson(NamedTuple):
    ids: list[int]
    present: np.ndarray
    known: np.ndarray


def tune(examples: Sequence[Example], watched: Callable[[list], Iterable]) -> Tuned:
    torch.manual_seed(0)
    random, device = np.random.default_rng(0), best_device()
    encoder, tokenizer = load_pretrained(DEFAULT_ENCODER)
    # It stays in evaluation mode: on a CPU, dropout would cost a third of the time.
    encoder.set_attn_implementation("eager")
    encoder.requires_grad_(False).encoder.layer[FROZEN_LAYERS:].requires_grad_(True)
    tuned = {name: weight for name, weight in encoder.named_parameters() if weight.requires_grad}
    before = {name: weight.detach().clone() for name, weight in tuned.items()}
    heads = _heads_at_priors(examples, encoder.config.hidden_size).to(device)
    batches = [
        batch
        for _ in range(EPOCHS)
        for batch in _batches(_lessons(examples, tokenizer, random), random)
    ]
    groups = [{"params": tuned.values(), "lr": RATE}, {"params": heads.parameters()}]
    optimiser = torch.optim.AdamW(groups, HEAD_RATE, fused=True)
    total = len(batches)
    rates = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / (WARMUP_SHARE * total), 1 - step / total)
    )
    importance = torch.tensor([RISK_WEIGHT if key == RISK else 1 for key in TASK.keys])
    for batch in watched(batches):
        ids, present, known = zip(*batch, strict=True)
        padded = torch.tensor(ids, device=device)
        mask = padded >= 0
        with mixed_precision(device):
            states = encoder(input_ids=padded.clamp(min=0), attention_mask=mask)[0]
        vectors = nn.functional.normalize((states.float() * mask[..., None]).sum(1))
        loss = nn.functional.binary_cross_entropy_with_logits(
            heads(vectors * SCALE).cpu(),
            torch.tensor(np.array(present)).float().clamp(SMOOTHING / 5, 1 - SMOOTHING),
            torch.tensor(np.array(known)) * importance,
            reduction="sum",
        )
        (loss / len(batch) ** 0.5).backward()
        nn.utils.clip_grad_norm_(tuned.values(), 1.0)
        optimiser.step()
        optimiser.zero_grad()
        rates.step()
    changes = {name: (tuned[name] - before[name]).numpy(force=True) for name in tuned}
    return Tuned(changes, heads.weight.numpy(force=True).T * SCALE, heads.bias.numpy(force=True))


def _heads_at_priors(examples: Sequence[Example], width: int) -> nn.Linear:
    present, known = TASK.conditional_truth(examples)
    rates = ((present & known).sum(axis=0) + 0.5) / (known.sum(axis=0) + 1)
    heads = nn.Linear(width, len(TASK.keys))
    heads.bias.data = torch.tensor(np.log(rates / (1 - rates)), dtype=torch.float32)
    return heads


def _lessons(
    examples: Sequence[Example], tokenizer: Tokenizer, random: np.random.Generator
) -> list[Lesson]:
    """Real sentences run on and lack punctuation, so some are joined and some stripped."""
    varied: list[Example] = []
    waiting: dict[tuple[str, bool], Example] = {}
    for at in random.permutation(len(examples)):
        example = examples[int(at)]
        kin = (example.group, "b" in example.unknown)
        if random.random() >= JOINED_SHARE:
            varied.append(example)
        elif other := waiting.pop(kin, None):
            text = Text(f"{other.text.text} {example.text.text}")
            varied.append(
                Example(text, {*other.labels, *example.labels}, {*other.unknown, *example.unknown})
            )
        else:
            waiting[kin] = example
    texts = [
        _PUNCTUATION.sub(" ", one.text.text) if random.random() < BARE_SHARE else one.text.text
        for one in varied
    ]
    encoded = [tokenizer.encode(folded(text)).ids[:WINDOW_TOKENS] for text in texts]
    return list(map(Lesson, encoded, *TASK.conditional_truth(varied), strict=True))


def _batches(lessons: list[Lesson], random: np.random.Generator) -> list[list[Lesson]]:
    by_width = defaultdict(list)
    for lesson in lessons:
        width = next(width for width in WIDTHS if width >= len(lesson.ids))
        by_width[width].append(lesson._replace(ids=lesson.ids + [-1] * (width - len(lesson.ids))))
    batches = [
        list(batch)
        for width, own in by_width.items()
        for batch in batched(own, BATCH_TOKENS // width)
    ]
    return [batches[at] for at in random.permutation(len(batches))]
