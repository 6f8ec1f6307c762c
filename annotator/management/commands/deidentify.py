from collections.abc import Iterator
from itertools import batched
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from annotator.domain.privacy.masking import masked
from annotator.formats.posts.reading import rows_with
from annotator.management.base import PathwaysCommand
from annotator.pipelines.privacy.masking import identifiers_in


class Command(PathwaysCommand):
    help = "Mask the `text` of each row as screening would, and list the masked spans."

    def add_arguments(self, parser: CommandParser) -> None:
        self.add_file_arguments(parser, has_output=True)
        parser.add_argument("--language", type=str.lower, choices=["zh", "en", "es"], default="")

    def handle(self, *args: Any, file: Path, language: str, **given: Any) -> None:
        total = sum(1 for _ in rows_with(["text"], file, self.reading(given)))

        def rows() -> Iterator[dict[str, Any]]:
            for batch in batched(rows_with(["text"], file, self.reading(given)), 128):
                texts = [text for _, (text,) in batch]
                found = identifiers_in(texts, [language] * len(texts))
                for text, spans in zip(texts, found, strict=True):
                    yield {"text": masked(text, spans), "spans": list(map(list, spans))}

        self.write_rows(rows(), total, given)
