from typing import Any

from django.core.management.base import CommandParser

from annotator.management.base import PathwaysCommand
from annotator.pipelines.explaining import explained
from inference.classifiers import starter_classifier, starter_schemes
from inference.classifiers.starter import triage_starter
from inference.encoders.hub import pretrained_folder
from inference.names.latin import recogniser_folder
from inference.summaries.faithfulness.entailment import entailment_model


class Command(PathwaysCommand):
    help = "Download and prepare the pretrained models now, such as for a site with no internet."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("names", nargs="*", help="more hub names, such as an encoder to train")

    def handle(self, *args: Any, names: list[str], **given: Any) -> None:
        with explained():
            recogniser_folder()
            for scheme in starter_schemes():
                starter_classifier(scheme)
            triage_starter()
            for name in [entailment_model(), *names]:
                pretrained_folder(name)
        self.stdout.write("The models are ready.")
