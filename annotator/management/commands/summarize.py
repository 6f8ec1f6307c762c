from collections.abc import Iterator
from itertools import batched
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from annotator.domain.errors import Refusal
from annotator.formats.posts.reading import rows_with
from annotator.management.base import PathwaysCommand
from annotator.pipelines.explaining import explained
from annotator.pipelines.pathways.drafting import whole_passages
from annotator.pipelines.pathways.summarisers import summariser_of, text_of, whole_drafts
from annotator.queries.studies.studies import existing_study


class Command(PathwaysCommand):
    help = "Add a `summary` to rows that have `content`, with a project's summariser or by quoting."

    def add_arguments(self, parser: CommandParser) -> None:
        self.add_file_arguments(parser, has_output=True)
        self.add_study_arguments(parser, required=False)

    def handle(self, *args: Any, file: Path, project: str | None, **given: Any) -> None:
        study = existing_study(project, given["scheme"]) if project else None
        total = sum(1 for _ in rows_with(["content"], file, self.reading(given)))
        failures = []

        def rows() -> Iterator[dict[str, Any]]:
            summariser = summariser_of(study)
            for batch in batched(rows_with(["content"], file, self.reading(given)), 256):
                passages = list(whole_passages([content for _, (content,) in batch], study))
                drafts = whole_drafts(summariser, passages)
                for (row, _), passage, draft in zip(batch, passages, drafts, strict=True):
                    if draft.failure:
                        failures.append(draft.failure)
                        yield row | {"summary": None, "failure": draft.failure}
                    else:
                        yield row | {"summary": text_of(draft, passage.language)}

        with explained():
            self.write_rows(rows(), total, given)
        if failures:
            kinds = ", ".join(sorted(set(failures)))
            raise Refusal(
                "%(count)s rows have a `failure` and no summary: %(kinds)s.",
                count=len(failures),
                kinds=kinds,
            )
