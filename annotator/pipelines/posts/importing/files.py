"""One file's import from start to finish, for commands and for uploads."""

import csv
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import transaction
from django.urls import reverse
from django.utils import timezone, translation
from django.utils.translation import gettext, gettext_noop

from annotator.actions.operations.files import remove_unlisted_files
from annotator.actions.posts.imports import lock_for_import
from annotator.actions.posts.screening import request_screening
from annotator.actions.privacy.audit import record
from annotator.domain.errors import Refusal, worded
from annotator.domain.posts.sentences import sentence_spans
from annotator.domain.privacy.masking import deidentified
from annotator.domain.studies.schemes import MAX_LABELS, SchemeTree, scheme_from_labels
from annotator.formats.datasets.writers.tables import escaped
from annotator.formats.nameless import nameless_file
from annotator.formats.posts.gold import read_gold
from annotator.formats.posts.reading import read_records
from annotator.formats.posts.records import BadRow, Reading, Record, Rejection
from annotator.formats.sealed import unsealed
from annotator.models import Import, Study
from annotator.models.operations.files import scratch
from annotator.models.privacy.encryption import pseudonym_of
from annotator.pipelines.operations.running import Run, Watcher
from annotator.pipelines.posts.importing.staging import stage, units_of
from annotator.pipelines.posts.importing.storing import store
from annotator.pipelines.privacy.masking import masked_text

PREVIEWED_POSTS = 5
PREVIEWED_REJECTIONS = 10
QUOTED_REJECTIONS = 500


def reading_for(options: dict[str, Any], tree: SchemeTree | None) -> Reading:
    named = ("encoding", "columns", "roles", "date_order")
    chosen = {name: options[name] for name in named if options.get(name)}
    return Reading(tree, time_zone=timezone.get_default_timezone(), **chosen)


def scheme_of_file(path: Path, options: dict[str, Any], name: str = "") -> SchemeTree:
    """Make a flat scheme of the file's labels, single-choice if no row has more than one."""
    names: set[str] = set()
    multiple = False
    for entry in read_records(path, reading_for(options, None), name):
        for labelling in () if isinstance(entry, Rejection) else entry.labellings:
            own = {mark.name for mark in labelling.marks}
            names |= own
            multiple |= len(own) > 1
        if len(names) > 2 * MAX_LABELS:
            break
    if not names:
        raise Refusal(gettext_noop("The file has no labels to make a scheme of."))
    return scheme_from_labels(names, multiple=multiple)


def scheme_of_upload(name: str, chunks: Iterable[bytes]) -> SchemeTree:
    with unmasked_copy(chunks) as path:
        return scheme_of_file(path, {}, name)


@contextmanager
def unmasked_copy(chunks: Iterable[bytes]) -> Iterator[Path]:
    with nameless_file(settings.HOME) as path:
        with path.open("wb") as file:
            file.writelines(chunks)
        yield path


def gold_option(study: Study, path: Path, name: str = "") -> dict[str, str]:
    """By pseudonym, since an import's options are stored."""
    gold = read_gold(path, study.tree, name)
    return {pseudonym_of(study.project_id, author): key for author, key in gold.items()}


def uploaded_gold(study: Study, upload: Any) -> dict[str, Any]:
    """The options that an uploaded file of labels, if any, adds to an import."""
    if not upload:
        return {}
    with unmasked_copy(upload.chunks()) as path:
        return {"gold": gold_option(study, path, upload.name)}


