"""One file's import from start to finish, for commands and for uploads."""

from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from django.conf import settings
from django.utils import timezone
from django.utils.translation import gettext_noop

from annotator.actions.findings.variables import release_variable
from annotator.actions.posts.conversations import choose_speakers
from annotator.actions.posts.imports import lock_for_import
from annotator.actions.posts.screening import request_screening
from annotator.actions.privacy.audit import record
from annotator.actions.studies.batches import declare_random_sample
from annotator.domain.errors import Refusal
from annotator.domain.posts.speakers import role_named
from annotator.domain.privacy.masking import deidentified
from annotator.domain.studies.schemes import MAX_LABELS, SchemeTree, scheme_from_labels
from annotator.formats.nameless import nameless_file
from annotator.formats.posts.columns import NoTextColumn, role_of
from annotator.formats.posts.gold import gold_inside, read_gold
from annotator.formats.posts.reading import read_records
from annotator.formats.posts.records import BadRow, Found, Reading, Record, Rejection
from annotator.models import Import, Study
from annotator.models.posts.imports import Findings, Options
from annotator.pipelines.operations.running import Watcher
from annotator.pipelines.posts.importing.previews import findings_of, previewed_posts
from annotator.pipelines.posts.importing.staging import BlankRow, Staging
from annotator.pipelines.posts.importing.storing import (
    Tally,
    drop_staged,
    labelled_posts,
    sift,
    store,
)
from annotator.queries.privacy.arrivals import Arrivals

NAMED_REJECTIONS = 20
MOST_OFFERED_SPEAKERS = 30
HEADING_LENGTH = 60


class BadRows(Refusal):
    def __init__(self, rejections: list[Rejection]) -> None:
        rows = {f"row{number}": BadRow(one) for number, one in enumerate(rejections)}
        super().__init__("\n".join(f"%({name})s" for name in rows), **rows)


def reading_for(options: Options, tree: SchemeTree | None) -> Reading:
    named = ("encoding", "layout", "columns", "roles", "variables", "date_order")
    chosen: dict[str, Any] = {name: value for name in named if (value := options.get(name))}
    return Reading(tree, time_zone=timezone.get_default_timezone(), **chosen)


def scheme_of_file(
    path: Path, options: Options, name: str = "", speakers: Collection[str] = ()
) -> SchemeTree:
    """Make a flat scheme of the file's labels, single-choice if no row has more than one.

    Where they mark parts of posts, it is a scheme for sentences.
    """
    reading, wanted = reading_for(options, None), {one.strip().casefold() for one in speakers}
    reading.needs_text = False
    names: set[str] = set()
    multiple = marks_parts = False
    rejections: list[Rejection] = []
    for entry in read_records(path, reading, name):
        if isinstance(entry, Rejection):
            rejections = rejections or [entry]
        elif not (wanted and entry.speaker) or entry.speaker.casefold() in wanted:
            for marks, *_ in entry.labellings:
                names |= (own := {mark.name for mark in marks})
                multiple |= len(own) > 1
                marks_parts |= any(
                    entry.text[:start].strip() or entry.text[end:].strip()
                    for start, end, _ in marks
                )
        if len(names) > 2 * MAX_LABELS:
            break
    if not names:
        raise (
            BadRows(rejections)
            if rejections and "labels" in reading.found.roles
            else _no_labels(reading.found)
        )
    tree = scheme_from_labels(names, multiple=multiple or marks_parts)
    return replace(tree, level="sentence") if marks_parts else tree


def _no_labels(found: Found) -> Refusal:
    if columns := list(dict.fromkeys([*found.unread_labels, *found.binary_columns]))[:20]:
        return Refusal(
            gettext_noop(
                "No labels were found to make a scheme of. If they are in %(columns)s, "
                "name their columns (--map labels=A,B)."
            ),
            columns=", ".join(map(_plain_heading, columns)),
        )
    return Refusal(
        gettext_noop(
            "No labels were found to make a scheme of. Name their column (--map labels=NAME)."
        )
    )


def _plain_heading(column: str) -> str:
    return deidentified(column[:HEADING_LENGTH].replace("\0", "").encode(errors="replace").decode())


def scheme_of_upload(name: str, chunks: Iterable[bytes], labels: str = "") -> SchemeTree:
    with unmasked_copy(chunks) as path:
        return scheme_of_file(path, Options(roles={"labels": labels} if labels else {}), name)


@contextmanager
def unmasked_copy(chunks: Iterable[bytes]) -> Iterator[Path]:
    with nameless_file(settings.HOME) as path:
        with path.open("wb") as file:
            file.writelines(chunks)
        yield path


def _by_pseudonym(study: Study, gold: dict[str, str]) -> dict[str, str]:
    known = Arrivals(study.project_id).recognise([Record("", author=author) for author in gold])
    return {one.pseudonym or "": key for one, key in zip(known, gold.values(), strict=True)}


def gold_option(study: Study, path: Path, name: str = "") -> dict[str, str]:
    return _by_pseudonym(study, read_gold(path, study.tree, name))


