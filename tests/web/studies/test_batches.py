from collections import Counter

import pytest

from annotator.domain.errors import Refusal
from annotator.domain.findings.samples import sample_weights
from annotator.models import Item
from annotator.queries.findings.corpus import read_corpus
from annotator.queries.studies.batches import random_sample
from tests.cast import final_labels


@pytest.fixture
def items(study, ada):
    rows = [
        {"text": f"It rained for {n} days.", "site": "rare" if n < 10 else "usual"}
        for n in range(50)
    ]
    return ada.adds_posts(study, *rows)


def draws(sara, study, *raters, **fields):
    usual = {"name": "First", "method": "random", "size": 20, "double_share": 20}
    return sara.posts("batches", study, raters=[one.user.pk for one in raters], **usual | fields)


def test_a_share_is_rated_twice_and_the_rest_once(study, jia, jon, sara, items):
    assert "Behind schedule" in draws(sara, study, jia, jon, due_on="2020-01-01").text
    seats = study.assignments.filter(status="reserved")
    assert Counter(seats.values_list("rater", flat=True)) == {jia.user.pk: 12, jon.user.pk: 12}
    with pytest.raises(Refusal, match="20 posts that are not final"):
        random_sample(study)

    for junior in (jia, jon):
        for _ in range(12):
            junior.submits(Item.objects.get(pk=junior.claims(study)["item"]), {0: "a.life"})
    assert {item.pk for item in items if final_labels(item)} == random_sample(study).items
    assert "20 of 20 posts are final" in sara.reads("batches", study)
    report = sara.reads("methods_report", study)
    assert "16 final posts had one rater. 4 final posts had 2 raters." in report
    assert (
        "Without suggestions" in report
        and "20 of the labelled posts were drawn at random" in report
    )
    done = {
        row.member.user.name: (row.answers, row.hours)
        for row in sara.gets("workload", study).context["rows"]
    }
    assert done["Jia"] == (12, pytest.approx(60 / 3600))


def test_a_stratified_sample_is_weighed_back_and_stands_for_no_later_post(
    study, ada, jia, sara, items
):
    ada.posts("variables", study, columns=["site"])
    draws(sara, study, jia, method="stratified", stratum="site", size=26, double_share=0)
    for _ in range(26):
        jia.submits(Item.objects.get(pk=jia.claims(study)["item"]), {})

    def weights():
        return sample_weights(
            random_sample(study), read_corpus(study, ["site"], is_final_only=False)
        )

    assert Counter(weights()) == {1: 10, 2.5: 16, 0: 24}
    ada.adds_post(study, "A later post.")
    with pytest.raises(Refusal, match="Nothing in the sample stands for 1 posts"):
        weights()


def test_a_search_is_no_sample_and_a_dissolved_batch_returns_to_the_queue(
    study, jia, jon, sara, items
):
    assert "at least two" in draws(sara, study, jia).text
    draws(sara, study, jia, jon, method="search", text="49", double_share=100)
    assert list(study.batches.get().items.all()) == [items[49]]
    with pytest.raises(Refusal, match="No random sample"):
        random_sample(study)

    sara.posts("batches", study, dissolve=study.batches.get().pk)
    assert list(items[49].assignments.values_list("status", "rater", "seat_count")) == [
        ("waiting", None, 0)
    ]


def test_raters_get_only_languages_that_they_read(study, ada, jia, jon, sara):
    chinese, english = ada.adds_posts(study, "今天下雨了，我很难过。", "It rained and I was sad.")
    read = sara.gets("workload", study).context["form"].initial
    sara.posts("workload", study, **read | {f"reads_{jia.user.memberships.get().pk}": ["en"]})
    draws(sara, study, jia, jon, double_share=100)
    assert [seat.rater for seat in chinese.assignments.all()] == [jon.user]
    assert english.assignments.count() == 2
