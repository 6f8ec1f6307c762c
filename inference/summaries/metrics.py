"""ROUGE and BLEU between summaries and their references, from 0 to 1."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from statistics import fmean

from rapidfuzz.distance import Indel
from sacrebleu.metrics import BLEU

from inference.scripts import HAN


def _tokens(text: str) -> list[str]:
    """As ROUGE's own for English, which would drop Chinese and cut words at accents."""
    return re.findall(rf"[{HAN}]|[^\W_{HAN}]+", text.lower())


def _rouge(candidate: list[str], reference: list[str]) -> dict[str, float]:
    """F1 is twice what two texts share, over their joint length (Lin 2004)."""
    figures = {"rouge_l": Indel.normalized_similarity(candidate, reference) if candidate else 0.0}
    for name, grams in (("rouge_1", iter), ("rouge_2", pairwise)):
        ours, theirs = Counter(grams(candidate)), Counter(grams(reference))
        figures[name] = 2 * (ours & theirs).total() / max((ours + theirs).total(), 1)
    return figures


def overlap_figures(candidates: Sequence[str], references: Sequence[str]) -> dict[str, float]:
    """Mean ROUGE F1 without stemming, and corpus BLEU-4. Chinese counts by character."""
    scores = list(map(_rouge, map(_tokens, candidates), map(_tokens, references), strict=True))
    figures = {name: fmean(score[name] for score in scores) for name in sorted(scores[0])}
    # The "zh" tokenizer parts Chinese characters and leaves other words whole.
    has_chinese = any(re.search(f"[{HAN}]", text) for text in references)
    bleu = BLEU(tokenize="zh" if has_chinese else "13a").corpus_score(candidates, [references])
    return figures | {"bleu_4": min(bleu.score / 100, 1.0)}
