from hypothesis import given
from hypothesis import strategies as st

from annotator.domain.choices import lineage
from annotator.domain.studies.shortcuts import assign_shortcuts

KEYS = st.lists(st.sampled_from([*"ab1", *(f"k{n}" for n in range(12))]), min_size=1, max_size=3)


@given(st.lists(KEYS.map(".".join), max_size=60))
def test_no_key_press_can_mean_two_labels(keys):
    shortcuts = assign_shortcuts({above: "" for key in keys for above in lineage(key)})
    for here in shortcuts:
        reachable = [key for key in shortcuts if key.rpartition(".")[0] in ["", *lineage(here)]]
        assert len({shortcuts[key][-1] for key in reachable}) == len(reachable)


def test_a_published_clash_still_opens_and_the_subtype_gives_way():
    assert assign_shortcuts({"a": "a", "b": "b", "b.new": "a"})["b.new"] == "b1"
