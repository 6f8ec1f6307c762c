"""The `best` recipe: a fine-tuned encoder, blended with `quick`'s heads as validation advises."""

from math import ceil

import numpy as np
import torch

from inference.classifiers.classifier import Classifier, Member
from inference.classifiers.decisions import probabilities, tuned_rule
from inference.classifiers.fitting import Schedule, WindowSet, fit
from inference.classifiers.network import ExportedNetwork
from inference.classifiers.pretraining import pretrain
from inference.classifiers.recipes.quick import fit_quick_heads
from inference.classifiers.task import Progress, Run, texts_of
from inference.classifiers.transformer import EncoderWithHeads, encoder_name, window_size
from inference.devices import best_device
from inference.encoders.export import export_graph, load_pretrained

WINDOW_TOKENS = 192
BATCH = 16
EPOCHS = 3
FEWEST_STEPS = 200  # A small project needs more epochs for the same learning.
MOST_EPOCHS = 10
FROZEN_SHARE = 1 / 3  # The lowest layers barely move, and freezing them saves a third of the time.
TOP_RATE = 1e-4
RATE_DECAY = 0.9  # For each layer further down.
HEAD_RATE = 1e-3
LINEAR_SHARES = (0.0, 0.2, 0.35, 0.5, 0.65, 0.8)


def train(run: Run) -> Classifier:
    heads = fit_quick_heads(run)
    network = _fine_tuned(run)
    texts = texts_of(run.validation)
    linear_logits, network_logits = heads.logits(texts, run.cache), network.logits(texts)
    blends = {
        share: share * linear_logits + (1 - share) * network_logits for share in LINEAR_SHARES
    }
    share = min(blends, key=lambda share: _log_loss(run, blends[share]))
    rule = tuned_rule(
        run.task, run.training, run.validation, probabilities(run.task, blends[share])
    )
    members: list[tuple[float, Member]] = [(1 - share, network)]
    members += [(share, heads)] if share else []
    return Classifier(run.task, members, rule, {"encoder": encoder_name(run), "linear": share})


def _fine_tuned(run: Run) -> ExportedNetwork:
    run.progress(Progress("reading", 0, 1))
    torch.manual_seed(run.seed)
    encoder, tokenizer = load_pretrained(encoder_name(run))
    size = window_size(encoder, WINDOW_TOKENS)
    network = EncoderWithHeads(encoder, len(run.task.keys), pools_by_mean=True)
    network.start_at_priors(*run.task.conditional_truth(run.training))
    network.to(best_device())

    layers = network.layers()
    groups = [{"params": list(network.heads.parameters()), "lr": HEAD_RATE}]
    for depth, weights in enumerate(layers):
        if depth <= FROZEN_SHARE * (len(layers) - 1):
            for weight in weights:
                weight.requires_grad_(False)
        else:
            rate = TOP_RATE * RATE_DECAY ** (len(layers) - 1 - depth)
            groups.append({"params": weights, "lr": rate})

    pretrain(run, encoder_name(run), encoder, tokenizer, size)
    training, validation = (
        WindowSet(part, tokenizer, size) for part in (run.training, run.validation)
    )
    steps = ceil(len(training.windows) / BATCH)
    epochs = min(max(EPOCHS, ceil(FEWEST_STEPS / steps)), MOST_EPOCHS)
    fit(run, network, groups, training, validation, Schedule(epochs, BATCH, epochs * steps // 10))
    run.progress(Progress("finishing", 0, 1))
    return ExportedNetwork(export_graph(network), tokenizer, size)


def _log_loss(run: Run, logits: np.ndarray) -> float:
    """Smoother than F1, so that a small validation set still picks a sound blend."""
    present, known = run.task.conditional_truth(run.validation)
    return float(((np.logaddexp(0, logits) - present * logits) * known).sum())
