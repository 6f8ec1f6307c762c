from typing import Any

from django.core.management.base import CommandParser

from annotator.actions.operations.jobs import create_job
from annotator.actions.privacy.erasing import (
    FINISH,
    author_named,
    erase_author,
    erase_post,
    erase_project,
)
from annotator.domain.errors import Refusal
from annotator.management.base import PathwaysCommand
from annotator.queries.studies.studies import existing_project


class Command(PathwaysCommand):
    help = "Erase an author, a post or a whole project for good, and print the receipt."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--project", required=True)
        what = parser.add_mutually_exclusive_group(required=True)
        what.add_argument("--author", help="as imported, or the pseudonym")
        what.add_argument("--post", help="its id, as imported")
        what.add_argument("--everything", action="store_true", help="the whole project")
        self.add_json_argument(parser)

    def handle(
        self, *args: Any, author: str | None, post: str | None, everything: bool, **given: Any
    ) -> None:
        project = existing_project(given["project"])
        if everything:
            receipt = erase_project(project, actor=None)
        elif author is not None:
            receipt = erase_author(author_named(project, author), actor=None)
        else:
            posts = list(project.posts.filter(external_id=post).exclude(external_id="")[:2])
            if len(posts) != 1:
                raise Refusal(
                    "%(count)s of the project's posts have that id.",
                    count="Several" if posts else "None",
                )
            receipt = erase_post(posts[0], actor=None)
        self.run_here(create_job(FINISH, project.first_study))
        receipt.refresh_from_db()
        removed = ", ".join(f"{name} {count}" for name, count in receipt.removed.items() if count)
        lines = [
            f"Receipt {receipt.pk}: {receipt.project_name}, {receipt.kind} {receipt.pseudonym}",
            f"Removed or marked: {removed}.",
            *(
                f"Downloaded by {one['who'] or 'a command'} at {one['date']}: "
                f"{one['what'].partition(':')[0].removeprefix('trained')} {one['name']} {one['format']}"
                for one in receipt.downloads
            ),
            *(f"Still in the backup {one['name']} of {one['date']}" for one in receipt.backups),
        ]
        fields = ("project_name", "pseudonym", "removed", "downloads", "backups")
        result = {name: getattr(receipt, name) for name in fields}
        self.report({"receipt": str(receipt.pk)} | result, "\n".join(lines), as_json=given["json"])
