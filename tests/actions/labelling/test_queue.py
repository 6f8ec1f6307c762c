import uuid
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from threading import Barrier

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from annotator.actions.labelling.answering import Answer, submit_annotation
from annotator.actions.labelling.queue import claim_next
from annotator.models import Assignment, Post, Prediction, Role
from tests.cast import Person, final_labels


def at_once(people, act):
    start = Barrier(len(people))

    def run(person):
        start.wait()
        try:
            return act(person.user)
        finally:
            connection.close()

    with ThreadPoolExecutor(len(people)) as pool:
        return list(pool.map(run, people))


def juniors(count):
    return [Person(f"J{number}", Role.JUNIOR) for number in range(count)]


@pytest.mark.django_db(transaction=True)
def test_five_people_claiming_one_post_leave_it_with_exactly_two(ada):
    study = ada.opens_study(*(team := juniors(5)))
    ada.adds_post(study, "I cannot sleep.")
    seats = list(filter(None, at_once(team, lambda user: claim_next(study, actor=user))))
    assert len({seat.rater_id for seat in seats}) == len(seats) == 2


@pytest.mark.django_db(transaction=True)
def test_twenty_raters_at_once_never_overfill_an_item(ada):
    study = ada.opens_study(*(team := juniors(20)))
    items = ada.adds_posts(study, *(f"This is post {number}." for number in range(40)))

    def label_all(user):
        while seat := claim_next(study, actor=user):
            submit_annotation(study, seat.pk, Answer({(0, "a")}), based_on=0, actor=user)

    at_once(team, label_all)
    seats = list(Assignment.objects.values_list("item", "rater", "status"))
    assert Counter(item for item, _, _ in set(seats)) == {item.pk: 2 for item in items}
    assert len(seats) == 80 and {status for _, _, status in seats} == {"submitted"}
    assert study.items.filter(state="final").count() == 40


def test_submit_and_next_runs_a_fixed_number_of_queries(study, ada, jia):
    def queries():
        seat = jia.claims(study)
        body = jia.answer(seat, dict.fromkeys(range(len(seat["spans"])), "a.life b.labeling"))
        with CaptureQueriesContext(connection) as captured:
            assert "seat" in jia.sends("submit", study, seat["id"], **body).json()
        return len([query for query in captured if "SAVEPOINT" not in query["sql"]])

    ada.adds_posts(study, "One sentence.", "Another sentence here. " * 30)
    few = queries()
    ada.adds_posts(study, *(f"Post {number}. It goes on." for number in range(300)))
    assert few == queries() == queries() <= 24


def test_a_finished_post_goes_to_the_partner_first_and_never_back(study, ada, jia, jon):
    first, second = ada.adds_posts(study, "I cannot sleep.", "I cannot eat.")
    jia.submits(first, {0: "a.symptom"})
    assert jia.claims(study)["item"] == second.pk
    jon.submits(first, {0: "a.symptom"})
    assert final_labels(first) == {0: "a.symptom"}


def test_an_abandoned_claim_is_held_until_it_expires(ada, jia, jon):
    study = ada.opens_study(jia, jon, raters_per_item=1)
    item = ada.adds_post(study, "I cannot sleep.")
    seat = jia.claims(study)
    jia.sends("draft", study, seat["id"], **jia.answer(seat, {0: "a"}))
    assert "held by others" in jon.reads("workbench", study)

    Assignment.objects.update(lease_until=timezone.now() - timedelta(seconds=1))
    taken = jon.claims(study)
    assert (taken["item"], taken["draft"]) == (item.pk, None)


def test_a_peers_labels_are_in_no_response(study, ada, jia, jon, sara):
    item = ada.adds_post(study, "I am an idiot.")
    jia.submits(item, {0: "b.labeling"}, note="jias-private-note")
    seat = jon.claims(study)
    assert "b.labeling" not in str(seat)
    assert jon.gets("post", study, item.pk).status_code == 404
    for person in (jon, sara, ada):
        listed = person.api().get(f"/api/v1/studies/{study.pk}/annotations").json()
        assert listed["results"] == []
        assert "jias-private-note" not in person.gets("post", study, item.pk).text

    jon.submits(item, {0: "a"})
    assert [
        one["labels"]
        for one in jon.api().get(f"/api/v1/studies/{study.pk}/annotations").json()["results"]
    ] == [[["a"]]]
    assert "Labeling" not in jon.reads("feedback", study, seat["id"])


