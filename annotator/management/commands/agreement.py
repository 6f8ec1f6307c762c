from typing import Any

from django.core.management.base import CommandParser

from annotator.management.base import PathwaysCommand
from annotator.pipelines.findings.agreement import agreement_figures
from annotator.pipelines.findings.headlines import agreement_headline
from annotator.queries.studies.studies import existing_study

REASONS = {
    "no_shared_items": "no item has answers from two raters",
    "no_variation": "every answer is the same",
}


class Command(PathwaysCommand):
    help = "Report how far a study's raters agree, on their independent first answers."

    def add_arguments(self, parser: CommandParser) -> None:
        self.add_study_arguments(parser)
        self.add_json_argument(parser)

    def handle(self, *args: Any, **given: Any) -> None:
        study = existing_study(given["project"], given["scheme"])
        self.screen(study)
        result = agreement_headline(agreement_figures(study, counts_open_items=True))
        if result["alpha"] is None:
            sentence = f"Agreement is undefined: {REASONS[result['why_undefined']]}."
        else:
            sentence = "Krippendorff's alpha {alpha:.3f}, Fleiss' kappa {fleiss:.3f}, on {items} items.".format(
                **result
            )
        self.report(result, sentence, as_json=given["json"])
