import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotator.domain.errors import Refusal
from annotator.domain.studies.scheme_changes import Edit, scheme_changes, word_difference
from annotator.domain.studies.schemes import parse_scheme


def scheme(*labels):
    return parse_scheme({"name": "test", "labels": list(labels)})


def test_a_new_name_is_an_edit_that_touches_no_work():
    renamed = scheme({"key": "a", "name": {"en": "Event", "zh": "事件"}})
    (change,) = scheme_changes(scheme("a"), renamed, {})
    assert change.edits == (Edit("name", "en", "a", "Event"), Edit("name", "zh", "", "事件"))
    assert change.affected_key is None
    assert scheme_changes(renamed, renamed, {}) == []


def test_each_change_of_structure_names_the_work_that_it_touches():
    old = scheme("a", "a.life", "a.social", "a.money", "b")
    new = scheme("a", "a.life", "a.family", "a.friends", "c")
    successors = {"a.social": ["a.family", "a.friends"], "a.money": ["a.life"]}
    assert [(c.key, c.kind, c.affected_key) for c in scheme_changes(old, new, successors)] == [
        ("a.family", "added", "a"),
        ("a.friends", "added", "a"),
        ("c", "added", ""),
        ("a.social", "split", "a.social"),
        ("a.money", "merged", "a.money"),
        ("b", "retired", "b"),
    ]


def test_a_shortcut_that_moves_is_reported():
    moved, _ = scheme_changes(scheme("one", "two"), scheme("two"), {})
    assert moved.edits == (Edit("shortcut", "", "2", "1"),)


def test_a_successor_must_exist():
    with pytest.raises(Refusal, match="“c” takes over"):
        scheme_changes(scheme("a", "b"), scheme("a"), {"b": ["c"]})


def test_chinese_is_compared_by_character_and_english_by_word():
    assert word_difference("bad day 很累", "sad day 太累") == [
        ("removed", "bad "),
        ("added", "sad "),
        ("same", "day "),
        ("removed", "很"),
        ("added", "太"),
        ("same", "累"),
    ]


@settings(max_examples=100, derandomize=True)
@given(st.text("ab 累\n"), st.text("ab 累\n"))
def test_a_difference_holds_both_texts(before, after):
    runs = word_difference(before, after)
    assert "".join(text for kind, text in runs if kind != "added") == before
    assert "".join(text for kind, text in runs if kind != "removed") == after
