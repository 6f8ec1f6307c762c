"""The shipped risk screen, as triage runs it, on texts used neither to fit nor to choose.

The Spanish tweets are the exception: all of them were used to choose.
"""

import json
from typing import NamedTuple

import numpy as np
from scipy.stats import binomtest

from annotator.pipelines.triage.assessing import assess
from benchmarks.starter_intervals import auc, share, with_interval
from inference.rebuild.public import risk_rows, stressor_rows
from inference.screen import Measurement, Sensitivity, shipped_screen
from inference.screen.measurements import MEASURED_FILE, Share
from inference.screen.statements import CHECKS_FOLDER, LANGUAGES, statements
from inference.sentences import sentence_spans
from inference.weights import weights_digest

SOURCES = {
    "zh": "PsySUICIDE (Qiu et al. 2024)",
    "es": "Twitter (Valeriano et al. 2020)",
    "en": "r/SuicideWatch (Haque et al. 2021)",
}
KINDS = ("passive", "active", "plan", "preparation", "attempt", "self_harm")


class Screened(NamedTuple):
    at_risk: np.ndarray
    scores: np.ndarray
    has_phrase: np.ndarray

    def flagged(self, sensitivity=Sensitivity.STANDARD):
        return self.has_phrase | (self.scores >= shipped_screen().threshold(sensitivity))

    def figures(self):
        sides = {"recall": self.at_risk, "false_alarms": ~self.at_risk}
        return {name: share(self.flagged()[side]) for name, side in sides.items() if side.any()}

    def measured(self, sensitivity):
        """Wilson's interval, since a bootstrap of no misses at all would claim certainty."""
        for side in (self.at_risk, ~self.at_risk):
            if not side.any():
                yield None
                continue
            test = binomtest(int(self.flagged(sensitivity)[side].sum()), int(side.sum()))
            figures = np.round([test.statistic, *test.proportion_ci(method="wilson")], 3)
            yield Share(*figures.tolist(), test.n)


def screened(texts, at_risk):
    found = list(assess(texts))
    return Screened(
        np.array(at_risk, bool),
        np.array([one.score for one in found]),
        np.array([bool(set(one.reasons) - {"model"}) for one in found]),
    )


def buried(checks):
    """Each statement between two sentences of a long, cheerful post."""
    path = CHECKS_FOLDER / f"surroundings.{checks[0].language}.txt"
    posts = path.read_text("utf-8").splitlines()
    for number, check in enumerate(checks):
        post = posts[number % len(posts)]
        starts = [start for start, _ in sentence_spans(post)]
        cut = starts[number % len(starts)]
        yield f"{post[:cut]}{check.text} {post[cut:]}"


def screen(data):
    """Also writes the figures that the product shows."""
    rows = {language: risk_rows(data, language, "report") for language in SOURCES}
    rows["es"] = risk_rows(data, "es", "choose")
    rows["zh"] = [row for row in rows["zh"] if row["at_risk"] is not None]
    rows["en"] = [row | {"at_risk": True} for row in rows["en"] if row["forum"] == "suicide"]
    figures, shown = {}, []
    for language in LANGUAGES:
        real = screened(*([row[name] for row in rows[language]] for name in ("text", "at_risk")))
        checks = [one for one in statements(CHECKS_FOLDER) if one.language == language]
        at_risk = [bool(one.marks) for one in checks]
        alone = screened([one.text for one in checks], at_risk)
        shown += [(language, SOURCES[language], False, real), (language, "Pathways", True, alone)]
        figures[language] = real.figures() | {
            "statements": alone.figures(),
            "buried": screened(buried(checks), at_risk).figures(),
        }
        if not real.at_risk.all():
            figures[language]["auc"] = with_interval(auc, real.at_risk, real.scores)
        for kind in KINDS:
            if any(own := [kind in row.get("kinds", ()) for row in rows[language]]):
                figures[language][kind] = [*share(real.flagged()[own]), sum(own)]
    stressors = [row["text"] for row in stressor_rows(data, "report")]
    figures["stressors"] = screened(stressors, [False] * len(stressors)).figures()
    measured = {
        sensitivity: [
            Measurement(*source, *texts.measured(sensitivity), source[1] != SOURCES["es"])
            for *source, texts in shown
        ]
        for sensitivity in Sensitivity
    }
    MEASURED_FILE.write_text(json.dumps(measured | {"weights": weights_digest()}) + "\n", "utf-8")
    return figures


ROWS = {"screen": screen}
