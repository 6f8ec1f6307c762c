"""Freezing a study's posts and labels as a dataset."""

import hashlib
from array import array
from collections import Counter
from collections.abc import Iterable, Iterator
from compression import zstd
from pathlib import Path
from typing import TypedDict

import orjson
from django.db import transaction
from django.utils import timezone

from annotator.actions.privacy.audit import record
from annotator.formats.datasets.rows import PostRow
from annotator.models import Dataset, Item, Project, Study, User
from annotator.models.datasets import HeldItems
from annotator.models.operations.files import scratch
from annotator.pipelines.operations.running import Watcher
from annotator.pipelines.privacy.masking import project_masker
from annotator.queries.datasets import ranges_of, study_rows


class Counts(TypedDict):
    posts: int
    final: int
    units: int
    splits: dict[str, int]
    labels: dict[str, int]


def write_rows(rows: Iterable[PostRow], path: Path) -> tuple[str, Counts]:
    """Return the rows' hash and counts."""
    digest, units, finals = hashlib.sha256(), 0, 0
    splits: Counter[str] = Counter()
    labels: Counter[str] = Counter()
    with zstd.open(path, "wb") as file:
        for row in rows:
            line = orjson.dumps(row, option=orjson.OPT_APPEND_NEWLINE)
            digest.update(line)
            file.write(line)
            splits[row["split"]] += 1
            units += len(row["units"])
            if row["status"] == "final":
                finals += 1
                labels.update(key for unit in row["units"] for key in unit["labels"])
    counts = Counts(posts=splits.total(), final=finals, units=units, splits=splits, labels=labels)
    return digest.hexdigest(), counts


def freeze(
    study: Study,
    *,
    name: str = "",
    is_final_only: bool,
    shows_open_answers: bool = False,
    actor: User | None,
    progress: Watcher,
) -> Dataset:
    """Snapshot the screened posts. With no name, an earlier dataset of the same content serves."""
    total = (study.items.filter(state=Item.State.FINAL) if is_final_only else study.items).count()
    dataset = Dataset(
        study=study,
        scheme_id=study.scheme_id,
        name=name or f"{timezone.localtime():%Y-%m-%d %H.%M}",
        is_final_only=is_final_only,
        # Read first, so that an erasure during the snapshot leaves it due for reissue.
        redactions=Project.objects.get(pk=study.project_id).redactions,
        created_by=actor,
    )

    items, mask = array("q"), project_masker(study.project_id)

    def rows() -> Iterator[PostRow]:
        found = study_rows(
            study, is_final_only=is_final_only, shows_open_answers=shows_open_answers
        )
        for done, row in enumerate(found):
            if not done % 1000:
                progress(done, total)
            if shows_open_answers and row["raters"] and row["status"] != "final":
                dataset.has_open_answers = True
            items.append(row["item"])
            yield row | {"reason": mask(row["reason"])} if row["reason"] else row

    with scratch() as folder, transaction.atomic():
        dataset.digest, dataset.counts = write_rows(rows(), folder / "rows")
        same = study.datasets.filter(
            digest=dataset.digest, scheme=study.scheme_id, is_final_only=is_final_only
        )
        if not name and (earlier := same.first()):
            return earlier
        dataset.file.put(folder / "rows")
        dataset.save()
        HeldItems.objects.create(dataset=dataset, ranges=ranges_of(items))
        record(
            "dataset.frozen",
            dataset,
            actor=actor,
            project_id=study.project_id,
            digest=dataset.digest,
        )
    return dataset
