"""The findings of a study's final labels."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from annotator.domain.findings.comparing import (
    Grouping,
    compare,
    parts_by_period,
    parts_by_value,
)
from annotator.domain.findings.corpus import Corpus
from annotator.domain.findings.links import links_in
from annotator.domain.findings.results import FEWEST_AUTHORS, Findings, Prevalence
from annotator.domain.findings.shares import Share, clustered_share
from annotator.models import Study
from annotator.models.studies.batches import UnreadLanguage
from annotator.queries.findings.corpus import read_corpus
from annotator.queries.findings.variables import values_by_digest, variable_names
from annotator.queries.studies.batches import corpus_items


def findings_of(study: Study) -> Findings:
    variables = variable_names(study.project)
    corpus = read_corpus(study, variables, is_final_only=True)
    keys = [key for key in corpus.keys if corpus.known[key].any()]

    def measure(key: str, rows: NDArray) -> Share | None:
        rows = rows[corpus.known[key][rows]]
        if len(np.unique(corpus.author[rows])) < FEWEST_AUTHORS:
            return None
        return clustered_share(corpus.has[key][rows], corpus.author[rows])

    return Findings(
        posts=len(corpus.entries),
        authors=len(np.unique(corpus.author)),
        corpus=corpus_items(study).count(),
        prevalence=[_prevalence(corpus, key) for key in keys],
        comparisons=[
            compare(grouping, keys, corpus.author, measure)
            for grouping in groupings(study, corpus, variables)
        ],
        links=links_in(study.tree, [entry.final for entry in corpus.entries if entry.final]),
    )


def _prevalence(corpus: Corpus, key: str) -> Prevalence:
    has, author = corpus.has[key][corpus.known[key]], corpus.author[corpus.known[key]]
    authors = len(np.unique(author))
    return Prevalence(
        key=key,
        count=int(has.sum()),
        asked=len(has),
        posts=clustered_share(has, author).interval,
        authors=Share(len(np.unique(author[has])) / authors, authors).interval,
    )


def groupings(study: Study, corpus: Corpus, variables: Sequence[str]) -> list[Grouping]:
    """By each variable; and by language and time, where the posts differ in them."""
    released = [
        Grouping(
            "variable",
            name,
            parts_by_value(corpus.digests(name), values_by_digest(study.project, name)),
        )
        for name in variables
    ]
    languages = [entry.language for entry in corpus.entries]
    given = [
        Grouping(
            "language", "language", parts_by_value(languages, dict(UnreadLanguage.Language.choices))
        ),
        Grouping("time", "time", parts_by_period([entry.day for entry in corpus.entries])),
    ]
    return released + [grouping for grouping in given if len(grouping.parts) > 1]
