import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser
from django.db import transaction

from annotator.actions.studies.projects import create_project, open_study
from annotator.domain.studies.schemes import DEFAULT_SCHEME, FROM_LABELS, find_scheme
from annotator.formats.posts.records import BadRow, Rejection
from annotator.management.base import PathwaysCommand
from annotator.models import Import, Project, Split, Study
from annotator.models.posts.imports import Findings, Options
from annotator.pipelines.posts.importing.files import (
    NAMED_REJECTIONS,
    gold_option,
    import_file,
    scheme_of_file,
)
from annotator.pipelines.posts.importing.turns import speaker_key
from annotator.queries.studies.studies import study_named

CREATION_LOCK = 7_000_003
COUNTED = {
    "posts": "new posts",
    "labelled": "labelled",
    "duplicates": "duplicates",
    "rejected": "rejected",
    "erased": "erased earlier and left out",
    "headings": "headings skipped",
    "left_out": "left out as deleted, forwarded or without words",
}
NAMED = ("unread_labels", "unread_answers")


class Command(PathwaysCommand):
    help = "Add a file's posts, and any labels, to a project. It is created on first use."

    def add_arguments(self, parser: CommandParser) -> None:
        self.add_file_arguments(parser)
        self.add_study_arguments(parser)
        parser.add_argument("--language", type=str.lower, choices=["zh", "en", "es"])
        parser.add_argument("--split", type=str.lower, choices=Split.values)
        parser.add_argument("--gold", type=Path, help="a file with a label for each author")
        parser.add_argument(
            "--speaker", action="append", default=[], help="label only this speaker's turns"
        )
        parser.add_argument(
            "--variable",
            action="append",
            default=[],
            metavar="COLUMN",
            help="release it for analysis",
        )
        parser.add_argument(
            "--random-sample",
            action="store_true",
            help="the labelled rows were drawn at random from the project",
        )
        parser.add_argument("--skip-bad-rows", action="store_true", help="import the other rows")
        parser.add_argument("--dry-run", action="store_true", help="count, and store nothing")
        self.add_json_argument(parser)

    def handle(self, *args: Any, file: Path, dry_run: bool, **given: Any) -> None:
        options = self.reading_options(given) | Options(
            language=given["language"] or "",
            split=given["split"] or "",
            variables=given["variable"],
            is_random_sample=given["random_sample"],
            skips_bad_rows=given["skip_bad_rows"],
        )
        rejections: list[BadRow] = []

        def note(rejection: Rejection) -> None:
            if len(rejections) < NAMED_REJECTIONS:
                rejections.append(BadRow(rejection))

        with transaction.atomic(), self.progress("Reading rows") as progress:
            study = _study(given["project"], given["scheme"], file, options, given["speaker"])
            options["speakers"] = [speaker_key(study.project_id, name) for name in given["speaker"]]
            if given["gold"]:
                options["gold"] = gold_option(study, given["gold"])
            batch = Import(
                study=study,
                file_name=os.fsencode(file.absolute().name).decode(errors="replace"),
                options=options,
            )
            counts = import_file(
                batch, file, is_dry_run=dry_run, progress=progress, on_rejection=note
            )
            transaction.set_rollback(dry_run)
        for rejection in rejections:
            self.stderr.write(f"Rejected: {rejection}")
        found = batch.findings
        for line in _notes(found):
            self.stderr.write(line, style_func=str)
        parts = [f"{count} {COUNTED[name]}" for name, count in counts.items()]
        sentence = f"{', '.join(parts)}.{' Nothing was stored.' * dry_run}"
        named = {name: found[name] for name in NAMED if found.get(name)}
        self.report(counts | named, sentence, as_json=given["json"])


def _notes(found: Findings) -> Iterator[str]:
    headings = dict(found["columns"])
    roles = (
        f"{role}={','.join(headings.get(name, name) for name in names)}"
        for role, names in found["roles"].items()
    )
    yield f"Read as {', '.join(filter(None, [found['format'], found['encoding']]))}: {' '.join(roles)}"
    if names := found["unread_labels"]:
        yield f"Labels not read: {', '.join(names)}. Take them with --map labels=COLUMN, or --gold FILE."
    if count := found["unread_answers"]:
        yield f"Labels not taken from {count} rows: rejected answers, other speakers or contradicting repeats."
    if names := found["passed_over"]:
        yield f"Passed over: {', '.join(names)}"


def _study(
    project: str, scheme: str | None, file: Path, options: Options, speakers: list[str]
) -> Study:
    if study := study_named(project, scheme):
        return study
    with transaction.get_connection().cursor() as cursor:  # Two first imports take turns.
        cursor.execute("SELECT pg_advisory_xact_lock(%s)", [CREATION_LOCK])
    if study := study_named(project, scheme):
        return study
    scheme = scheme or DEFAULT_SCHEME
    tree = (
        scheme_of_file(file, options, speakers=speakers)
        if scheme.lower() == FROM_LABELS
        else find_scheme(scheme)
    )
    existing = Project.objects.filter(name__iexact=" ".join(project.split())).first()
    return open_study(existing or create_project(project, actor=None), tree, actor=None)
