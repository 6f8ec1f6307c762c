"""What a senior is shown of one part's summary."""

from dataclasses import dataclass
from typing import NamedTuple

from django.utils.html import format_html

from annotator.domain.pathways.parts import Pathway, Place
from annotator.models import Item, Summary
from annotator.models.pathways import CheckedStatement, StoredFlag
from annotator.queries.pathways import is_out_of_date
from annotator.queries.privacy.showing import shown
from annotator.web.tags import shown_text
from inference.summaries.faithfulness.omissions import Omission, omissions


class Doubt(NamedTuple):
    """A doubtful stretch, beside the words of the post that it departs from. Both are HTML."""

    kind: str
    words: str
    evidence: list[str]


class ReviewedStatement(NamedTuple):
    text: str
    cites: list[int]
    doubts: list[Doubt]


@dataclass(frozen=True)
class Review:
    item: Item
    pathway: Pathway
    place: Place
    summary: Summary | None
    typed: str | None = None  # An edit that was refused.

    @property
    def is_old(self) -> bool:
        return bool(self.summary and is_out_of_date(self.summary, self.pathway))

    def _stands_as(self, state: str) -> bool:
        return bool(self.summary and self.summary.state == state and not self.is_old)

    @property
    def is_signed(self) -> bool:
        return self._stands_as(Summary.State.SIGNED)

    @property
    def is_unchecked(self) -> bool:
        is_draft = self._stands_as(Summary.State.DRAFT)
        return bool(is_draft and self.summary and self.summary.statements is None)

    @property
    def can_sign(self) -> bool:
        """Not beside a refused edit, which the signer may take for the text being signed."""
        return self._stands_as(Summary.State.DRAFT) and not self.is_unchecked and self.typed is None

    @property
    def editable(self) -> str:
        saved = self.summary.text if self.summary else ""
        return shown(self.item.post, saved) if self.typed is None else self.typed

    @property
    def omissions(self) -> list[Omission]:
        if not (self.summary and self.can_sign):
            return []
        return omissions(self.summary.text, self.pathway.passage(self.place))

    @property
    def statements(self) -> list[ReviewedStatement]:
        checked = self.summary.statements if self.summary and not self.is_old else None
        return [
            ReviewedStatement(
                one["text"],
                one["cites"],
                [self._doubt(one, flag) for flag in one["flags"] if self.can_sign],
            )
            for one in checked or []
        ]

    def _doubt(self, statement: CheckedStatement, flag: StoredFlag) -> Doubt:
        sentences = [sentence.text for sentence in self.pathway.parts[self.place]]
        evidence = [shown_text(sentences[at], self.item) for at in statement["cites"]]
        if quote := flag["evidence"]:
            evidence = [self._marked(sentences[quote[0]], *quote[1:])]
        words = self._marked(statement["text"], flag["start"], flag["end"])
        return Doubt(flag["kind"], words, evidence)

    def _marked(self, text: str, start: int, end: int) -> str:
        pieces = (text[:start], text[start:end], text[end:])
        return format_html("{}<mark>{}</mark>{}", *(shown_text(one, self.item) for one in pieces))
