"""Writing frozen datasets out."""

from collections.abc import Iterator
from pathlib import Path
from typing import TypedDict

from django.urls import reverse

from annotator.formats.datasets.rows import PostRow
from annotator.formats.datasets.writers.posts import Export
from annotator.formats.datasets.writing import suffix_of, write_export
from annotator.formats.posts.records import Row
from annotator.models import Dataset, ExportFile
from annotator.models.operations.files import scratch
from annotator.models.privacy.freshness import Outdated, afresh
from annotator.pipelines.datasets.freezing import freeze
from annotator.pipelines.operations.running import Run, Watcher
from annotator.pipelines.posts.screening import screen_study
from annotator.pipelines.privacy.reissuing import is_unchanged, reissue_if_outdated
from annotator.queries.datasets import dataset_difference, frozen_rows


class Exported(TypedDict):
    dataset: str
    file: str
    url: str


class Compared(TypedDict):
    difference: dict[str, int]
    old: str
    url: str


def write_dataset(
    dataset: Dataset, format: str, path: Path, *, with_raters: bool, progress: Watcher
) -> None:
    """It starts again if a mask or an erasure changes the dataset meanwhile."""

    def posts() -> Iterator[Row]:
        for done, row in enumerate(frozen_rows(dataset)):
            if not done % 1000:
                progress(done, dataset.counts["posts"])
            yield _exported(row, with_raters)
        if not is_unchanged(dataset):
            raise Outdated

    def write() -> None:
        reissue_if_outdated(dataset)
        export = Export(dataset.name, dataset.digest, dataset.scheme.tree, posts, with_raters)
        write_export(export, format, path)

    afresh(dataset.study.project_id, write)


def _exported(row: PostRow, with_raters: bool) -> Row:
    post: Row = dict(row)
    del post["item"]
    for message in post.get("messages", ()):
        del message["post"]
    if not with_raters:
        del post["raters"]
    return post


def export(
    run: Run,
    format: str,
    with_raters: bool,
    dataset_id: str = "",
    name: str = "",
    is_final_only: bool = True,
) -> Exported:
    """Write a file for download, of a dataset that exists or else of one frozen now."""
    study = run.study
    if dataset_id:
        dataset = study.datasets.get(pk=dataset_id)
    else:
        screen_study(study, run.progress)
        dataset = freeze(
            study,
            name=name,
            is_final_only=is_final_only,
            actor=run.job.created_by,
            progress=run.progress,
        )
    reissue_if_outdated(dataset)
    file = dataset.files.filter(format=format, with_raters=with_raters).first()
    while not file:
        file = _new_file(run, dataset, format, with_raters)
    url = reverse("dataset", args=[study.pk, dataset.pk])
    return {"dataset": str(dataset.pk), "file": str(file.pk), "url": url}


def _new_file(run: Run, dataset: Dataset, format: str, with_raters: bool) -> ExportFile | None:
    """None if the dataset was reissued meanwhile, so that what was written is out of date."""
    suffix = suffix_of(format, with_raters=with_raters)
    with scratch() as folder:
        path = folder / f"export{suffix}"
        write_dataset(dataset, format, path, with_raters=with_raters, progress=run.progress)
        with run.writing(from_posts=False):  # A reissue removes this file with the others.
            same = Dataset.objects.filter(pk=dataset.pk, digest=dataset.digest)
            if not same.select_for_update(no_key=True).values_list("pk"):
                return None
            file, is_new = dataset.files.get_or_create(
                format=format,
                with_raters=with_raters,
                defaults={"suffix": suffix, "size": path.stat().st_size},
            )
            if is_new:
                file.file.put(path)
    return file


def compare_datasets(run: Run, old_id: str, new_id: str) -> Compared:
    old, new = (run.study.datasets.get(pk=pk) for pk in (old_id, new_id))
    url = reverse("dataset", args=[run.study.pk, new.pk])
    return {"difference": dataset_difference(old, new), "old": old.name, "url": url}
