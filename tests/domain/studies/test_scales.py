import pytest

from annotator.domain.choices import Choice
from annotator.domain.errors import Refusal
from annotator.domain.studies.scales import differences
from annotator.domain.studies.schemes import check_choices, parse_scheme


def scheme(**scale):
    labels = [{"key": "belief", "scale": scale}, {"key": "belief.0", "name": "Not at all"}, "other"]
    return parse_scheme({"name": "rated", "labels": labels})


def rated(*keys):
    return {Choice(0, key) for key in keys}


def test_a_scale_becomes_its_points_with_the_digits_that_one_would_guess():
    tree = scheme(low="0", high="100")
    assert list(tree.points.values()) == list(range(0, 101, 10))
    assert (tree.name_of("belief.0", "en"), tree.shortcuts["belief.70"]) == ("Not at all", "a7")
    assert parse_scheme(tree.as_document()) == tree


@pytest.mark.parametrize(
    "scale",
    [
        {"low": 0},
        {"low": 0, "high": 0},
        {"low": 0, "high": 4, "step": 0},
        {"low": 0, "high": 4, "step": 3},
        {"low": 0, "high": 100, "step": 1},
        {"low": 0, "high": 4, "tolerance": 4},
        {"low": 1, "high": 4},
    ],
)
def test_an_unsound_scale_is_refused(scale):
    with pytest.raises(Refusal, match="scale"):
        scheme(**scale)


@pytest.mark.parametrize("keys", [["belief"], ["belief.1", "belief.2"]])
def test_a_rating_is_one_point(keys):
    with pytest.raises(Refusal, match="exactly one point"):
        check_choices(rated(*keys), scheme(low=0, high=4), unit_count=1)


def test_ratings_within_the_tolerance_agree():
    tree = scheme(low=0, high=4, tolerance=1)
    assert differences(tree, rated("belief.1"), rated("belief.2")) == []
    assert len(differences(tree, rated("belief.1"), rated("belief.2"), rated("belief.3"))) == 3
    assert differences(tree, rated("belief.1"), rated()) == sorted(rated("belief", "belief.1"))
