"""A study as a wide table of 0 and 1. It holds no text of any post."""

import re
from collections.abc import Iterator

from annotator.domain.studies.schemes import in_language
from annotator.formats.findings.wide_table import Column, csv_files, excel_file, spss_file
from annotator.models import Study
from annotator.models.findings import ModelLabels
from annotator.models.operations.files import scratch
from annotator.queries.findings.corpus import read_corpus
from annotator.queries.findings.variables import values_by_digest, variable_names

NUMBER = re.compile(r"-?(0|[1-9]\d{0,11})(\.\d+)?")  # A code such as 007 stays text.


def as_csv(study: Study) -> bytes:
    return csv_files(list(_columns(study)))


def as_excel(study: Study) -> bytes:
    return excel_file(list(_columns(study)))


def as_spss(study: Study) -> bytes:
    with scratch() as folder:
        return spss_file(list(_columns(study)), folder)


def _columns(study: Study) -> Iterator[Column]:
    """The final posts; and after an estimate all posts, with the model's labels apart."""
    modelled = dict(ModelLabels.objects.filter(item__study=study).values_list("item", "keys"))
    corpus = read_corpus(study, variable_names(study.project), is_final_only=not modelled)
    entries = corpus.entries
    items = study.items.all() if modelled else study.items.filter(state="final")
    named = {
        pk: names
        for pk, *names in items.values_list("pk", "post__external_id", "post__author__pseudonym")
    }
    names = [named.get(entry.item, ["", ""]) for entry in entries]
    random = study.batches.exclude(method="search")
    sampled = set(study.items.filter(batches__in=random).values_list("pk", flat=True))

    yield Column("id", "The post's id in the imported file", [own for own, _ in names])
    yield Column("author", "The author's pseudonym", [author or "" for _, author in names])
    yield Column(
        "cluster",
        "The same for posts of one author, or else of one conversation",
        corpus.author + 1,
    )
    yield Column("date", "The day on which it was written", [entry.day for entry in entries])
    yield Column("language", "The post's language", [entry.language for entry in entries])
    yield Column(
        "is_final",
        "People's labels are final",
        [bool(entry.final) for entry in entries],
        is_binary=True,
    )
    yield Column(
        "is_sampled",
        "In a random batch",
        [entry.item in sampled for entry in entries],
        is_binary=True,
    )
    for name in corpus.columns:
        texts = values_by_digest(study.project, name)
        is_numeric = all(NUMBER.fullmatch(text) for text in texts.values() if text)
        cells = [texts.get(digest or "", "") for digest in corpus.digests(name)]
        yield Column(name, name, [float(cell or "nan") for cell in cells] if is_numeric else cells)
    for label in study.tree.labels:
        pairs = zip(corpus.has[label.key].tolist(), corpus.known[label.key].tolist(), strict=True)
        yield Column(
            label.key,
            " / ".join(label.name.values()),
            [has if is_known else None for has, is_known in pairs],
            in_language(label.definition, "en"),
            is_binary=True,
        )
    for label in study.tree.labels if modelled else ():
        yield Column(
            f"model_{label.key}",
            f"A model's guess, uncorrected: {' / '.join(label.name.values())}",
            [
                label.key in modelled[entry.item] if entry.item in modelled else None
                for entry in entries
            ],
            is_binary=True,
        )