def uploaded_gold(study: Study, upload: Any) -> Options:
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
    is_shown: bool = False,
    on_rejection: Callable[[Rejection], None] = lambda rejection: None,
) -> dict[str, int]:
    """Call inside a transaction. A bad row stops everything, unless it may be skipped.

    `batch.findings` then says what was found. With `is_shown`, it is fit for a page.
    """
    study, options, rejected = batch.study, Options(**batch.options), 0
    if study.is_timeline and not options.get("gold"):
        options["gold"] = _by_pseudonym(study, gold_inside(path, study.tree, batch.file_name))
    reading = reading_for(options, study.tree)
    stopping: list[Rejection] = []

    def reject(rejection: Rejection) -> None:
        nonlocal rejected
        rejected += 1
        on_rejection(rejection)
        if not (
            is_dry_run or options.get("skips_bad_rows") or isinstance(rejection.cause, BlankRow)
        ):
            stopping.append(rejection)
        if len(stopping) == NAMED_REJECTIONS:
            raise BadRows(stopping)

    def watched() -> Iterator[Record | Rejection]:
        for done, entry in enumerate(read_records(path, reading, batch.file_name)):
            if not done % 500:
                progress(done, 0)
            yield entry

    def shown_heading(column: str) -> str:
        [known] = staging.arrivals.recognise([Record(column.encode(errors="replace").decode())])
        heading = _plain_heading(column)
        return "…" if known.is_erased else heading if role_of(column) else staging.mask(heading)

    staging, found = Staging(study, options, reject), reading.found
    heading_of = shown_heading if is_shown else _plain_heading
    try:
        staging.fill(watched())
    except Refusal as refusal:  # The page still shows the columns, so that they can be chosen.
        batch.findings = findings_of(found, heading_of)
        batch.findings["asks_for_text"] = isinstance(refusal, NoTextColumn)
        raise
    if options.get("gold") and len(found.gold_files) == 1:
        found.gold_files.clear()
    batch.findings = findings_of(found, heading_of)
    if len(staging.speakers) <= MOST_OFFERED_SPEAKERS:
        batch.findings["speakers"] = list(staging.speakers.items())
    if stopping:
        raise BadRows(stopping)
    if not is_dry_run:
        lock_for_import(study.project_id)
        staging.arrivals.confirm()
    tally = sift(study, is_dry_run=is_dry_run)
    batch.findings["unread_answers"] += staging.unread_answers + tally.contradictions
    counts = _counts(tally, staging, found, rejected)
    _check_outcome(batch, options, staging, counts, is_dry_run=is_dry_run)
    batch.counts = counts
    if not is_dry_run:
        _store(batch, tally, staging)
    elif is_shown:
        batch.findings["posts"] = previewed_posts(study.tree, staging.mask)
    drop_staged()
    return counts


def _counts(tally: Tally, staging: Staging, found: Found, rejected: int) -> dict[str, int]:
    always = {"posts": tally.posts, "labelled": tally.labelled, "duplicates": tally.duplicates}
    rare = {
        "erased": staging.erased + tally.erased,
        "headings": found.headings,
        "left_out": found.left_out,
    }
    return always | {"rejected": rejected} | {name: count for name, count in rare.items() if count}


def _check_outcome(
    batch: Import, options: Options, staging: Staging, counts: dict[str, int], *, is_dry_run: bool
) -> None:
    rows = ("posts", "labelled", "duplicates", "erased", *["rejected"] * is_dry_run)
    if not any(map(counts.get, rows)):
        raise Refusal(gettext_noop("No posts were found in %(name)s."), name=batch.file_name)
    if options.get("gold") and not staging.has_gold_author:
        raise Refusal(gettext_noop("No author in the file of labels has a post in this file."))
    if not staging.speakers.keys() >= set(options.get("speakers", ())) and not counts.get("erased"):
        raise Refusal(
            gettext_noop("The file has no speaker of that name. Its speakers’ roles: %(roles)s."),
            roles=", ".join(list(filter(role_named, staging.speakers))[:20]) or "–",
        )


def _store(batch: Import, tally: Tally, staging: Staging) -> None:
    study, actor, findings = batch.study, batch.created_by, batch.findings
    store(batch, tally)
    for column in batch.options.get("variables", ()):
        release_variable(study.project, column, actor=actor)
    if batch.options.get("is_random_sample"):
        declare_random_sample(study, labelled_posts(study), name=batch.file_name, actor=actor)
    if labelled := batch.options.get("speakers"):
        choose_speakers(
            study, labelled=labelled, context=staging.speakers.keys() - labelled, actor=actor
        )
    batch.state, batch.options = Import.State.STORED, batch.options | {"gold": {}}
    # Headings and file names serve the person who is importing, and might name someone.
    batch.findings = Findings(
        format=findings["format"],
        encoding=findings["encoding"],
        unread_answers=findings["unread_answers"],
    )
    batch.save()
    batch.findings = findings
    record("posts.imported", batch, actor=actor, project_id=study.project_id, **batch.counts)
    for sibling in study.project.studies.all():
        request_screening(sibling)
