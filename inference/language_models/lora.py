"""Teach a local chat model to label, with low-rank adapters."""

import math
import random
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import torch
from peft import LoraConfig, get_peft_model
from transformers import AutoModelForCausalLM

from inference.devices import mixed_precision
from inference.encoders.pretrained import load_model
from inference.errors import EncoderUnavailable, TooLittleData

DEFAULT_BASE = "HuggingFaceTB/SmolLM2-135M-Instruct"
FEWEST_EXAMPLES = 8
EXAMPLES_TO_SEE = 200
MOST_EPOCHS = 4
EXAMPLES_PER_STEP = 4
MOST_TOKENS = 2048

Chat = Sequence[dict[str, str]]  # Its last turn is the reply to be learnt.


def fine_tune(
    training: Sequence[Chat],
    test: Sequence[Chat],
    folder: Path,
    *,
    base: str,
    seed: int,
    progress: Callable[[int, int], None],
) -> list[str]:
    """Save the merged model, which any server can load, and return its replies to `test`."""
    if len(training) < FEWEST_EXAMPLES:
        raise TooLittleData("examples", needed=FEWEST_EXAMPLES, found=len(training))
    torch.manual_seed(seed)
    model, tokenizer = load_model(base, AutoModelForCausalLM)
    if not tokenizer.chat_template:
        raise EncoderUnavailable(base, "it is not a chat model")
    model = get_peft_model(
        model, LoraConfig(r=16, lora_alpha=32, target_modules="all-linear")
    ).train()
    weights = [weight for weight in model.parameters() if weight.requires_grad]
    optimiser = torch.optim.AdamW(weights, lr=5e-4)
    chance = random.Random(seed)
    epochs = min(math.ceil(EXAMPLES_TO_SEE / len(training)), MOST_EPOCHS)
    chats = [chat for _ in range(epochs) for chat in chance.sample(training, len(training))]
    for done, chat in enumerate(chats, 1):
        progress(done, len(chats) + len(test))
        prompt = _prompt(tokenizer, chat)
        reply = [
            *tokenizer.encode(chat[-1]["content"], add_special_tokens=False),
            tokenizer.eos_token_id,
        ]
        ids = torch.tensor([prompt + reply], device=model.device)
        with mixed_precision(model.device):
            logits = model(input_ids=ids[:, :-1], logits_to_keep=len(reply), use_cache=False).logits
        torch.nn.functional.cross_entropy(logits[0].float(), ids[0, len(prompt) :]).backward()
        if not done % EXAMPLES_PER_STEP:
            torch.nn.utils.clip_grad_norm_(weights, 1.0)
            optimiser.step()
            optimiser.zero_grad()

    model = model.merge_and_unload().eval()
    replies = []
    for done, chat in enumerate(test, len(chats)):
        progress(done, len(chats) + len(test))
        ids = torch.tensor([_prompt(tokenizer, chat)], device=model.device)
        written = model.generate(
            ids,
            attention_mask=torch.ones_like(ids),
            max_new_tokens=len(chat[-1]["content"]),  # A token for each character of a right reply.
            do_sample=False,
        )
        replies.append(tokenizer.decode(written[0, ids.shape[1] :], skip_special_tokens=True))
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return replies


def _prompt(tokenizer: Any, chat: Chat) -> list[int]:
    text = tokenizer.apply_chat_template(
        list(chat[:-1]), add_generation_prompt=True, tokenize=False
    )
    return tokenizer.encode(text, add_special_tokens=False)[-MOST_TOKENS:]
