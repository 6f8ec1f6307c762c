"""The `paper` recipe: the published baseline, with its own settings and none of our savings."""

import torch

from inference.classifiers.classifier import Classifier
from inference.classifiers.decisions import Rule
from inference.classifiers.fitting import Schedule, WindowSet, fit
from inference.classifiers.network import ExportedNetwork
from inference.classifiers.task import Example, Progress, Run
from inference.classifiers.transformer import EncoderWithHeads, encoder_name, window_size
from inference.devices import best_device
from inference.encoders.export import export_graph, load_pretrained
from inference.encoders.windows import Text

SCHEDULE = Schedule(epochs=40, batch_size=32, warmup_steps=150, by_length=False, patience=10)
RATE = 3e-5
WINDOW_TOKENS = 128


def train(run: Run) -> Classifier:
    run.progress(Progress("reading", 0, 1))
    torch.manual_seed(run.seed)
    encoder, tokenizer = load_pretrained(encoder_name(run))
    size = window_size(encoder, WINDOW_TOKENS)
    network = EncoderWithHeads(encoder, len(run.task.keys), pools_by_mean=False).to(best_device())
    training, validation = (
        WindowSet([_alone(example) for example in part], tokenizer, size)
        for part in (run.training, run.validation)
    )
    fit(
        run, network, [{"params": network.parameters(), "lr": RATE}], training, validation, SCHEDULE
    )
    run.progress(Progress("finishing", 0, 1))
    member = ExportedNetwork(export_graph(network), tokenizer, size, reads_neighbours=False)
    return Classifier(run.task, [(1.0, member)], Rule(0.5), {"encoder": encoder_name(run)})


def _alone(example: Example) -> Example:
    return example._replace(text=Text(example.text.text))
