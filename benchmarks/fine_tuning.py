"""The `best`, `paper` and `lsan` recipes on the Weibo data, and how fast the result runs."""

import copy
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any
from unittest import mock

import numpy as np

from benchmarks.corpora import distortions, suicide_risk, task_for
from inference.classifiers import Classifier, Progress, train
from inference.classifiers.decisions import probabilities
from inference.classifiers.evaluation import evaluate
from inference.classifiers.task import texts_of

SEEDS = (0, 1, 2)
CORPORA = {"distortions": distortions, "suicide-risk": suicide_risk}
PAPER_EPOCHS = 5
_PEAK_MEMORY = """
import sys, pathlib
from inference.classifiers import load_classifier
load_classifier(pathlib.Path(sys.argv[1])).predict(sys.stdin.read().split("\\0"))
print(open("/proc/self/status").read().split("VmHWM:")[1].split()[0])
"""


@dataclass
class Trained:
    classifier: Classifier
    seconds: float
    cpu_seconds: float
    curve: list[tuple[float, float]]  # CPU seconds and validation F1, at each epoch's end.
    network: Any = None  # Before quantisation.


@cache
def trained(data: Path, scheme: str, recipe: str, seed: int) -> Trained:
    from inference.classifiers.recipes import best

    result = Trained(None, 0, 0, [])
    started, cpu_started, export = time.monotonic(), time.process_time(), best.export_graph

    def watch(progress: Progress) -> None:
        epochs = [
            point.validation_f1 for point in progress.curve if point.validation_f1 is not None
        ]
        if len(epochs) > len(result.curve):
            result.curve.append((round(time.process_time() - cpu_started), epochs[-1]))

    def keep_and_export(network: Any) -> bytes:
        result.network = copy.deepcopy(network).eval()
        return export(network)

    with mock.patch.object(best, "export_graph", keep_and_export):
        examples = CORPORA[scheme](data, "train")
        result.classifier = train(recipe, task_for(scheme), examples, seed=seed, progress=watch)
    result.seconds, result.cpu_seconds = (
        time.monotonic() - started,
        time.process_time() - cpu_started,
    )
    return result


def _f1(data: Path, scheme: str, classifier: Classifier, scores: np.ndarray | None = None) -> float:
    test = CORPORA[scheme](data, "test")
    scores = classifier.predict_proba(texts_of(test)) if scores is None else scores
    figures = evaluate(classifier.task, test, scores, classifier.decide(scores))
    return round(
        figures["micro_f1"] if classifier.task.multiple else figures["labels"]["high"]["f1"], 4
    )


def over_seeds(data: Path, scheme: str, recipe: str) -> dict[str, Any]:
    runs = [trained(data, scheme, recipe, seed) for seed in SEEDS]
    scores = [_f1(data, scheme, run.classifier) for run in runs]
    return {
        "f1": round(statistics.fmean(scores), 4),
        "spread": round(statistics.stdev(scores), 4),
        "each": scores,
        "seconds": [round(run.seconds) for run in runs],
        "cpu_seconds": [round(run.cpu_seconds) for run in runs],
    }


def paper_capped(data: Path) -> dict[str, Any]:
    """`paper` on suicide risk, stopped while its rate still rises, so those epochs are as published.

    Its whole time is extrapolated: it runs for at least its patience, and at most all its epochs.
    """
    from inference.classifiers.recipes import paper

    whole = paper.SCHEDULE
    with mock.patch.object(paper, "SCHEDULE", replace(whole, epochs=PAPER_EPOCHS)):
        run = trained(data, "suicide-risk", "paper", 0)
    epoch = run.curve[-1][0] / PAPER_EPOCHS
    peak = max(range(PAPER_EPOCHS), key=lambda at: run.curve[at][1]) + 1
    return {
        "f1": _f1(data, "suicide-risk", run.classifier),
        "curve": run.curve,
        "whole_cpu_seconds": [round(epoch * (peak + whole.patience)), round(epoch * whole.epochs)],
    }


def preannotation(data: Path) -> dict[str, Any]:
    """The same fine-tuned weights as length-sorted fp32 transformers, and as they are served."""
    import torch

    from inference.classifiers.fitting import WindowSet

    run, test = trained(data, "distortions", "best", 0), distortions(data, "test")
    served, texts = run.classifier, texts_of(test)
    member = served.members[0][1]
    started = time.monotonic()
    windows = WindowSet(test, member.runner.tokenizer, member.runner.window_size)
    exact = np.full((len(test), len(served.keys)), -np.inf)
    with torch.inference_mode():
        for rows in windows.in_length_order():
            output = run.network(**windows.inputs(rows, torch.device("cpu"))).numpy()
            np.maximum.at(exact, windows.owners[rows], output)
    rates = {"fp32": len(test) / (time.monotonic() - started)}
    alone = replace(served, members=[(1.0, member)])
    for name, classifier in (("int8", alone), ("int8_with_linear_heads", served)):
        classifier.predict(texts[:8])
        started = time.monotonic()
        classifier.predict(texts)
        rates[name] = len(test) / (time.monotonic() - started)
    exact = served.members[0][0] * exact + sum(
        w * other.logits(texts) for w, other in served.members[1:]
    )
    with tempfile.TemporaryDirectory() as folder:
        served.save(Path(folder))
        listed = "\0".join(text.text for text in texts)
        peak = subprocess.check_output(
            [sys.executable, "-c", _PEAK_MEMORY, folder], input=listed, text=True
        )
    return {
        "texts_per_second": {name: round(rate, 1) for name, rate in rates.items()},
        "f1_fp32": _f1(data, "distortions", served, probabilities(served.task, exact)),
        "f1_served": _f1(data, "distortions", served),
        "peak_mb": int(peak) // 1024,
    }


ROWS = {
    "distortions-best": lambda data: over_seeds(data, "distortions", "best"),
    "suicide-risk-best": lambda data: over_seeds(data, "suicide-risk", "best"),
    "suicide-risk-lsan": lambda data: over_seeds(data, "suicide-risk", "lsan"),
    "suicide-risk-paper": paper_capped,
    "preannotation": preannotation,
}
