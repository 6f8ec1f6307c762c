import json
import sys
from typing import Any, cast

from django.core.management.base import CommandParser
from django.db import transaction

from annotator.actions.llm.endpoint import Settings, allow_endpoint
from annotator.actions.llm.helpers import choose_helpers
from annotator.management.base import PathwaysCommand
from annotator.models import Study
from annotator.queries.studies.studies import existing_study
from inference.language_models.labelling import STRATEGIES

OPTIONAL = {
    "concurrency": "concurrency",
    "timeout": "timeout_seconds",
    "thinking_tokens": "thinking_tokens",
    "parameters": "parameters",
}


class Command(PathwaysCommand):
    help = "Allow a project's masked posts to go to one OpenAI-compatible endpoint."

    def add_arguments(self, parser: CommandParser) -> None:
        self.add_study_arguments(parser)
        parser.add_argument("--url", required=True, help="such as http://127.0.0.1:8080/v1")
        parser.add_argument("--model", required=True)
        parser.add_argument("--budget", type=int, default=1_000_000, help="tokens in all")
        parser.add_argument("--concurrency", type=int, help="calls at once")
        parser.add_argument("--timeout", type=int, help="seconds to wait for a reply")
        parser.add_argument("--thinking-tokens", type=int, help="a reasoning model's room to think")
        parser.add_argument("--parameters", type=json.loads, help="JSON to add to every request")
        parser.add_argument("--key-from-stdin", action="store_true")
        parser.add_argument("--summaries", action="store_true", help="have it draft summaries")
        parser.add_argument("--labels", choices=STRATEGIES, help="have it suggest labels this way")

    @transaction.atomic
    def handle(self, *args: Any, url: str, model: str, budget: int, **given: Any) -> None:
        study = existing_study(given["project"], given["scheme"])
        key = sys.stdin.readline().strip() if given["key_from_stdin"] else ""
        optional = {name: given[flag] for flag, name in OPTIONAL.items() if given[flag] is not None}
        settings = cast(Settings, optional | {"model": model, "token_budget": budget})
        problem = allow_endpoint(study.project, url, key=key, actor=None, **settings)
        summariser = Study.Summariser.LLM if given["summaries"] else study.summariser
        choose_helpers(
            study,
            llm_strategy=given["labels"] or study.llm_strategy,
            summariser=summariser,
            actor=None,
        )
        self.stdout.write(f"Masked posts of “{study.project}” may now be sent to {url}.")
        if problem:
            self.stderr.write(str(problem))
