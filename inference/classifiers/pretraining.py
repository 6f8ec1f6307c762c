"""Continued pretraining: the encoder learns a project's way of writing by filling in blanks."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from tokenizers import Tokenizer
from transformers import AutoModelForMaskedLM

from inference.classifiers.fitting import WindowSet
from inference.classifiers.task import Example, Progress, Run
from inference.devices import mixed_precision
from inference.encoders.pretrained import load_model
from inference.encoders.windows import Text
from inference.errors import EncoderUnavailable

MOST_TEXTS = 4000
BATCH = 16
RATE = 5e-5
BLANK_SHARE = 0.2


def pretrain(run: Run, name: str, encoder: Any, tokenizer: Tokenizer, size: int) -> None:
    """Train the encoder's unfrozen weights in place, if its checkpoint can fill blanks."""
    try:
        filler, wrapper = load_model(name, AutoModelForMaskedLM, must_be_whole=True)
    except EncoderUnavailable:
        return
    setattr(filler.requires_grad_(False), filler.base_model_prefix, encoder)
    device, random = encoder.device, np.random.default_rng(run.seed)
    texts = WindowSet([Example(Text(text), set()) for text in _texts(run)], tokenizer, size)
    optimiser = torch.optim.AdamW(
        [w for w in encoder.parameters() if w.requires_grad], RATE, fused=True
    )
    special = torch.tensor(wrapper.all_special_ids, device=device)
    blanks = torch.empty(0)
    # Scoring the whole vocabulary at every other position would be wasted.
    filler.get_output_embeddings().register_forward_pre_hook(lambda _, inputs: inputs[0][blanks])
    filler.train()
    batches = texts.shuffled(BATCH, random, by_length=True)
    for done, rows in enumerate(batches):
        run.progress(Progress("pretraining", done, len(batches)))
        inputs = texts.inputs(rows, device)
        ids, mask = inputs["ids"], inputs["mask"]
        blanks = (
            (torch.rand_like(ids, dtype=torch.float) < BLANK_SHARE)
            & mask.bool()
            & ~torch.isin(ids, special)
        )
        if blanks.any():
            with mixed_precision(device):
                logits = filler(
                    input_ids=ids.masked_fill(blanks, wrapper.mask_token_id), attention_mask=mask
                ).logits
            torch.nn.functional.cross_entropy(logits.float(), ids[blanks]).backward()
            optimiser.step()
            optimiser.zero_grad()


def _texts(run: Run) -> Sequence[str]:
    return [*(example.text.text for example in run.training), *run.unlabelled][:MOST_TEXTS]
