from typing import Any

from django.core.management.base import CommandParser

from annotator.management.base import PathwaysCommand
from annotator.pipelines.explaining import explained
from inference.classifiers.starter_heads import shipped_heads
from inference.encoders.embeddings import encoder_folder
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
            encoder_folder()
            encoder_folder(shipped_heads().adapter)
            for name in [entailment_model(), *names]:
                pretrained_folder(name)
        self.stdout.write("The models are ready.")