def test_a_skip_fills_no_slot_and_repeated_skips_go_to_a_senior(study, ada, jia, jon, sara):
    item = ada.adds_post(study, "Buy cheap watches.")
    jia.sends("skip", study, jia.claims(study)["id"], reason="not_a_post")
    assert jia.claims(study) is None
    assert sara.disputes(study) == []

    jon.sends("skip", study, jon.claims(study)["id"], reason="not_a_post")
    assert sara.disputes(study, dispute="skipped") == [item]
    assert not item.annotations.exists()


def test_test_items_come_without_suggestions_and_say_why(study, ada, jia):
    item = ada.adds_post(study, "I am an idiot.", split="test")
    Prediction.objects.create(
        item=item, source="starter", spans=item.spans, suggestions=[(0, "b.labeling")]
    )
    seat = jia.claims(study)
    assert (seat["suggestions"], seat["why_no_suggestions"]) == (None, "test")


def test_seniors_can_prioritise_and_assign_what_they_find(study, ada, jia, jon, sara):
    _, second, third = ada.adds_posts(study, "First post.", "今天好累。", "Third POST.")
    sara.posts("posts", study, text="好累", bulk="prioritise")
    sara.posts("posts", study, text="third post", bulk="assign", assignee=jon.user.pk)
    assert jon.claims(study)["item"] == third.pk
    jia.submits(third, {})
    assert jia.claims(study)["item"] == second.pk


def test_a_removed_rater_frees_their_seat_and_keeps_their_work(study, ada, jia, jon):
    first, second = ada.adds_posts(study, "I cannot sleep.", "I cannot eat.")
    jia.submits(first, {0: "a"})
    ada.posts("team", study, member=jia.user.memberships.get().pk, state="removed")
    assert jia.gets("workbench", study).status_code == 404
    assert not second.assignments.filter(rater=jia.user).exists()
    assert first.annotations.get().author == jia.user


@pytest.mark.parametrize("skips_first", [True, False])
@pytest.mark.parametrize(("way", "tag"), [("skip", "skipped"), ("decline", "unfilled")])
def test_a_post_that_one_submits_and_the_other_passes_reaches_review(
    study, ada, jia, jon, sara, skips_first, way, tag
):
    item = ada.adds_post(study, "I cannot sleep.")
    steps = [
        lambda: jia.submits(item, {0: "a"}),
        lambda: jon.sends(way, study, jon.claims(study)["id"], reason="other"),
    ]
    for step in steps[::-1] if skips_first else steps:
        assert sara.disputes(study) == []
        step()
    assert sara.disputes(study, dispute=tag) == [item]


def test_a_post_that_only_lacks_a_rater_waits_until_a_senior_says(ada, jia, sara):
    study = ada.opens_study(jia, sara)
    item = ada.adds_post(study, "I cannot sleep.")
    jia.submits(item, {0: "a"})
    page = sara.gets("review_queue", study).context
    assert (list(page["page"]), page["stranded"]) == ([], 1)
    sara.posts("stop_waiting", study)
    assert sara.disputes(study, dispute="unfilled") == [item]


def test_a_senior_who_opens_the_workbench_can_still_open_that_post(study, ada, sara):
    item = ada.adds_post(study, "I cannot sleep.")
    assert sara.claims(study)["item"] == item.pk
    assert "I cannot sleep." in sara.reads("post", study, item.pk)


def test_skipping_submitted_work_says_what_is_true(study, ada, jia):
    seat = jia.submits(ada.adds_post(study, "I cannot sleep."), {0: "a"})
    assert (
        "have submitted" in jia.sends("skip", study, seat["id"], reason="other").json()["message"]
    )


def test_a_rater_works_down_one_conversation(study, ada, jia):
    turns = ada.adds_posts(study, "Do you sleep?", "No.", "Never?")
    conversation = uuid.uuid4()
    for number, item in enumerate(turns, 1):
        Post.objects.filter(pk=item.post_id).update(conversation=conversation, turn=number)
    jia.claims(study)
    Assignment.objects.filter(item=turns[2]).update(priority=5)
    jia.submits(turns[0], {})
    assert jia.claims(study)["item"] == turns[1].pk


def test_a_rater_gets_only_languages_that_they_read(study, ada, jia, jon, sara):
    chinese, english = ada.adds_posts(study, "今天好累。", "I cannot sleep.")
    assert jon.claims(study)["item"] == chinese.pk
    jon.user.memberships.get().unread_languages.create(language="zh")
    jon.submits(english, {0: "a"})
    assert jon.claims(study) is None
