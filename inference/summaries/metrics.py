"""ROUGE and BLEU between summaries and their references, from 0 to 1."""

import re
from collections.abc import Sequence
from statistics import fmean

from rouge_score.rouge_scorer import RougeScorer
from sacrebleu.metrics import BLEU

from inference.scripts import HAN

_ROUGE = {"rouge_1": "rouge1", "rouge_2": "rouge2", "rouge_l": "rougeL"}


class _Tokenizer:
    """As ROUGE's own for English, which would drop Chinese and cut words at accents."""

    def tokenize(self, text: str) -> list[str]:
        return re.findall(rf"[{HAN}]|[^\W_{HAN}]+", text.lower())


def overlap_figures(candidates: Sequence[str], references: Sequence[str]) -> dict[str, float]:
    """Mean ROUGE F1 without stemming, and corpus BLEU-4. Chinese counts by character."""
    scorer = RougeScorer(list(_ROUGE.values()), tokenizer=_Tokenizer())
    scores = [scorer.score(*pair) for pair in zip(references, candidates, strict=True)]
    figures = {name: fmean(score[key].fmeasure for score in scores) for name, key in _ROUGE.items()}
    # The "zh" tokenizer parts Chinese characters and leaves other words whole.
    has_chinese = any(re.search(f"[{HAN}]", text) for text in references)
    bleu = BLEU(tokenize="zh" if has_chinese else "13a").corpus_score(candidates, [references])
    return figures | {"bleu_4": min(bleu.score / 100, 1.0)}
