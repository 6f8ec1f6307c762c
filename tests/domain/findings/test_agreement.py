from collections import defaultdict
from itertools import combinations, permutations

import krippendorff
import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from nltk.metrics import AnnotationTask, masi_distance
from sklearn.metrics import cohen_kappa_score, f1_score

from annotator.domain.choices import Choice, keys_by_unit, with_ancestors
from annotator.domain.findings.agreement import agreement, pair_agreements
from annotator.domain.findings.bootstrap import rate
from annotator.domain.findings.confusion import confusions
from annotator.domain.findings.ratings import Answer, Ratings

KEYS = ["a", "a.x", "a.y", "b", "b.z"]
SCOPES = {"all": None, "parents": {"a", "b"}, "a.x": {"a.x"}}
quick = settings(max_examples=60, derandomize=True, deadline=None)


@st.composite
def ragged_answers(draw):
    answers = []
    for item in range(draw(st.integers(1, 7))):
        units = draw(st.integers(1, 3))
        choices = st.sets(st.builds(Choice, st.integers(0, units - 1), st.sampled_from(KEYS)))
        raters = draw(st.sets(st.integers(0, 3), min_size=1))
        answers += [Answer(item, rater, units, draw(choices)) for rater in raters]
    return draw(st.permutations(answers))


def shared_units(answers, scope):
    """Return {rater: label set} for each unit that at least two people rated."""
    table = defaultdict(dict)
    for item, rater, unit_count, choices, _ in answers:
        for unit, keys in enumerate(keys_by_unit(with_ancestors(choices), unit_count)):
            table[item, unit][rater] = frozenset(keys) & frozenset(SCOPES[scope] or KEYS)
    return [unit for unit in table.values() if len(unit) > 1]


def measured(answers, scope="all"):
    return agreement(Ratings.of(answers).pairs(), SCOPES)[scope]


def single(*rows):
    """Each row is an item, with a letter for each rater's label."""
    return [
        Answer(item, rater, 1, [(0, key)])
        for item, row in enumerate(rows)
        for rater, key in enumerate(row)
    ]


@quick
@given(ragged_answers(), st.sampled_from(list(SCOPES)))
def test_alpha_matches_krippendorff_and_nltk(answers, scope):
    units = shared_units(answers, scope)
    sets = list({labels for unit in units for labels in unit.values()})
    assume(len(sets) > 1)
    ours = measured(answers, scope)

    counts = np.array([[list(unit.values()).count(labels) for labels in sets] for unit in units])
    nominal = krippendorff.alpha(value_counts=counts, level_of_measurement="nominal")
    assert ours.alpha_nominal.value == pytest.approx(nominal, abs=1e-9)

    task = AnnotationTask(
        [(rater, n, labels) for n, unit in enumerate(units) for rater, labels in unit.items()],
        distance=lambda first, second: masi_distance(first, second) if first or second else 0,
    )
    assert ours.alpha_masi.value == pytest.approx(task.alpha(), abs=1e-9)
    assert ours.units == len(units)


@quick
@given(ragged_answers(), st.sampled_from(list(SCOPES)))
def test_cohen_matches_scikit_learn(answers, scope):
    units = shared_units(answers, scope)
    found = {pair[:2]: pair for pair in pair_agreements(Ratings.of(answers).pairs(), SCOPES)}
    assert set(found) == {pair for unit in units for pair in combinations(sorted(unit), 2)}
    for raters, pair in found.items():
        both = [unit for unit in units if set(raters) <= set(unit)]
        first, second = ([str(sorted(unit[rater])) for unit in both] for rater in raters)
        if len({*first, *second}) == 1:
            assert pair.cohen[scope].why_undefined == "no_variation"
        else:
            assert pair.cohen[scope].value == pytest.approx(cohen_kappa_score(first, second))


@quick
@given(st.lists(st.text("abc", min_size=3, max_size=3), min_size=1, max_size=12))
def test_fleiss_and_raw_match_nltk_when_nobody_is_missing(rows):
    assume(len(set("".join(rows))) > 1)
    task = AnnotationTask([(r, n, key) for n, row in enumerate(rows) for r, key in enumerate(row)])
    ours = measured(single(*rows))
    assert ours.fleiss.value == pytest.approx(task.pi(), abs=1e-9)
    assert ours.raw.value == pytest.approx(task.avg_Ao(), abs=1e-9)


