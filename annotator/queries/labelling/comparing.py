"""Several answers on one item, sentence by sentence."""

from collections.abc import Sequence
from typing import NamedTuple

from annotator.domain.choices import Span, carried_units, keys_by_unit, root_of
from annotator.domain.studies.scales import differences
from annotator.models import Annotation, Item
from annotator.queries.labelling.answers import present_choices


class Side(NamedTuple):
    keys: list[str]
    is_unsure: bool
    is_carried: bool  # Its author labelled other sentences, from which these keys were copied.


class Row(NamedTuple):
    span: Span
    text: str
    sides: list[Side]
    differing: set[str]
    kind: str  # The `Item.Dispute` that it would cause, or "" if the sides agree.


class MeetingPost(NamedTuple):
    item: Item
    answers: Sequence[Annotation]
    rows: Sequence[Row]

    @property
    def differing(self) -> int:
        return sum(bool(row.kind) for row in self.rows)


def side_by_side(item: Item, answers: Sequence[Annotation]) -> list[Row]:
    choices = [present_choices(answer, item) for answer in answers]
    differing_choices = differences(item.study.tree, *choices)
    columns = [
        _column(item, answer, keys_by_unit(own, len(item.spans)))
        for answer, own in zip(answers, choices, strict=True)
    ]
    rows = []
    for unit, (span, text) in enumerate(zip(item.spans, item.sentences, strict=True)):
        sides = [column[unit] for column in columns]
        differing = {key for at, key in differing_choices if at == unit}
        kinds = {
            Item.Dispute.BREAKS.value: any(side.is_carried for side in sides),
            Item.Dispute.PARENT.value: differing & set(map(root_of, differing)),
            Item.Dispute.SUBTYPE.value: differing,
        }
        kind = next((kind for kind, applies in kinds.items() if applies), "")
        rows.append(Row(span, text, sides, differing, kind))
    return rows


def _column(item: Item, answer: Annotation, keys: list[list[str]]) -> list[Side]:
    carried = carried_units(answer.spans, item.spans)
    unsure = [answer.spans[unit] for unit in answer.unsure]
    return [
        Side(keys[unit], span in unsure, unit in carried) for unit, span in enumerate(item.spans)
    ]
