"""The whole way from a text that is not stored to its chains and summaries."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import batched
from typing import NamedTuple, NotRequired, TypedDict

from django.utils.translation import gettext_noop

from annotator.domain.choices import root_of
from annotator.domain.errors import Refusal
from annotator.domain.pathways.chains import can_chain
from annotator.domain.pathways.parts import Pathway, Sentence, passage_from
from annotator.domain.posts.languages import language_of
from annotator.domain.studies.schemes import DEFAULT_SCHEME, SchemeTree, builtin_scheme
from annotator.domain.triage.assessment import Assessment
from annotator.models import Study
from annotator.pipelines.explaining import explained
from annotator.pipelines.learning.classifying import Scored, classifier_of, score_posts
from annotator.pipelines.pathways.chaining import proposed_chains
from annotator.pipelines.pathways.summarisers import text_of, whole_drafts
from annotator.pipelines.privacy.masking import masked_texts, project_masker
from annotator.pipelines.triage.assessing import assess
from annotator.queries.learning import model_in_use
from inference.encoders.embeddings import MemoryCache
from inference.sentences import sentence_spans
from inference.summaries.extractive import quoted
from inference.summaries.interface import Passage, Summariser

BATCH = 32


class Drafted(NamedTuple):
    text: str
    masked: str
    assessment: Assessment
    scores: Sequence[dict[str, float]]  # For each sentence.
    pathway: Pathway  # Of the masked text.


class Unit(TypedDict):
    start: int
    end: int
    text: str
    labels: list[str]
    scores: dict[str, float]


class SummarisedChain(TypedDict):
    units: list[int]
    summary: dict[str, str | None]


class PathwayRow(TypedDict):
    flagged: bool
    flagged_units: list[int]
    units: list[Unit]
    chains: list[SummarisedChain]
    failure: NotRequired[str]  # Why the summariser wrote nothing for a part, which then quotes.


def tree_for(study: Study | None) -> SchemeTree:
    tree = study.tree if study else builtin_scheme(DEFAULT_SCHEME)
    if not can_chain(tree):
        raise Refusal(gettext_noop("A pathway needs a scheme that labels events and beliefs."))
    return tree


def drafted_pathways(texts: Iterable[str], study: Study | None = None) -> Iterator[Drafted]:
    """With the study's models, masks and screen, or else the shipped ones."""
    tree, model = tree_for(study), model_in_use(study) if study else None
    mask = project_masker(study.project_id) if study else None
    with explained():
        if not (classifier := classifier_of(model, tree)):
            raise Refusal(
                gettext_noop("This scheme has no starter model. Train and promote one first.")
            )
        for batch in batched(texts, BATCH):
            masked, cache = list(map(mask, batch)) if mask else masked_texts(batch), MemoryCache()
            assessments = list(assess(batch, study.project_id if study else None))
            unlabelled = list(map(_unlabelled, masked, assessments, strict=True))
            posts = [[one.text for one in pathway.sentences] for pathway in unlabelled]
            scored = score_posts(classifier, tree, posts, cache)
            pathways = [
                replace(
                    pathway, sentences=list(map(_labelled, pathway.sentences, units, strict=True))
                )
                for pathway, units in zip(unlabelled, scored, strict=True)
            ]
            proposals = proposed_chains(pathways, model, cache)
            for at, text in enumerate(batch):
                pathway = replace(pathways[at], chains=proposals[at])
                scores = [unit.scores for unit in scored[at]]
                yield Drafted(text, masked[at], assessments[at], scores, pathway)


def _unlabelled(text: str, assessment: Assessment) -> Pathway:
    spans = sentence_spans(text)
    labels: list[list[str]] = [[] for _ in spans]
    return Pathway.of(text, spans, labels, language=language_of(text), flagged=assessment.spans)


def _labelled(sentence: Sentence, scored: Scored) -> Sentence:
    """A flagged sentence always gets a label, since one with none would be in no summary."""
    keys = scored.labels
    if sentence.is_flagged and not keys:
        # A wish to die is an event, a belief or a consequence, and never a disputation.
        roots = [key for key in scored.scores if key == root_of(key) != "d"]
        keys = [max(roots, key=scored.scores.__getitem__)]
    return sentence._replace(keys=keys, weight=max((scored.scores[key] for key in keys), default=0))


def whole_passages(texts: Iterable[str], study: Study | None) -> Iterator[Passage]:
    """For one summary of a whole text, which must keep its flagged sentences and its main belief."""
    for drafted in drafted_pathways(texts, study if study and can_chain(study.tree) else None):
        sentences = [
            one._replace(
                keys=["b"] if "b" in map(root_of, one.keys) else [], weight=(1 + one.weight) / 2
            )
            for one in drafted.pathway.sentences
        ]
        yield passage_from(sentences, drafted.pathway.language)


def pathway_rows(
    texts: Iterable[str], study: Study | None, summariser: Summariser
) -> Iterator[PathwayRow]:
    roots = [root.key for root in tree_for(study).children()]
    for batch in batched(drafted_pathways(texts, study), BATCH):
        passages = [one.pathway.passage(place) for one in batch for place in one.pathway.parts]
        drafts = iter(zip(whole_drafts(summariser, passages), passages, strict=True))
        for drafted in batch:
            row, pathway = _row(drafted, roots), drafted.pathway
            for place in pathway.parts:
                draft, passage = next(drafts)
                if draft.failure:
                    row["failure"], draft = draft.failure, quoted(passage)
                row["chains"][place.chain]["summary"][place.part] = text_of(draft, pathway.language)
            yield row


def _row(drafted: Drafted, roots: Sequence[str]) -> PathwayRow:
    sentences = drafted.pathway.sentences
    return {
        "flagged": drafted.assessment.flagged,
        "flagged_units": [one.unit for one in sentences if one.is_flagged],
        "units": [
            {
                "start": one.start,
                "end": one.end,
                "text": drafted.text[one.start : one.end],
                "labels": one.keys,
                "scores": scores,
            }
            for one, scores in zip(sentences, drafted.scores, strict=True)
        ],
        "chains": [
            {"units": units, "summary": dict.fromkeys(roots)}
            for units in drafted.pathway.chains or []
        ],
    }
