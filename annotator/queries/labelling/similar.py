"""Settled sentences that resemble the one in hand."""

import re
from itertools import pairwise

from annotator.domain.choices import Span
from annotator.domain.privacy.masking import WITHHELD
from annotator.models import Annotation, Item, Mark, Post, Split
from annotator.queries.privacy.showing import shown

CANDIDATES = 300
SHOWN = 3


def similar_sentences(item: Item, span: Span, key: str) -> list[str]:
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
        )
        .exclude(annotation__kind=Annotation.Kind.RATING)
    )
    rows = marks.order_by("-annotation").values_list(
        "unit",
        "annotation__spans",
        "annotation__final_of__post",
        "annotation__final_of__post__text",
    )
    sources = {
        text[slice(*spans[at])]: post
        for at, spans, post, text in rows[:CANDIDATES]
        if text != item.post.text
    }
    wanted = _pairs(item.post.text[slice(*span)])

    def resemblance(text: str) -> float:
        own = _pairs(text)
        return len(own & wanted) / max(len(own | wanted), 1)

    closest = sorted(sorted(sources), key=resemblance, reverse=True)[:SHOWN]
    posts = Post.objects.in_bulk([sources[text] for text in closest])
    texts = (shown(posts[sources[text]], text, beside=item) for text in closest)
    return [text for text in texts if text.strip(WITHHELD)]


def _pairs(text: str) -> set[tuple[str, str]]:
    return set(pairwise(re.sub(r"\W+", " ", text.lower())))
