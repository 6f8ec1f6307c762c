"""Timelines on the screen's scores, through the library alone and so on unmasked text."""

from collections import defaultdict

from benchmarks.corpora import json_lines, table
from benchmarks.starter_intervals import with_interval
from inference.classifiers import Example, train
from inference.classifiers.task import texts_of
from inference.encoders.embeddings import MemoryCache
from inference.timelines.messages import first_alarm, joined
from inference.timelines.metrics import alarm_figures, macro_f1
from inference.timelines.starter import STARTER_TASK, starter_detector


def authors(data, part):
    gold = table(data / "timelines" / f"{part}_gold.csv", ",")
    labels, messages = {row["Subject"]: int(row["label"]) for row in gold}, defaultdict(list)
    for row in json_lines(data / "timelines" / f"{part}.jsonl"):
        messages[row["author"]].append(row["text"])
    return [
        Example(joined(own), {STARTER_TASK.keys[labels[name]]}) for name, own in messages.items()
    ]


def figures(detector, examples, cache):
    truth = ["high" in example.labels for example in examples]
    alarms = list(map(first_alarm, detector.curves(texts_of(examples), cache)))
    return {
        "macro_f1": with_interval(macro_f1, truth, list(map(bool, alarms))),
        "latency_tp": alarm_figures(truth, alarms)["latency_tp"],
    }


def timelines(data, cache=None):
    test, cache = authors(data, "test"), cache or MemoryCache()
    quick = train("quick", STARTER_TASK, authors(data, "train"), cache=cache)
    return {
        "starter": figures(starter_detector(), test, cache),
        "quick": figures(quick, test, cache),
    }


ROWS = {"timelines-intervals": timelines}
