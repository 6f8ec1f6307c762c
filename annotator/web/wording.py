"""What people read for the codes that the lower layers use, by topic."""

from collections.abc import Container, Mapping

from annotator.web.datasets import wording as datasets
from annotator.web.findings import wording as findings
from annotator.web.labelling import wording as labelling
from annotator.web.learning import wording as learning
from annotator.web.llm import wording as llm
from annotator.web.operations import wording as operations
from annotator.web.pathways import wording as pathways
from annotator.web.posts import wording as posts
from annotator.web.privacy import wording as privacy
from annotator.web.studies import wording as studies
from annotator.web.triage import wording as triage

FEATURES = (
    datasets,
    findings,
    labelling,
    learning,
    llm,
    operations,
    pathways,
    posts,
    privacy,
    studies,
    triage,
)
WORDS: dict[str, Mapping[str, object]] = {
    topic: words for feature in FEATURES for topic, words in feature.WORDS.items()
}


def choices_for(topic: str, codes: Container[str] | None = None) -> list[tuple[str, object]]:
    return [(code, text) for code, text in WORDS[topic].items() if codes is None or code in codes]
