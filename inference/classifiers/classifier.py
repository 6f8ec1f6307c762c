"""The one kind of trained model: a blend of members, and a rule for choosing labels."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol, cast

import numpy as np

from inference.classifiers.decisions import Rule, choose, probabilities
from inference.classifiers.linear import WEIGHTS_FILE, LinearHeads
from inference.classifiers.network import ExportedNetwork
from inference.classifiers.starter_heads import STARTER_FILE, StarterHeads
from inference.classifiers.task import Task
from inference.encoders.adapters import ADAPTER_FILE
from inference.encoders.embeddings import VectorCache
from inference.encoders.runtime import GRAPH_FILE, TOKENIZER_FILE
from inference.encoders.windows import Text
from inference.errors import BadModelFolder, EncoderUnavailable
from inference.timelines.evidence import EvidenceDetector
from inference.timelines.messages import Detector
from inference.timelines.windowed import WindowedDetector

MANIFEST_FILE = "classifier.json"
FILES = (MANIFEST_FILE, WEIGHTS_FILE, STARTER_FILE, ADAPTER_FILE, GRAPH_FILE, TOKENIZER_FILE)
FORMAT = 1
MOST_FOLDER_BYTES = 2**31
MOST_MANIFEST_BYTES = 2**20
CHUNK = 512
MEMBER_KINDS: dict[str, Any] = {
    "linear": LinearHeads,
    "starter": StarterHeads,
    "network": ExportedNetwork,
    "evidence": EvidenceDetector,
    "windowed": WindowedDetector,
}


class Member(Protocol):
    def logits(self, texts: Sequence[Text], cache: VectorCache | None = None) -> np.ndarray:
        """Return each key's log-odds, given its parent."""

    def save(self, folder: Path) -> dict[str, Any]:
        """Write the member's files and return its entry in the manifest."""


@dataclass(frozen=True)
class Classifier:
    task: Task
    members: Sequence[tuple[float, Member]]
    rule: Rule = field(default_factory=Rule)
    details: dict[str, Any] = field(default_factory=dict)  # What the recipe chose, for the card.

    @property
    def keys(self) -> tuple[str, ...]:
        return self.task.keys

    @property
    def thresholds(self) -> dict[str, float]:
        """Empty for a single-choice task, where the likeliest label wins."""
        return dict.fromkeys(self.keys, self.rule.threshold) if self.task.multiple else {}

    def predict_proba(
        self, texts: Sequence[Text | str], cache: VectorCache | None = None
    ) -> np.ndarray:
        """Return a row for each text and a column for each key."""
        logits = np.zeros((len(texts), len(self.keys)))
        for start in range(0, len(texts), CHUNK):
            chunk = [Text(t) if isinstance(t, str) else t for t in texts[start : start + CHUNK]]
            for weight, member in self.members:
                logits[start : start + CHUNK] += weight * member.logits(chunk, cache)
        return probabilities(self.task, logits)

    def curves(self, texts: Sequence[Text], cache: VectorCache | None = None) -> list[np.ndarray]:
        """For timelines: the log-odds of the alarm after each message."""
        [(_, detector)] = self.members
        return cast(Detector, detector).curves(texts, cache) if texts else []

    def decide(self, scores: np.ndarray) -> list[list[str]]:
        """Return each row's keys, parents included: one path if the task is single-choice."""
        chosen = choose(self.task, scores, self.rule)
        return [[self.keys[column] for column in np.flatnonzero(row)] for row in chosen]

    def predict(self, texts: Sequence[Text | str]) -> list[list[str]]:
        return self.decide(self.predict_proba(texts))

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        manifest = {
            "format": FORMAT,
            "keys": self.keys,
            "multiple": self.task.multiple,
            "rule": self.rule._asdict(),
            "members": [member.save(folder) | {"weight": share} for share, member in self.members],
            "details": self.details,
        }
        (folder / MANIFEST_FILE).write_text(json.dumps(manifest, indent=2), "utf-8")


def load_classifier(folder: Path) -> Classifier:
    """Load what `save` wrote, and try it. Nothing in the folder is run as code or followed."""
    try:
        _check_files(folder)
        classifier = _read(folder)
        trial = [Text("A trial text.")]
        for _, member in classifier.members:
            logits = member.logits(trial)
            if logits.shape != (1, len(classifier.keys)) or not np.isfinite(logits).all():
                raise BadModelFolder("The model does not give one score for each of its labels.")
    except BadModelFolder, EncoderUnavailable:
        raise
    except Exception as error:  # Four parsers read these files, and two raise bare Exception.
        raise BadModelFolder("The folder is not a Pathways model, or is damaged.") from error
    return classifier


def _check_files(folder: Path) -> None:
    files = list(folder.iterdir())
    if any(file.is_symlink() or not (file.is_file() or file.is_dir()) for file in files):
        raise BadModelFolder("A model folder holds plain files only.")
    if (
        sum(file.stat().st_size for file in files) > MOST_FOLDER_BYTES
        or (folder / MANIFEST_FILE).stat().st_size > MOST_MANIFEST_BYTES
    ):
        raise BadModelFolder("A model can be at most 2 GB, and its manifest 1 MB.")


def _read(folder: Path) -> Classifier:
    manifest = json.loads((folder / MANIFEST_FILE).read_bytes())
    if manifest["format"] != FORMAT:
        raise BadModelFolder("The model was saved by another version of Pathways.")
    entries = {entry["kind"]: entry for entry in manifest["members"]}
    weights = [float(entry["weight"]) for entry in entries.values()]
    given = Rule(**manifest["rule"])
    rule = Rule(float(given.threshold), bool(given.never_empty), float(given.sure_child))
    if not (weights and all(0 < weight <= 100 for weight in weights) and 0 < rule.threshold < 1):
        raise BadModelFolder("The model's weights or threshold are out of range.")
    members = [MEMBER_KINDS[kind].load(folder, entry) for kind, entry in entries.items()]
    task = Task(
        tuple(manifest["keys"]),
        bool(manifest["multiple"]),
        is_timeline=all(hasattr(one, "curves") for one in members),
    )
    return Classifier(task, list(zip(weights, members, strict=True)), rule, {**manifest["details"]})
