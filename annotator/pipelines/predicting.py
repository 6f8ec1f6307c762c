"""Labels for texts that are not stored: a file's rows, a pasted post, an API call."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from django.utils.translation import gettext_noop

from annotator.domain.errors import Refusal
from annotator.domain.masking import deidentified
from annotator.domain.schemes import SchemeTree
from annotator.domain.sentences import sentence_spans
from annotator.models import TrainedModel
from annotator.pipelines.classifying import classifier_of, explained, score_posts

BATCH = 200


def predicted_units(
    texts: Iterable[str], tree: SchemeTree, model: TrainedModel | None, *, is_whole: bool = False
) -> Iterator[list[dict[str, Any]]]:
    """Yield each text's units. The model reads masked text, as it did in training."""
    texts = iter(texts)
    with explained():
        classifier = classifier_of(model, tree)
        if not classifier:
            raise Refusal(
                gettext_noop("This scheme has no starter model. Train and promote one first.")
            )
        while batch := list(islice(texts, BATCH)):
            masked = list(map(deidentified, batch))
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
                batch, spans, score_posts(classifier, tree, posts), strict=True
            ):
                yield [
                    {"start": start, "end": end, "text": text[start:end]} | unit._asdict()
                    for (start, end), unit in zip(own, units, strict=True)
                ]
