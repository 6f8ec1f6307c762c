from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from annotator.domain.choices import Choice
from annotator.domain.labelling.drafts import draft_on
from annotator.domain.labelling.gold import gold_score

breaks = st.sets(st.integers(1, 9)).map(lambda cuts: [*map(list, pairwise([0, *sorted(cuts), 10]))])
keys = st.lists(st.sampled_from(["a", "b.one", "retired"]), unique=True).map(sorted)


@given(breaks, breaks, st.data())
def test_a_sentence_stays_decided_only_as_its_rater_saw_and_labelled_it(old, new, data):
    labels = [data.draw(keys) for _ in old]
    draft = {"labels": labels, "decided": [True] * len(old), "spans": old, "unsure": []}
    moved = draft_on(draft, new, {"a", "b", "b.one"})
    assert {key for own in moved["labels"] for key in own} == {key for own in labels for key in own}
    for span, own, is_decided in zip(new, moved["labels"], moved["decided"], strict=True):
        assert is_decided == (span in old and "retired" not in own)
        assert not is_decided or own == labels[old.index(span)]


def test_gold_from_an_older_guide_judges_only_the_distinctions_that_it_could_make():
    def score(key, gold):
        successors = {"a.split": "a", "b.merged": "b.one"}
        return gold_score({Choice(0, key)}, {Choice(0, gold)}, successors, ["a.new"])

    assert score("b.one", "b.merged") == score("a.new", "a.split") == score("a.old", "a.split") == 1
    assert (score("b.two", "b.merged"), score("b.one", "a.split")) == (0.5, 0)