def import_file(
    batch: Import,
    path: Path,
    *,
    is_dry_run: bool,
    progress: Watcher,
    on_rejection: Callable[[Rejection], None] = lambda rejection: None,
) -> dict[str, int]:
    """Call inside a transaction. A bad row stops everything, unless it may be skipped."""
    study, options, rejected = batch.study, batch.options, 0
    tree = study.tree  # Now, since it may take a query, and none can run while rows are copied.
    reading = reading_for(options, tree)
    gold = options.get("gold") or {}
    has_gold_author = False
    previews: list[dict[str, Any]] = []

    def reject(rejection: Rejection) -> None:
        nonlocal rejected
        if not (is_dry_run or options.get("skips_bad_rows")):
            raise BadRow(rejection)
        rejected += 1
        on_rejection(rejection)

    def watched(entries: Iterable[Record | Rejection]) -> Iterator[Record | Rejection]:
        nonlocal has_gold_author
        for done, entry in enumerate(entries):
            if gold and not has_gold_author and isinstance(entry, Record):
                has_gold_author = pseudonym_of(study.project_id, entry.author) in gold
            if not done % 500:
                progress(done, 0)
            if (
                len(previews) < PREVIEWED_POSTS
                and done < 10 * PREVIEWED_POSTS
                and is_dry_run
                and isinstance(entry, Record)
                and entry.text
            ):
                with suppress(Refusal):  # Staging rejects that row.
                    if (preview := _preview(entry, tree)) not in previews:
                        previews.append(preview)
            yield entry

    try:
        entries = watched(read_records(path, reading, batch.file_name))
        split, language = options.get("split") or "", options.get("language") or ""
        stage(entries, study, split=split, language=language, gold=gold, reject=reject)
    finally:  # Even a file that cannot be read shows its columns, so that they can be mapped.
        batch.findings = {
            "format": reading.found_format,
            "encoding": reading.found_encoding,
            "columns": [deidentified(column[:60]) for column in reading.found_columns[:200]],
            "roles": reading.found_roles,
            "left_out": reading.left_out,
            "posts": previews,
        }
    if not is_dry_run:
        lock_for_import(study.project_id)
    batch.counts = store(batch, is_dry_run=is_dry_run) | {"rejected": rejected}
    if gold and not has_gold_author:
        raise Refusal(gettext_noop("No author in the file of labels has a post in this file."))
    if not any(batch.counts.values()):
        raise Refusal(gettext_noop("No posts were found in %(name)s."), name=batch.file_name)
    if not is_dry_run:
        batch.state, batch.findings = Import.State.STORED, {"format": reading.found_format}
        batch.options = options | {"gold": None}
        batch.save()
        record(
            "posts.imported",
            batch,
            actor=batch.created_by,
            project_id=study.project_id,
            **batch.counts,
        )
        for sibling in study.project.studies.all():
            request_screening(sibling)
    return batch.counts


def _preview(entry: Record, tree: SchemeTree) -> dict[str, Any]:
    text = masked_text(entry.text)
    is_given = entry.labellings or entry.spans or tree.level != "sentence"
    spans = units_of(entry, tree) if is_given else sentence_spans(text)
    labels = {mark.name[:30] for labelling in entry.labellings for mark in labelling.marks}
    return {"sentences": [text[start:end] for start, end in spans][:30], "labels": sorted(labels)}


def run_upload(run: Run, import_id: str, is_dry_run: bool) -> dict[str, Any]:
    batch = run.study.imports.get(pk=import_id)
    url = reverse("import", args=[run.study.pk, batch.pk])
    if batch.state != Import.State.PENDING:  # Stored by an attempt that died before saying so.
        return batch.counts | {"url": url}
    language = batch.created_by.language if batch.created_by else settings.LANGUAGE_CODE
    first_rejections: list[dict[str, Any]] = []
    with (
        batch.upload.open() as sealed,
        unmasked_copy(unsealed(sealed, settings.ENCRYPTION_KEY, str(batch.pk))) as path,
        scratch() as folder,
        (folder / "rejected").open("w", encoding="utf-8-sig", newline="") as file,
        translation.override(language),
    ):
        writer, numbers = csv.writer(file), count()
        writer.writerow(["file", "line", "reason", "content"])

        def note(rejection: Rejection) -> None:
            reason = worded(rejection.cause.as_document(), gettext)
            # Masking names is slow, and a file may be wrong on every line.
            is_quoted = next(numbers) < QUOTED_REJECTIONS
            content = masked_text(
                rejection.content[: 2000 * is_quoted].encode(errors="replace").decode()
            )
            writer.writerow(map(escaped, [*rejection.place, reason, content.replace("\0", "")]))
            if len(first_rejections) < PREVIEWED_REJECTIONS:
                first_rejections.append(BadRow(rejection).as_document())

        try:
            with run.writing():
                import_file(
                    batch,
                    path,
                    is_dry_run=is_dry_run,
                    progress=run.progress,
                    on_rejection=note,
                )
        finally:
            file.flush()
            with transaction.atomic():
                if (
                    Import.objects.filter(pk=batch.pk).update(
                        has_rejected_file=bool(first_rejections)
                    )
                    and first_rejections
                ):
                    batch.rejected.put(folder / "rejected")
            pending = Import.objects.filter(pk=batch.pk, state=Import.State.PENDING, job=run.job)
            pending.update(
                findings=batch.findings | {"rejections": first_rejections}, counts=batch.counts
            )
    if not is_dry_run:
        remove_unlisted_files()
    return batch.counts | {"url": url}
