"""A local sequence-to-sequence summariser: T5, PEGASUS, BART and their kin."""

import re
from collections.abc import Callable, Sequence
from itertools import islice
from typing import Any

import torch
from transformers import AutoModelForSeq2SeqLM

from inference.encoders.pretrained import load_model
from inference.scripts import HAN
from inference.summaries.faithfulness.evidence import SentenceIndex
from inference.summaries.interface import Draft, Passage, Statement, join_sentences

MOST_INPUT_TOKENS = 512
MOST_SUMMARY_TOKENS = 96
BATCH = 16
UNREADABLE = "unreadable_language"
EMPTY = "empty_reply"

_MOST_UNKNOWN = 0.1
_SPACE_BY_HAN = re.compile(rf"(?<=[{HAN}，。]) | (?=[{HAN}，。])")


class Generator:
    """A model and its tokenizer, as both training and summarising use them."""

    def __init__(self, name: str) -> None:
        self.model, self.tokenizer = load_model(name, AutoModelForSeq2SeqLM)
        self.is_t5 = self.model.config.model_type.endswith("t5")
        self._positions = getattr(self.model.config, "max_position_embeddings", MOST_INPUT_TOKENS)

    def inputs(self, texts: Sequence[str]) -> dict[str, Any]:
        prefix = "summarize: " if self.is_t5 else ""
        return self._encode([prefix + text for text in texts], MOST_INPUT_TOKENS)

    def labels(self, summaries: Sequence[str]) -> Any:
        encoded = self._encode(summaries, MOST_SUMMARY_TOKENS)
        return encoded["input_ids"].masked_fill(encoded["attention_mask"] == 0, -100)

    def can_read(self, text: str) -> bool:
        """An English vocabulary turns Chinese into unknown tokens, and then invents freely."""
        sample = "".join(islice((c for c in text if c.isalpha() or c.isspace()), 400))
        ids = self.tokenizer(sample, add_special_tokens=False)["input_ids"]
        kept = self.tokenizer.decode(ids, skip_special_tokens=True)
        return sum(map(str.isalpha, kept)) >= (1 - _MOST_UNKNOWN) * sum(map(str.isalpha, sample))

    @torch.inference_mode()
    def write(self, texts: Sequence[str]) -> list[str]:
        tokens = self.model.generate(
            **self.inputs(texts),
            max_new_tokens=min(MOST_SUMMARY_TOKENS, self._positions - 1),
            min_length=0,  # News models would pad a short summary out with inventions.
            do_sample=False,
            num_beams=4,
            no_repeat_ngram_size=3,
        )
        decoded = self.tokenizer.batch_decode(tokens, skip_special_tokens=True)
        return [_SPACE_BY_HAN.sub("", text).strip() for text in decoded]

    def _encode(self, texts: Sequence[str], most_tokens: int) -> dict[str, Any]:
        encoded = self.tokenizer(
            list(texts),
            truncation=True,
            max_length=min(most_tokens, self._positions),
            padding=True,
            return_tensors="pt",
        )
        return {key: encoded[key].to(self.model.device) for key in ("input_ids", "attention_mask")}


class Seq2SeqSummariser:
    def __init__(self, name: str, split: Callable[[str], Sequence[str]]) -> None:
        """`name` is a hub name or a folder. `split` cuts what the model writes into sentences."""
        self._generator = Generator(name)
        self._split = split

    def summarise(self, passages: Sequence[Passage]) -> list[Draft]:
        texts = [join_sentences(passage.sentences, passage.language) for passage in passages]
        drafts = [Draft([], UNREADABLE if text.strip() else "") for text in texts]
        readable = [
            at for at, text in enumerate(texts) if text.strip() and self._generator.can_read(text)
        ]
        readable.sort(key=lambda at: len(texts[at]))  # Like lengths need little padding.
        for start in range(0, len(readable), BATCH):
            batch = readable[start : start + BATCH]
            summaries = self._generator.write([texts[at] for at in batch])
            for at, summary in zip(batch, summaries, strict=True):
                drafts[at] = self._cited(summary, passages[at])
        return drafts

    def _cited(self, summary: str, passage: Passage) -> Draft:
        """These models cite nothing, so each statement gets the sentences that it is nearest to."""
        index = SentenceIndex(passage.sentences, passage.language)
        everything = range(len(passage.sentences))
        statements = [
            Statement(text, tuple(sorted(index.evidence(text) or everything)))
            for text in self._split(summary)
        ]
        return Draft(statements, "" if statements else EMPTY)
