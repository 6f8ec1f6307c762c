import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from sklearn.metrics import f1_score
from tokenizers import Tokenizer, models, pre_tokenizers

from inference.classifiers import Example, Task, Text, load_classifier, starter_classifier
from inference.classifiers.decisions import Rule, choose, probabilities
from inference.classifiers.evaluation import evaluate
from inference.encoders.windows import cut_windows
from inference.errors import BadModelFolder

KEYS = ("a", "a.x", "a.y", "b", "b.x")
logits = arrays(float, (4, len(KEYS)), elements=st.floats(-40, 40))


@given(logits, st.booleans())
def test_a_child_never_outscores_or_appears_without_its_parent(raw, multiple):
    task = Task(KEYS, multiple)
    scores = probabilities(task, raw)
    chosen = choose(task, scores, Rule())
    for child, parent in ((1, 0), (2, 0), (4, 3)):
        assert (scores[:, child] <= scores[:, parent]).all() and (
            chosen[:, child] <= chosen[:, parent]
        ).all()
    assert multiple or (chosen[:, [0, 3]].sum(axis=1) == 1).all()


@given(
    st.lists(st.tuples(*[st.sets(st.sampled_from("pqr"), min_size=1)] * 2), min_size=1, max_size=8)
)
def test_f1_agrees_with_scikit_learn(rows):
    task, (truths, guesses) = Task(tuple("pqr")), zip(*rows, strict=True)
    examples = [Example(Text(str(at)), labels) for at, labels in enumerate(truths)]
    figures = evaluate(task, examples, task.matrix(guesses).astype(float), guesses)
    assert figures["micro_f1"] == pytest.approx(
        f1_score(task.matrix(truths), task.matrix(guesses), average="micro")
    )


def test_a_label_that_raters_were_never_asked_about_is_neither_right_nor_wrong():
    examples = [Example(Text("old"), {"p"}, unknown={"q"})]
    assert evaluate(Task(("p", "q")), examples, np.ones((1, 2)), [["p", "q"]])["micro_f1"] == 1


@given(st.integers(1, 300), st.integers(16, 64))
def test_windows_cover_every_token_of_a_long_text(length, size):
    tokenizer = Tokenizer(
        models.WordLevel({"a": 0} | {str(n): n for n in range(1, 301)}, unk_token="a")
    )
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    windows = cut_windows(
        tokenizer, [Text(" ".join(map(str, range(1, length + 1))), "a a", "a")], size
    )
    own = {
        token
        for window in windows
        for token, is_own in zip(window.ids, window.focus, strict=True)
        if is_own
    }
    assert own == set(range(1, length + 1)) and all(len(window.ids) <= size for window in windows)


def test_a_damaged_model_folder_is_refused(tmp_path):
    starter_classifier("distortions").save(tmp_path)
    manifest = json.loads((tmp_path / "classifier.json").read_text())
    (tmp_path / "classifier.json").write_text(
        json.dumps(manifest | {"keys": ["one", "two", "three"]})
    )
    with pytest.raises(BadModelFolder):
        load_classifier(tmp_path)
