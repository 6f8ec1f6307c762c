"""Label a sample, measure the corpus: a model scores every post, and the sample corrects it."""

import random
from collections.abc import Iterator, Sequence
from itertools import batched, compress

import numpy as np
from django.db.models import prefetch_related_objects
from django.urls import reverse
from django.utils.translation import gettext_noop
from numpy.typing import NDArray

from annotator.domain.choices import keys_by_unit, with_ancestors
from annotator.domain.errors import Refusal
from annotator.domain.findings.comparing import compare
from annotator.domain.findings.corpus import Corpus
from annotator.domain.findings.results import FEWEST_AUTHORS, Corrected, Estimate
from annotator.domain.findings.samples import FEWEST_SAMPLED, sample_weights
from annotator.domain.findings.shares import Share, corrected_share
from annotator.models import Item, Study
from annotator.models.findings import Analysis, ModelLabels
from annotator.models.learning.embeddings import StoredVectors
from annotator.pipelines.explaining import explained
from annotator.pipelines.findings.analyses import store
from annotator.pipelines.findings.prevalence import groupings
from annotator.pipelines.learning.classifying import task_for, texts_in_context
from annotator.pipelines.operations.running import Run
from annotator.queries.findings.corpus import read_corpus
from annotator.queries.findings.stamps import stamp_of
from annotator.queries.findings.variables import variable_names
from annotator.queries.labelling.answers import present_choices
from annotator.queries.studies.batches import random_sample
from inference.classifiers import Example, train
from inference.sentences import sentence_spans

FOLDS = 5
MOST_LEARNT_FROM = 3000  # Posts.
BATCH = 256


def estimate(run: Run) -> dict[str, str]:
    study = run.study
    stamp, sample = stamp_of(study, Analysis.Kind.ESTIMATE), random_sample(study)
    variables = variable_names(study.project)
    corpus = read_corpus(study, [*variables, *sample.strata], is_final_only=False)
    weight = sample_weights(sample, corpus)
    with explained():
        scores, chosen = _out_of_sample(run, corpus)
    figures = _corrected(study, corpus, variables, weight, scores, chosen)
    with run.writing():
        store(study, Analysis.Kind.ESTIMATE, stamp, figures)
        ModelLabels.objects.filter(item__study=study).delete()
        for rows in batched(zip(corpus.entries, chosen, strict=True), 5000):
            ModelLabels.objects.bulk_create(
                ModelLabels(item_id=entry.item, keys=list(compress(corpus.keys, own)))
                for entry, own in rows
            )
    return {"url": reverse("estimate", args=[study.pk])}


def _out_of_sample(run: Run, corpus: Corpus) -> tuple[NDArray, NDArray[np.bool_]]:
    """Score each post by a model that learnt from other authors only.

    The model in use would not do: it has learnt the sample, and would seem to make few errors.
    """
    study, cache, task = run.study, StoredVectors(run.study.project_id), task_for(run.study.tree)
    fold = np.random.default_rng(0).permutation(corpus.author.max() + 1)[corpus.author] % FOLDS
    finals = [row for row, entry in enumerate(corpus.entries) if entry.final]
    learnt = random.Random(0).sample(finals, min(len(finals), MOST_LEARNT_FROM))
    examples = list(_examples(study, corpus, learnt))
    scores = np.zeros((len(fold), len(corpus.keys)))
    chosen, done = np.zeros(scores.shape, bool), 0
    for held in range(FOLDS):
        training = [example for row, example in examples if fold[row] != held]
        classifier = train(
            "quick", task, training, cache=cache, progress=lambda _: run.progress(run.job.done)
        )
        for rows in batched(np.flatnonzero(fold == held), BATCH):
            run.progress(done, len(fold))
            posts = {
                row: _units(study, item.post.text)
                for row, item in _items(study, corpus, list(map(int, rows)))
            }
            texts = [text for post in posts.values() for text in texts_in_context(post)]
            owner = np.repeat(list(posts), list(map(len, posts.values())))
            by_unit = classifier.predict_proba(texts, cache)
            np.maximum.at(scores, owner, by_unit)
            np.logical_or.at(chosen, owner, task.matrix(list(map(set, classifier.decide(by_unit)))))
            done += len(rows)
    return scores, chosen


def _units(study: Study, text: str) -> list[str]:
    """Not the item's own sentences: labelled posts are often cut otherwise, and so would score
    differently from the posts that they stand for."""
    spans = sentence_spans(text) if study.tree.level == "sentence" else []
    return [text[start:end] for start, end in spans] or [text]


def _items(study: Study, corpus: Corpus, rows: Sequence[int]) -> Iterator[tuple[int, Item]]:
    row_of = {corpus.entries[row].item: row for row in rows}
    items = study.items.filter(pk__in=row_of).select_related("post").defer("post__original")
    for item in items.order_by("pk"):
        if item.state == Item.State.SCREENING:
            raise Refusal(
                gettext_noop("Some posts are still being prepared. Try again afterwards.")
            )
        yield row_of[item.pk], item


def _examples(study: Study, corpus: Corpus, rows: list[int]) -> Iterator[tuple[int, Example]]:
    items = dict(_items(study, corpus, rows))
    prefetch_related_objects(list(items.values()), "final__marks")
    for row, item in items.items():
        entry = corpus.entries[row]
        if item.final and entry.final:
            labels = keys_by_unit(
                with_ancestors(present_choices(item.final, item)), len(item.spans)
            )
            for text, keys in zip(texts_in_context(item.sentences), labels, strict=True):
                yield row, Example(text, set(keys), set(entry.final.unknown), entry.writer)


def _corrected(
    study: Study,
    corpus: Corpus,
    variables: Sequence[str],
    weight: NDArray,
    scores: NDArray,
    chosen: NDArray[np.bool_],
) -> Estimate:
    # A label that is newer than some of the sample's answers has no random sample.
    keys = [key for key in corpus.keys if corpus.known[key][weight > 0].all()]

    def share(key: str, rows: NDArray, *, uses_model: bool = True) -> Share:
        score, sampled = scores[:, corpus.keys.index(key)] * uses_model, rows[weight[rows] > 0]
        return corrected_share(
            corpus.has[key][sampled],
            score[sampled],
            weight[sampled],
            corpus.author[sampled],
            float(score[rows].mean()),
        )

    def measure(key: str, rows: NDArray) -> Share | None:
        sampled = rows[weight[rows] > 0]
        if len(np.unique(corpus.author[sampled])) < FEWEST_AUTHORS:
            return None
        # With few posts, weighing the model would add more error than it removes.
        return share(key, rows, uses_model=len(sampled) >= FEWEST_SAMPLED)

    everything = np.arange(len(weight))
    return Estimate(
        posts=len(weight),
        authors=len(np.unique(corpus.author)),
        sampled=int((weight > 0).sum()),
        labels=[
            Corrected(
                key=key,
                corrected=share(key, everything).interval,
                sample=share(key, everything, uses_model=False).interval,
                model=float(chosen[:, corpus.keys.index(key)].mean()),
            )
            for key in keys
        ],
        comparisons=[
            compare(grouping, keys, corpus.author, measure)
            for grouping in groupings(study, corpus, variables)
            if grouping.kind == "variable"
        ],
    )
