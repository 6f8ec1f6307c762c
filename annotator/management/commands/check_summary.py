from collections.abc import Iterator
from itertools import batched
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from annotator.domain.posts.sentences import sentences_of
from annotator.formats.posts.reading import rows_with
from annotator.management.base import PathwaysCommand
from annotator.pipelines.pathways.summarisers import passage_of
from inference.summaries.faithfulness.check import Flag, check_statements
from inference.summaries.interface import Passage

FIELDS = ["source", "summary"]


class Command(PathwaysCommand):
    help = "Add `support` (0 to 1) and `flags` to rows that have a `source` and a `summary`."

    def add_arguments(self, parser: CommandParser) -> None:
        self.add_file_arguments(parser, has_output=True)

    def handle(self, *args: Any, file: Path, **given: Any) -> None:
        total = sum(1 for _ in rows_with(FIELDS, file, self.reading(given)))
        self.write_rows(self.checked(file, given), total, given)

    def checked(self, file: Path, given: dict[str, Any]) -> Iterator[dict[str, Any]]:
        for batch in batched(rows_with(FIELDS, file, self.reading(given)), 128):
            cases = [
                [(statement, passage) for statement in sentences_of(summary)]
                for _, (source, summary) in batch
                for passage in [passage_of(source)]
            ]
            verdicts = iter(check_statements([case for own in cases for case in own]))
            for (row, _), own in zip(batch, cases, strict=True):
                checked = [(case, next(verdicts)) for case in own]
                # A summary is as faithful as its weakest statement.
                support = round(min(verdict.support for _, verdict in checked), 4)
                flags = [
                    _worded(flag, *case) for case, verdict in checked for flag in verdict.flags
                ]
                yield row | {"support": support, "flags": flags}


def _worded(flag: Flag, statement: str, passage: Passage) -> dict[str, Any]:
    quote = flag.evidence
    evidence = passage.sentences[quote.sentence][quote.start : quote.end] if quote else None
    return {"kind": flag.kind, "words": statement[flag.start : flag.end], "evidence": evidence}
