import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotator.domain.choices import Choice
from annotator.domain.errors import Refusal
from annotator.domain.pathways.chains import (
    carried_chains,
    chains_differ,
    chains_over,
    checked_chains,
)

UNITS = st.sets(st.integers(0, 7))
CHAINS = st.lists(st.lists(st.integers(0, 7)), max_size=4)


@given(CHAINS, UNITS)
def test_written_chains_hold_the_labelled_sentences_and_stay_as_they_are(chains, units):
    written = chains_over(chains, units)
    assert set().union(*written) == units
    assert chains_over(reversed(written), units) == written
    assert not chains_differ(written, written[::-1])


def test_a_sentence_in_no_chain_goes_with_the_one_before_it():
    assert chains_over([[3], [1]], range(5)) == [[0, 1, 2], [3, 4]]


def test_raters_differ_only_over_sentences_that_both_labelled():
    assert chains_differ([[0, 1], [2, 3]], [[0, 1, 2, 3]])
    assert chains_differ([[0, 1], [0, 2]], [[0, 1], [2]])
    assert not chains_differ([[0, 1], [2]], [[0, 1]])


def test_an_answer_with_no_chains_recorded_confirms_no_split():
    assert not chains_differ(None, [[0, 1]]) and not chains_differ(None, None)
    assert chains_differ(None, [[0], [1]])


def test_both_halves_of_a_split_sentence_stay_in_its_chain():
    old, new = [[0, 10], [10, 20]], [[0, 5], [5, 10], [10, 20]]
    assert carried_chains([[0], [1]], old, new) == [[0, 1], [2]]


@pytest.mark.parametrize("chains", [[[2]], [[-1]], [[0]] * 10])
def test_impossible_chains_are_refused(chains):
    with pytest.raises(Refusal):
        checked_chains(chains, {Choice(0, "a")}, 2)
