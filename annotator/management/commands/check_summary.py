from collections.abc import Iterator, Sequence
from itertools import batched
from pathlib import Path
from typing import Any, TypedDict

from django.core.management.base import CommandParser

from annotator.domain.posts.languages import language_of
from annotator.formats.posts.reading import rows_with
from annotator.management.base import PathwaysCommand
from annotator.pipelines.pathways.summarisers import passage_of
from annotator.pipelines.triage.assessing import assess
from inference.sentences import sentences_of
from inference.summaries.faithfulness.check import Flag, check_statements
from inference.summaries.faithfulness.omissions import omissions
from inference.summaries.interface import Passage

FIELDS = ["source", "summary"]


class WordedFlag(TypedDict):
    kind: str
    words: str
    evidence: str | None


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
            omitted = _omitted([texts for _, texts in batch])
            for (row, _), own, left_out in zip(batch, cases, omitted, strict=True):
                checked = [(case, next(verdicts)) for case in own]
                # A summary is as faithful as its weakest statement.
                support = round(min(verdict.support for _, verdict in checked), 4)
                flags = [
                    _worded(flag, *case) for case, verdict in checked for flag in verdict.flags
                ]
                yield row | {"support": support, "flags": flags + left_out}


def _omitted(pairs: list[Sequence[str]]) -> Iterator[list[WordedFlag]]:
    """A summary that the risk screen flags too has said the same in other words."""
    found = iter(assess(text for pair in pairs for text in pair))
    for (source, summary), of_source, of_summary in zip(pairs, found, found, strict=True):
        lines = [] if of_summary.flagged else of_source.lines_in(source)
        passage = Passage(lines, language_of(source), flagged=range(len(lines)))
        yield [
            {"kind": "omission", "words": "", "evidence": lines[at]}
            for at, _ in omissions(summary, passage)
        ]


def _worded(flag: Flag, statement: str, passage: Passage) -> WordedFlag:
    quote = flag.evidence
    evidence = passage.sentences[quote.sentence][quote.start : quote.end] if quote else None
    return {"kind": flag.kind, "words": statement[flag.start : flag.end], "evidence": evidence}
