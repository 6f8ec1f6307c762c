import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from safetensors.numpy import save_file

from inference.classifiers import Example, Task, Text, load_classifier, starter_classifier, train
from inference.classifiers.decisions import Rule, choose, sigmoid
from inference.encoders.adapters import STEP, read_changes, write_adapter
from inference.encoders.embeddings import embed
from inference.rebuild.corpus import TASK, posts
from inference.screen.statements import EXAMPLES_FOLDER, statements
from inference.timelines.self_focus import self_focus


@pytest.mark.parametrize(
    ("scheme", "text", "key"),
    [
        ("abcd", "Mi jefe me ha gritado delante de todos en la oficina.", "a"),
        ("abcd", "Aunque, pensándolo bien, tengo amigos que me quieren", "d"),
        ("abcd", "我很难过，一整天都没吃饭。", "c"),
        ("distortions", "It rained all day. I am such a pathetic idiot.", "labeling"),
        ("suicide-risk", "遗书已经写好，明天就结束这一切", "high"),
        ("suicide-risk", "Work was tiring today but dinner was nice.", "low"),
    ],
)
def test_the_starter_knows_plain_cases_in_three_languages(scheme, text, key):
    [keys] = starter_classifier(scheme).predict([text])
    assert key in keys and "b" not in keys


def test_a_sentence_is_likelier_a_disputation_after_a_belief():
    model, reply = starter_classifier("abcd"), "Then again, she did call on Sunday."
    after_belief, alone = model.predict_proba([Text(reply, "Nobody ever cares about me."), reply])
    assert after_belief[model.keys.index("d")] > alone[model.keys.index("d")]


def test_with_no_sure_subtype_only_the_parent_is_suggested():
    task = Task(("b", "b.x", "b.y"))
    scores = np.array([[0.9, 0.41, 0.4], [0.9, 0.7, 0.1]])
    assert choose(task, scores, Rule(sure_child=0.5)).tolist() == [[1, 0, 0], [1, 1, 0]]


def test_a_first_training_is_never_worse_than_the_starter_on_validation(tmp_path):
    starter = starter_classifier("abcd")
    texts = ["I lost my job today.", "I am a worthless idiot.", "I feel so sad.", "I got fired."]
    right = [
        Example(Text(text), set(keys))
        for text, keys in zip(texts, starter.predict(texts), strict=True)
    ]
    wrong = [example._replace(labels={"d.habitual"}) for example in right] * 20
    train("quick", starter.task, wrong, right).save(tmp_path)
    assert load_classifier(tmp_path).predict_proba(texts) == pytest.approx(
        starter.predict_proba(texts)
    )


def test_quick_reads_the_turn_before_where_validation_shows_that_it_helps(tmp_path):
    questions = {"change": "Do you want to stop smoking?", "sustain": "Is it raining outside?"}
    turns = [
        Example(Text(f"Yes, {n}.", question), {key})
        for n in range(50)
        for key, question in questions.items()
    ]
    train("quick", Task(tuple(questions), multiple=False), turns[:50], turns[50:]).save(tmp_path)
    asked = [Text("Yes.", question) for question in questions.values()]
    assert load_classifier(tmp_path).predict(asked) == [["change"], ["sustain"]]


@pytest.mark.parametrize("kind", ["linear", "evidence"])
def test_a_model_of_the_first_release_still_reads_the_plain_encoder(kind, tmp_path):
    text, random = "Él está MUY triste", np.random.default_rng(0)
    member = {"kind": kind, "weight": 1.0, "encoder": "paraphrase-multilingual-MiniLM-L12-v2"}
    if kind == "linear":
        weights, nothing = random.normal(size=(384, 2)), np.zeros(0, int)
        tensors = {"columns": nothing, "idf": nothing, "ngram_weights": np.zeros((0, 2))}
        tensors |= {"embedding_weights": weights, "bias": np.zeros(2)}
        odds = embed([text]) @ weights[:, 1]
    else:
        tensors, member["rule"] = {"weights": random.normal(size=390)}, [0, 0.7, 0, 0]
        odds = np.hstack([self_focus([text]), embed([text])]) @ tensors["weights"]
    save_file(tensors, tmp_path / "linear.safetensors")
    manifest = {"format": 1, "keys": ["p", "q"], "multiple": True, "details": {}}
    manifest |= {"rule": {"threshold": 0.4, "never_empty": False}, "members": [member]}
    (tmp_path / "classifier.json").write_text(json.dumps(manifest))
    assert load_classifier(tmp_path).predict_proba([text])[:, 1] == pytest.approx(sigmoid(odds))


@given(arrays(np.float32, (6, 5), elements=st.floats(-1, 1, width=32)))
def test_an_adapter_rounds_each_change_by_half_a_step_at_most(tmp_path_factory, change):
    adapter = write_adapter({"layer": change}, tmp_path_factory.getbasetemp())
    error = np.abs(read_changes(adapter.path)["layer"] - change).max()
    assert error <= STEP * np.sqrt(np.mean(change**2)) / 2 + 1e-6


def test_every_fictional_example_has_labels_that_the_heads_know():
    given = {key for post in posts("fit") for sentence in post for key in sentence.labels}
    given |= {f"risk.{mark}" for one in statements(EXAMPLES_FOLDER) for mark in one.marks}
    assert given <= set(TASK.keys)
