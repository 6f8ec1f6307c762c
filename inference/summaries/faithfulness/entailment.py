"""How likely it is that a statement follows from its evidence, by a multilingual NLI model."""

import os
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

from inference.encoders.hub import pretrained_folder

DEFAULT_MODEL = "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7"
BATCH = 8
MOST_TOKENS = 400
SOFTENING = 2  # The model is far surer of itself than it should be.


def entailment_model() -> str:
    return os.environ.get("PATHWAYS_ENTAILMENT_MODEL") or DEFAULT_MODEL


@cache
def _loaded(name: str) -> tuple[Any, Any]:
    pretrained_folder(name)  # With no network, the error should not wait for torch to load.
    from transformers import AutoModelForSequenceClassification

    from inference.encoders.pretrained import load_model

    return load_model(name, AutoModelForSequenceClassification)


def entailment(
    pairs: Sequence[tuple[str, str]], progress: Callable[[int, int], None]
) -> list[float]:
    """Score each (premise, statement) from 0 to 1."""
    if not pairs:
        return []
    model, tokenizer = _loaded(entailment_model())
    import torch

    from inference.devices import mixed_precision

    column = next(
        at for name, at in model.config.label2id.items() if name.lower().startswith("entail")
    )
    order = sorted(range(len(pairs)), key=lambda at: sum(map(len, pairs[at])))
    scores = [0.0] * len(pairs)
    with torch.no_grad(), mixed_precision(model.device):
        for start in range(0, len(order), BATCH):
            progress(start, len(order))
            batch = order[start : start + BATCH]
            premises, statements = map(list, zip(*(pairs[at] for at in batch), strict=True))
            inputs = tokenizer(
                premises,
                statements,
                truncation=True,
                max_length=MOST_TOKENS,
                padding=True,
                return_tensors="pt",
            )
            logits = model(**inputs.to(model.device)).logits.float()
            for at, score in zip(
                batch, (logits / SOFTENING).softmax(1)[:, column].tolist(), strict=True
            ):
                scores[at] = score
    return scores
