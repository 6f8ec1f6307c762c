from datetime import timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotator.domain.triage.misses import estimated_misses
from annotator.domain.triage.phrases import risk_phrases
from annotator.domain.triage.urgency import urgency
from tests.triage_posts import PLAN

SEVERITIES = st.floats(0, 1)
AGES = st.none() | st.timedeltas(timedelta(days=-400), timedelta(days=9000))
IN_ORDER = [
    ("plan", "now"),
    ("attempt", "now"),
    ("wish preparation", ""),
    ("thought", "now"),
    ("attempt", ""),
    ("wish time", ""),
    ("self_harm", ""),
    ("wish", ""),
    ("plan time", "past"),
    ("wish", "past"),
]


@pytest.mark.parametrize(
    ("text", "kinds"),
    [
        (PLAN, "plan means time"),
        ("遗书写好了。今晚就跳楼", "plan means time"),
        ("Voy a suicidarme mañana. Ya compré la soga.", "plan means time"),
        ("Quiero quitarme la vida esta noche.", "time"),
        ("This exam tomorrow will kill me. I take my pills today.", ""),
        ("遺書寫好了。今晚就跳樓", "plan means time"),
        ("跳楼价！农药今天半价", ""),
        ("Estamos con la soga al cuello.", ""),
        ("今天累死了，明天再说", ""),
    ],
)
def test_explicit_phrases(text, kinds):
    assert list(risk_phrases(text).reasons) == kinds.split()


@given(st.data())
def test_kind_and_recency_order_flags_whatever_a_models_score(data):
    urgencies = [
        urgency(signs.split(), recency, severity=data.draw(SEVERITIES), age=data.draw(AGES))
        for signs, recency in IN_ORDER
    ]
    assert urgencies == sorted(urgencies, reverse=True)


def test_the_newer_post_comes_first_and_a_raters_word_is_never_put_in_the_past():
    new, old = (urgency(["wish"], "", severity=0.5, age=timedelta(days)) for days in (0, 90))
    assert urgency(["attempt", "rater"], "past", severity=0, age=None) > new > old


def test_finding_no_miss_does_not_mean_that_there_is_none():
    # The exact interval of 0 in 100 ends at 1 - 0.025 ** (1 / 100) = 3.62%.
    assert estimated_misses(found=0, rated=100, population=10_100) == (0, 0, 362)
    assert estimated_misses(found=5, rated=100, population=10_100) == (505, 169, 1133)
    assert estimated_misses(found=3, rated=40, population=40) == (3, 3, 3)
