"""A post's pathway: the sentences of each chain, gathered under each root label."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

from annotator.domain.choices import Choice, Span, keys_by_unit, most_specific, root_of
from annotator.domain.pathways.chains import Chains
from inference.summaries.interface import Passage

Basis = list[list[Any]]  # [start, end, keys] for each sentence of one part.


class Place(NamedTuple):
    chain: int  # From 0.
    part: str  # A root label's key.


class Sentence(NamedTuple):
    unit: int
    start: int
    end: int
    text: str
    keys: list[str]
    is_flagged: bool = False
    weight: float = 1  # How sure of the labels a model was.


@dataclass(frozen=True)
class Pathway:
    sentences: Sequence[Sentence]
    chains: Chains | None  # With none recorded, the post is drawn as one.
    language: str

    @classmethod
    def of(
        cls,
        text: str,
        spans: Sequence[Span],
        labels: Iterable[list[str]],
        *,
        chains: Chains | None = None,
        language: str = "",
        flagged: Sequence[Span] = (),
    ) -> Self:
        def is_flagged(start: int, end: int) -> bool:
            return any(first < end and start < last for first, last in flagged)

        sentences = [
            Sentence(unit, start, end, text[start:end], keys, is_flagged(start, end))
            for unit, ((start, end), keys) in enumerate(zip(spans, labels, strict=True))
        ]
        return cls(sentences, chains, language)

    @property
    def drawn_chains(self) -> Chains:
        return self.chains or [[one.unit for one in self.sentences if one.keys]]

    def chains_of(self, unit: int) -> list[int]:
        return [at for at, chain in enumerate(self.drawn_chains) if unit in chain]

    def corrected(self, unit: int, keys: Iterable[str], positions: Sequence[int] | None) -> Self:
        """Relabel a sentence, and put it in just the chains at `positions`, if they are given.

        The position after the last starts a chain. Chains keep their order.
        """
        choices = most_specific({Choice(0, key) for key in keys})
        sentences = list(self.sentences)
        sentences[unit] = sentences[unit]._replace(keys=keys_by_unit(choices, 1)[0], weight=1)
        positions = (
            (positions or self.chains_of(unit) or self._chains_near(unit)) if choices else ()
        )
        chains = [
            sorted(set(chain) - {unit} | ({unit} if at in positions else set()))
            for at, chain in enumerate([*self.drawn_chains, []])
        ]
        return replace(self, sentences=sentences, chains=[chain for chain in chains if chain])

    def _chains_near(self, unit: int) -> list[int]:
        return next(filter(None, map(self.chains_of, range(unit, -1, -1))), [0])[:1]

    @cached_property
    def parts(self) -> dict[Place, list[Sentence]]:
        """In each part, a sentence has only that part's labels."""
        parts: dict[Place, list[Sentence]] = {}
        for number, chain in enumerate(self.drawn_chains):
            for sentence in (self.sentences[unit] for unit in chain):
                for root in dict.fromkeys(map(root_of, sentence.keys)):
                    keys = [key for key in sentence.keys if root_of(key) == root]
                    parts.setdefault(Place(number, root), []).append(sentence._replace(keys=keys))
        return parts

    @cached_property
    def bases(self) -> dict[Place, Basis]:
        """A summary is out of date exactly when its part's basis has changed."""
        return {
            place: [[one.start, one.end, one.keys] for one in sentences]
            for place, sentences in self.parts.items()
        }

    def passage(self, place: Place) -> Passage:
        return passage_from(self.parts[place], self.language, place.part)


def passage_from(sentences: Sequence[Sentence], language: str, part: str = "") -> Passage:
    return Passage(
        [one.text for one in sentences],
        language,
        part,
        subtypes=[one.keys for one in sentences],
        flagged=[at for at, one in enumerate(sentences) if one.is_flagged],
        weights=[one.weight for one in sentences],
    )
