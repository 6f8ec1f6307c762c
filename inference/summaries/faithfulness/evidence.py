"""Find the few sentences that a statement rests on."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise

from inference.summaries.words import FUNCTION_WORDS, stem, words

MOST_EVIDENCE = 3

Term = tuple[str, ...]


def _terms(text: str, language: str) -> set[Term]:
    found = [word.text for word in words(text)]
    skipped = FUNCTION_WORDS.get(language, frozenset())
    return {(stem(word),) for word in found if word not in skipped} | set(pairwise(found))


class SentenceIndex:
    def __init__(self, sentences: Sequence[str], language: str) -> None:
        self._language = language
        self._count = len(sentences)
        self._holders: dict[Term, list[int]] = defaultdict(list)
        for at, sentence in enumerate(sentences):
            for term in _terms(sentence, language):
                self._holders[term].append(at)

    def evidence(self, statement: str) -> list[int]:
        """Positions, best first. Each sentence accounts for words that those before it do not."""
        unexplained = {term for term in _terms(statement, self._language) if term in self._holders}
        chosen: list[int] = []
        while unexplained and len(chosen) < MOST_EVIDENCE:
            gains: Counter[int] = Counter()
            for term in sorted(unexplained):
                holders = self._holders[term]
                rarity = math.log1p(self._count / len(holders))
                gains.update(dict.fromkeys(holders, rarity))
            [(best, _)] = gains.most_common(1)
            chosen.append(best)
            unexplained = {term for term in unexplained if best not in self._holders[term]}
        return chosen
