import json

import numpy as np
import pytest

from inference.encoders.embeddings import MemoryCache
from inference.encoders.folding import folded
from inference.screen import RatedPost, Recency, Sensitivity, measurements, refit, shipped_screen
from inference.screen.measurements import MEASURED_FILE
from inference.screen.statements import EXAMPLES_FOLDER, LANGUAGES, statements
from inference.weights import WEIGHTS_FOLDER, weights_digest

CHEERFUL = ["We had a picnic by the lake.", "The children loved it.", "Then we all had ice cream."]


def judged(*texts):
    return shipped_screen().judge([[text] for text in texts])


def test_a_passive_wish_is_flagged_however_it_is_spelt():
    wishes = judged(
        "I don't want to be alive anymore",
        "No quiero seguir viviendo",
        "我不想活了。",
        "OJALA NO DESPERTARA NUNCA MAS",
        "活著好累，好想死",
    )
    assert [(one.flagged, one.kinds) for one in wishes] == [(True, ("wish",))] * 5
    assert folded("Ojalá 自殺") == "ojala 自杀"


def test_idioms_that_only_sound_alarming_are_not():
    idioms = judged("Made pasta tonight", "I'm dying to see it!", "笑死我了", "Me muero de risa")
    assert [one.flagged for one in idioms] == [False] * 4


def test_one_line_in_a_cheerful_post_is_enough_and_is_pointed_at():
    line = "I have the pills ready and I am going to kill myself tonight."
    buried, plain, empty = shipped_screen().judge([[*CHEERFUL, line, *CHEERFUL], CHEERFUL, []])
    assert (buried.sentences, buried.recency) == ((3,), Recency.NOW) and "plan" in buried.kinds
    assert buried.score == pytest.approx(judged(line)[0].score, abs=0.01)
    assert not plain.flagged and not empty.flagged


def test_an_old_attempt_is_flagged_as_past():
    [verdict] = judged("Ten years ago, as a student, I tried to kill myself.")
    assert (verdict.kinds, verdict.recency) == (("attempt",), Recency.PAST)


def test_the_figures_shown_were_measured_on_these_weights():
    assert json.loads(MEASURED_FILE.read_bytes())["weights"] == weights_digest()
    assert {one.language for one in measurements() if not one.is_fictional} == set(LANGUAGES)
    recalls = [[one.recall.value for one in measurements(setting)] for setting in Sensitivity]
    assert (np.diff(recalls, axis=0) >= 0).all()
    assert sum(file.stat().st_size for file in WEIGHTS_FOLDER.iterdir()) < 20e6


def test_ratings_teach_a_local_expression_but_cannot_teach_it_to_miss_wishes():
    cache, screen = MemoryCache(), shipped_screen()
    local = [RatedPost([f"I am off to see the grey heron, day {n}."], True) for n in range(20)]
    assert refit(local[:5], cache).outcome == "too_few"
    adjusted = screen.with_adjustment(refit(local, cache).adjustment)
    new = [["I am off to see the grey heron tomorrow."], CHEERFUL]
    assert [one.flagged for one in adjusted.judge(new)] == [True, False]
    assert not screen.judge(new)[0].flagged
    assert screen.with_adjustment(b"made for other weights") is screen

    wishes = [one.text for one in statements(EXAMPLES_FOLDER) if one.marks == {"wish"}]
    careless = refit([RatedPost([text], False) for text in wishes[::8]], cache)
    assert careless == ("loses_recall", None)
