import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotator.domain.errors import Refusal
from annotator.domain.studies.schemes import parse_scheme, read_scheme, scheme_from_labels

json_values = st.recursive(
    st.none() | st.booleans() | st.sampled_from(["a", "a.b", "", "post", "j", "好"]),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["key", "name", "en", "shortcut", "examples"]), inner)
    ),
    max_leaves=8,
)


def test_the_manuals_example_is_a_scheme():
    [example] = re.findall(
        r"```yaml\n(.*?)```", (Path(__file__).parents[3] / "docs/files.md").read_text(), re.DOTALL
    )
    tree = read_scheme(example.encode())
    assert (
        tree.key_for("THERAPY") == "support.professional"
        and tree.shortcuts["support.professional"] == "h1"
    )


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"name: x\nlabels: [a.b]", "List the parent"),
        (b"name: x\nlabels: [a, A]", "used twice"),
        (b"name: x\nlabels: [a\n", "line 3"),
    ],
)
def test_a_bad_scheme_names_its_cause(content, cause):
    with pytest.raises(Refusal, match=cause):
        read_scheme(content)


@given(st.lists(json_values, max_size=3))
def test_any_document_is_refused_or_survives_being_stored(labels):
    try:
        tree = parse_scheme({"name": "x", "labels": labels})
    except Refusal:
        return
    assert parse_scheme(tree.as_document()) == tree


@given(st.sets(st.text("aB 1.-/好", min_size=1).filter(str.strip), min_size=1, max_size=6))
def test_every_label_of_a_file_is_found_in_the_scheme_made_of_them(names):
    tree = scheme_from_labels(names, multiple=True)
    assert all(tree.key_for(name) for name in names)
