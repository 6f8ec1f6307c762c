"""Settled sentences that resemble the one in hand."""

import re
from itertools import pairwise

from annotator.domain.choices import Span
from annotator.models import Annotation, Item, Mark, Split

CANDIDATES = 300
SHOWN = 3


def similar_sentences(item: Item, span: Span, key: str, *, takes_flagged: bool) -> list[str]:
    """Only what a senior settled, from the training split. Gold would give its answers away.

    They appear unasked and with no notice, so none comes from a flagged post.
    """
    if item.study.is_timeline:
        return []
    marks = (
        Mark.under(key)
        .filter(
            annotation__final_of__study=item.study_id,
            annotation__final_of__post__split=Split.TRAIN,
            annotation__final_of__post__language=item.post.language,
            annotation__final_of__post__is_flagged=False,
            annotation__final_of__gold=None,
            **{} if takes_flagged else {"annotation__final_of__post__risk__isnull": False},
        )
        .exclude(annotation__kind=Annotation.Kind.RATING)
    )
    rows = marks.order_by("-annotation").values_list(
        "unit", "annotation__spans", "annotation__final_of__post__text"
    )
    texts = {
        text[slice(*spans[at])] for at, spans, text in rows[:CANDIDATES] if text != item.post.text
    }
    wanted = _pairs(item.post.text[slice(*span)])

    def resemblance(text: str) -> float:
        own = _pairs(text)
        return len(own & wanted) / max(len(own | wanted), 1)

    return sorted(sorted(texts), key=resemblance, reverse=True)[:SHOWN]


def _pairs(text: str) -> set[tuple[str, str]]:
    return set(pairwise(re.sub(r"\W+", " ", text.lower())))
