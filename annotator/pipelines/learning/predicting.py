"""Labels for texts that are not stored: a file's rows, a pasted post, an API call."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from itertools import batched, repeat
from typing import TypedDict

from django.utils.translation import gettext_noop

from annotator.domain.errors import Refusal
from annotator.domain.studies.schemes import SchemeTree
from annotator.formats.posts.records import NEEDS_AUTHOR, BadRow, Record, Rejection
from annotator.models import TrainedModel
from annotator.pipelines.explaining import explained
from annotator.pipelines.learning.classifying import classifier_of, score_posts
from annotator.pipelines.privacy.masking import masked_texts
from inference.classifiers import Classifier
from inference.classifiers.decisions import sigmoid
from inference.sentences import sentence_spans
from inference.timelines.messages import first_alarm, joined

BATCH = 200
LAST = datetime.max.replace(tzinfo=UTC)


class PredictedUnit(TypedDict):
    start: int
    end: int
    text: str
    labels: list[str]
    scores: dict[str, float]


class PredictedAlarm(TypedDict):
    author: str
    labels: list[str]
    round: int | None
    scores: dict[str, float]
    curve: list[float]


def _classifier(model: TrainedModel | None, tree: SchemeTree) -> Classifier:
    if classifier := classifier_of(model, tree):
        return classifier
    raise Refusal(gettext_noop("This scheme has no starter model. Train and promote one first."))


def timelines_in(records: Iterable[Record]) -> dict[str, list[str]]:
    """Each author's messages by date. Those with none keep the file's order, after the rest."""
    by_author = defaultdict(list)
    for record in records:
        if not record.author:
            assert record.place
            raise BadRow(Rejection(record.place, Refusal(NEEDS_AUTHOR)))
        if record.text.strip():
            by_author[record.author].append((record.written_at or LAST, record.text))
    return {
        author: [text for _, text in sorted(dated, key=lambda entry: entry[0])]
        for author, dated in by_author.items()
    }


def predicted_alarms(
    timelines: dict[str, list[str]], tree: SchemeTree, model: TrainedModel | None
) -> Iterator[PredictedAlarm]:
    with explained():
        classifier = _classifier(model, tree)
        for author, messages in timelines.items():
            [curve] = classifier.curves([joined(masked_texts(messages))])
            alarm, scores = first_alarm(curve), sigmoid(curve).round(5).tolist()
            yield {
                "author": author,
                "labels": [tree.keys[bool(alarm)]],
                "round": alarm,
                "scores": dict(
                    zip(tree.keys, (round(1 - max(scores), 5), max(scores)), strict=True)
                ),
                "curve": scores,
            }


def turns_before_rows(records: Iterable[Record]) -> Iterator[str]:
    """The text of the row before, where that is a turn of the same conversation."""
    before = None
    for record in records:
        follows = before and record.conversation and record.conversation == before.conversation
        yield before.text if before and follows else ""
        before = record


def predicted_units(
    texts: Iterable[str],
    tree: SchemeTree,
    model: TrainedModel | None,
    *,
    is_whole: bool = False,
    earlier_turns: Iterable[str] = repeat(""),
) -> Iterator[list[PredictedUnit]]:
    """Yield each text's units. The model reads masked text, as it did in training."""
    with explained():
        classifier = _classifier(model, tree)
        for pairs in batched(zip(texts, earlier_turns, strict=False), BATCH):
            batch, earlier = zip(*pairs, strict=True)
            masked = masked_texts(batch)
            context = masked_texts(earlier) if any(earlier) else ()
            is_cut = tree.level == "sentence" and not is_whole
            spans = [
                sentence_spans(text) if is_cut or not text.strip() else [(0, len(text))]
                for text in masked
            ]
            posts = [
                [text[start:end] for start, end in own]
                for text, own in zip(masked, spans, strict=True)
            ]
            for text, own, units in zip(
                batch, spans, score_posts(classifier, tree, posts, None, context), strict=True
            ):
                yield [
                    PredictedUnit(start=a, end=b, text=text[a:b], labels=labels, scores=scores)
                    for (a, b), (labels, scores) in zip(own, units, strict=True)
                ]