@quick
@given(ragged_answers())
def test_fleiss_and_positive_agreement_follow_their_definitions_with_gaps(answers):
    units = [[bool(labels) for labels in unit.values()] for unit in shared_units(answers, "a.x")]
    assume(len({value for unit in units for value in unit}) == 2)
    raw = np.mean([np.mean([a == b for a, b in combinations(unit, 2)]) for unit in units])
    share = np.mean([np.mean(unit) for unit in units])
    chance = share**2 + (1 - share) ** 2
    ours = measured(answers, "a.x")
    assert ours.fleiss.value == pytest.approx((raw - chance) / (1 - chance), abs=1e-9)

    first, second, weight = zip(
        *[(*pair, 1 / (len(unit) - 1)) for unit in units for pair in permutations(unit, 2)],
        strict=True,
    )
    assert ours.positive.value == pytest.approx(f1_score(first, second, sample_weight=weight))


@pytest.mark.parametrize(
    "answers", [[], [Answer(1, 1, 1, [(0, "a")]), Answer(2, 2, 1, [(0, "a")])]]
)
def test_raters_who_share_no_item_have_no_figure(answers):
    ours = measured(answers)
    assert (ours.items, ours.raw.value, ours.raw.why_undefined) == (0, None, "no_shared_items")
    assert confusions(Ratings.of(answers).pairs()) == []
    assert list(pair_agreements(Ratings.of(answers).pairs(), SCOPES)) == []


def test_one_label_everywhere_is_full_raw_agreement_and_no_kappa():
    ours = measured(single(*["aaa"] * 7))
    assert ours.raw[:3] == (1, 1, 1)
    for undefined in (ours.fleiss, ours.alpha_nominal, ours.alpha_masi):
        assert undefined == (None, None, None, "no_variation")
    assert measured(single("aa"), "a.x").positive.why_undefined == "never_used"


def test_repeating_a_sentence_within_its_post_does_not_narrow_the_interval():
    once = single(*["aa", "bb", "ab", "bb"] * 25)
    repeated = [
        Answer(item, rater, 10, [(unit, choices[0][1]) for unit in range(10)])
        for item, rater, _, choices, _ in once
    ]
    raw = measured(once).raw
    assert measured(repeated).raw[:3] == pytest.approx(raw[:3])
    assert (raw.high - raw.low) / 2 == pytest.approx(1.96 * (0.75 * 0.25 / 100) ** 0.5, rel=0.15)


def test_answers_can_be_left_out():
    ratings = Ratings.of(single("aab", "bba"))
    assert agreement(ratings.pairs(ratings.rater < 2), SCOPES)["all"].raw.value == 1


def test_a_rate_has_an_interval_or_a_reason():
    items = np.arange(50)
    found = rate(items, items % 2, np.ones(50), "none")
    assert found.low < found.value == 0.5 < found.high
    assert rate(items[:0], items[:0], items[:0], "none").why_undefined == "none"


def test_confusions_count_each_sentence_once_and_point_at_it():
    answers = [
        Answer(7, 1, 2, [(0, "a.x"), (0, "b"), (1, "b.z")]),
        Answer(7, 2, 2, [(0, "a.y"), (0, "b")]),
        Answer(7, 3, 2, [(0, "a.y"), (0, "b")]),
        Answer(9, 1, 1, [(0, "a.y")]),
        Answer(9, 2, 1, [(0, "a.x")]),
    ]
    assert confusions(Ratings.of(answers).pairs()) == [
        ("a.x", "a.y", 2, [(9, 0), (7, 0)]),
        ("", "b.z", 1, [(7, 1)]),
    ]


def test_a_sentence_that_one_rater_never_saw_is_not_counted():
    both = [(0, "a"), (1, "a")]
    pairs = Ratings.of([Answer(1, 1, 2, both, unseen={1}), Answer(1, 2, 2, both)]).pairs()
    assert pairs.unit.tolist() == [0]
