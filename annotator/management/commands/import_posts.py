import os
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser
from django.db import transaction

from annotator.actions.studies.projects import create_project, open_study
from annotator.domain.errors import Refusal
from annotator.domain.studies.schemes import DEFAULT_SCHEME, FROM_LABELS, find_scheme
from annotator.formats.posts.columns import ROLES
from annotator.formats.posts.records import BadRow, Rejection
from annotator.management.base import PathwaysCommand
from annotator.models import Import, Project, Split, Study
from annotator.pipelines.posts.importing.files import gold_option, import_file, scheme_of_file
from annotator.queries.studies.studies import study_named

CREATION_LOCK = 7_000_003
SHOWN_REJECTIONS = 20


class Command(PathwaysCommand):
    help = "Add a file's posts, and any labels, to a project. It is created on first use."

    def add_arguments(self, parser: CommandParser) -> None:
        self.add_file_arguments(parser)
        self.add_study_arguments(parser)
        parser.add_argument("--language", type=str.lower, choices=["zh", "en", "es"])
        parser.add_argument("--split", type=str.lower, choices=Split.values)
        parser.add_argument("--gold", type=Path, help="a file with a label for each author")
        parser.add_argument("--date-order", choices=["dmy", "mdy"])
        parser.add_argument(
            "--map", action="append", default=[], metavar="ROLE=COLUMN", help=", ".join(ROLES)
        )
        parser.add_argument("--skip-bad-rows", action="store_true", help="import the other rows")
        parser.add_argument("--dry-run", action="store_true", help="count, and store nothing")
        self.add_json_argument(parser)

    def handle(self, *args: Any, file: Path, dry_run: bool, **given: Any) -> None:
        options = {
            name: given[name] for name in ("encoding", "columns", "language", "split", "date_order")
        }
        options |= {"roles": _roles(given["map"]), "skips_bad_rows": given["skip_bad_rows"]}
        rejections: list[BadRow] = []

        def note(rejection: Rejection) -> None:
            if len(rejections) < SHOWN_REJECTIONS:
                rejections.append(BadRow(rejection))

        with transaction.atomic(), self.progress("Reading rows") as progress:
            study = _study(given["project"], given["scheme"], file, options)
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
        sentence = (
            "{posts} new posts, {labelled} labelled, {duplicates} duplicates, {rejected} rejected."
        )
        sentence += " {erased} were erased earlier, and stay out." if "erased" in counts else ""
        sentence += " Nothing was stored." if dry_run else ""
        self.report(counts, sentence.format(**counts), as_json=given["json"])


def _roles(pairs: list[str]) -> dict[str, str]:
    roles = dict(pair.partition("=")[::2] for pair in pairs)
    if not roles.keys() <= set(ROLES):
        raise Refusal("--map takes ROLE=COLUMN, with one of: %(roles)s.", roles=", ".join(ROLES))
    return roles


def _study(project: str, scheme: str | None, file: Path, options: dict[str, Any]) -> Study:
    if study := study_named(project, scheme):
        return study
    with transaction.get_connection().cursor() as cursor:  # Two first imports take turns.
        cursor.execute("SELECT pg_advisory_xact_lock(%s)", [CREATION_LOCK])
    if study := study_named(project, scheme):
        return study
    scheme = scheme or DEFAULT_SCHEME
    tree = scheme_of_file(file, options) if scheme.lower() == FROM_LABELS else find_scheme(scheme)
    existing = Project.objects.filter(name__iexact=" ".join(project.split())).first()
    return open_study(existing or create_project(project, actor=None), tree, actor=None)
