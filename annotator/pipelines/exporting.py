"""Freezing datasets, and writing them out."""

import hashlib
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from uuid import uuid4

import orjson
import zstandard
from django.db import transaction
from django.urls import reverse
from django.utils import timezone

from annotator.actions.audit import record
from annotator.formats.writers.posts import Export
from annotator.formats.writing import suffix_of, write_export
from annotator.models import Dataset, ExportFile, Item, Study, User
from annotator.models.datasets import stored_path
from annotator.pipelines.running import Run, Watcher
from annotator.pipelines.screening import screen_study
from annotator.queries.snapshots import dataset_difference, frozen_rows, study_rows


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
    draft, digest = stored_path("datasets", f"{uuid4()}.draft"), hashlib.sha256()
    splits: Counter[str] = Counter()
    labels: Counter[str] = Counter()
    units, finals, has_open_answers = 0, 0, False
    total = (study.items.filter(state=Item.State.FINAL) if is_final_only else study.items).count()
    try:
        with transaction.atomic(), zstandard.open(draft, "wb") as file:
            rows = study_rows(
                study, is_final_only=is_final_only, shows_open_answers=shows_open_answers
            )
            for done, row in enumerate(rows):
                if not done % 1000:
                    progress(done, total)
                line = orjson.dumps(row, option=orjson.OPT_APPEND_NEWLINE)
                digest.update(line)
                file.write(line)
                splits[row["split"]] += 1
                units += len(row["units"])
                if row["status"] == "final":
                    finals += 1
                    labels.update(key for unit in row["units"] for key in unit["labels"])
                has_open_answers |= (
                    bool(row["raters"]) and row["status"] != "final" and shows_open_answers
                )
        same = study.datasets.filter(
            digest=digest.hexdigest(), scheme=study.scheme_id, is_final_only=is_final_only
        )
        dataset = (not name and same.first()) or Dataset(
            study=study,
            scheme_id=study.scheme_id,
            name=name or f"{timezone.localtime():%Y-%m-%d %H.%M}",
            digest=digest.hexdigest(),
            is_final_only=is_final_only,
            has_open_answers=has_open_answers,
            counts={
                "posts": splits.total(),
                "final": finals,
                "units": units,
                "splits": splits,
                "labels": labels,
            },
            created_by=actor,
        )
        draft.replace(dataset.path)
    finally:
        draft.unlink(missing_ok=True)
    if dataset._state.adding:
        with transaction.atomic():
            dataset.save()
            record(
                "dataset.frozen",
                dataset,
                actor=actor,
                project_id=study.project_id,
                digest=dataset.digest,
            )
    return dataset


def write_dataset(
    dataset: Dataset, format: str, path: Path, *, with_raters: bool, progress: Watcher
) -> None:
    def posts() -> Iterator[dict[str, Any]]:
        for done, row in enumerate(frozen_rows(dataset)):
            if not done % 1000:
                progress(done, dataset.counts["posts"])
            del row["item"]
            if not with_raters:
                del row["raters"]
            yield row

    export = Export(dataset.name, dataset.digest, dataset.scheme.tree, posts, with_raters)
    write_export(export, format, path)


def export(
    run: Run,
    format: str,
    with_raters: bool,
    dataset_id: str = "",
    name: str = "",
    is_final_only: bool = True,
) -> dict[str, Any]:
    """Write a file for download, of a dataset that exists or else of one frozen now."""
    study = run.study
    if dataset_id:
        dataset = study.datasets.get(pk=dataset_id)
    else:
        screen_study(study, run.progress, run.writing)
        dataset = freeze(
            study,
            name=name,
            is_final_only=is_final_only,
            actor=run.job.created_by,
            progress=run.progress,
        )
    file = dataset.files.filter(format=format, with_raters=with_raters).first()
    if not file:
        suffix = suffix_of(format, with_raters=with_raters)
        file = ExportFile(dataset=dataset, format=format, with_raters=with_raters, suffix=suffix)
        write_dataset(dataset, format, file.path, with_raters=with_raters, progress=run.progress)
        file.size = file.path.stat().st_size
        try:
            with run.writing():
                file.save()
        except BaseException:
            file.path.unlink()
            raise
    url = reverse("dataset", args=[study.pk, dataset.pk])
    return {"dataset": str(dataset.pk), "file": str(file.pk), "url": url}


def compare_datasets(run: Run, old_id: str, new_id: str) -> dict[str, Any]:
    old, new = (run.study.datasets.get(pk=pk) for pk in (old_id, new_id))
    url = reverse("dataset", args=[run.study.pk, new.pk])
    return {"difference": dataset_difference(old, new), "old": old.name, "url": url}
