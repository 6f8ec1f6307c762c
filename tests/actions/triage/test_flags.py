import pytest

from annotator.actions.triage.flags import apply_assessments, escalate
from annotator.domain.triage.assessment import Assessment
from annotator.models import Event, Flag, Post, Role
from annotator.web.triage.screen import DrawForm
from tests.cast import Person, url
from tests.triage_posts import CALM, DESPAIR, PLAN, WISH

HIGH = {"close": "", "rating": "high", "outcome": "referred", "note": "Called the duty team."}
NONE = {"close": "", "rating": "none", "outcome": "no_action"}


@pytest.fixture
def sam(study):
    person = Person("Sam", Role.SENIOR)
    study.project.memberships.create(user=person.user, role=person.role)
    return person


def steps(post):
    return [
        (entry.step, entry.actor and entry.actor.name, entry.rating)
        for entry in Flag.objects.get(pk=post.pk).history.all()
    ]


def test_the_queue_is_most_urgent_first_by_author_with_its_lines_and_kinds(study, ada, sara):
    ada.adds_posts(
        study,
        {"text": WISH, "author": "a"},
        CALM,
        {"text": PLAN, "author": "b"},
        {"text": DESPAIR, "author": "b"},
    )
    page = sara.gets("triage", study)
    assert [[flag.post.text for flag in group.flags] for group in page.context["groups"]] == [
        [PLAN, DESPAIR],
        [WISH],
    ]
    assert "kill myself tonight" in page.text and "Work was fine" not in page.text
    assert "Wish to be dead" in page.text and ">Plan<" in page.text


def test_none_of_an_authors_flags_is_hidden_and_each_leads_to_their_timeline(study, ada, sara):
    texts = [f"{PLAN} Day {n}." for n in range(55)]
    ada.adds_posts(study, *({"text": text, "author": "a"} for text in [CALM, *texts]))
    pages = [sara.gets("triage", study, after=after).context["groups"] for after in (0, 50)]
    assert sorted(flag.post.text for [group] in pages for flag in group.flags) == sorted(texts)

    author = Flag.objects.first().pk
    link = url("flagged_author", study, author)
    assert link in sara.reads("flag", study, author)
    assert CALM in sara.reads("flagged_author", study, author)
    assert (
        sara.gets("flagged_author", study, author, flags="").context["page"].paginator.count == 55
    )


def test_a_colleagues_flag_is_taken_over_in_the_open_and_no_note_is_lost(study, ada, sara, sam):
    post = ada.adds_post(study, PLAN).post
    sara.posts("flag", study, post.pk, acknowledge="open")
    assert "Another senior" in sam.posts("flag", study, post.pk, acknowledge="open").text
    assert "Another senior" in sam.posts("flag", study, post.pk, **NONE).text
    path = f"/api/v1/studies/{study.pk}/flags/{post.pk}"
    assert sam.api().post(f"{path}/outcome", NONE, "application/json").status_code == 409

    assert sam.api().post(f"{path}/takeover").status_code == 204
    sam.posts("flag", study, post.pk, **NONE)
    page = sara.posts("flag", study, post.pk, **HIGH).text
    assert "Reopen it" in page and HIGH["note"] in page
    page = sara.posts("flag", study, post.pk, acknowledge="closed", note=HIGH["note"]).text
    assert HIGH["note"] in page and "Record the outcome" in page
    for _ in range(2):
        assert "is recorded" in sara.posts("flag", study, post.pk, **HIGH).text
    assert steps(post) == [
        ("raised", None, ""),
        ("acknowledged", "Sara", ""),
        ("taken_over", "Sam", ""),
        ("closed", "Sam", "none"),
        ("reopened", "Sara", ""),
        ("closed", "Sara", "high"),
    ]


def test_a_reopened_flag_shows_and_keeps_its_earlier_outcomes(study, ada, jia, sara):
    post = ada.adds_post(study, CALM).post
    escalate(post, actor=jia.user)
    assert "write down" in sara.posts("flag", study, post.pk, **HIGH | {"note": ""}).text
    sara.posts("flag", study, post.pk, **HIGH)
    escalate(post, actor=jia.user)
    assert "Earlier: High risk" in " ".join(sara.reads("triage", study).split())
    assert HIGH["note"] in sara.reads("flag", study, post.pk)

    sara.posts("flag", study, post.pk, **NONE)
    assert HIGH["note"] in sara.reads("flag", study, post.pk)
    [flag] = sara.api().get(f"/api/v1/studies/{study.pk}/flags?state=closed").json()["results"]
    assert [entry["rating"] for entry in flag["history"]] == ["", "high", "", "none"]
    assert not Post.objects.get().is_flagged


def test_an_escalation_makes_a_taken_flag_wait_again_but_a_resend_does_not(study, ada, jia, sara):
    post = ada.adds_post(study, DESPAIR).post
    sara.posts("flag", study, post.pk, acknowledge="open")
    seen = sara.gets("flag", study, post.pk).context["history"][-1].pk
    escalate(post, sentence=[0, 14], key="one", actor=jia.user)
    flag = Flag.objects.get()
    assert (flag.state, flag.needs_notice, flag.lines[0]) == ("open", True, "I cannot go on")
    assert "has changed" in sara.posts("flag", study, post.pk, version=seen, **NONE).text

    sara.posts("flag", study, post.pk, acknowledge="open")
    escalate(post, sentence=[0, 14], key="one", actor=jia.user)
    assert Flag.objects.get().state == "acknowledged"
    escalate(post, sentence=[5, 999], key="two\0", actor=jia.user)
    assert Flag.objects.get().state == "open" and Flag.objects.get().sentences == flag.sentences
    assert Event.objects.filter(verb="post.escalated").count() == 2


def test_an_outcome_is_kept_though_a_new_screen_withdrew_the_flag_meanwhile(study, ada, sara):
    post = ada.adds_post(study, WISH).post
    seen = sara.gets("flag", study, post.pk).context["history"][-1].pk
    apply_assessments({post.pk: Assessment(0.0)})
    assert not Flag.objects.exists()
    sara.posts("flag", study, post.pk, version=seen, **HIGH)
    assert Flag.objects.get().history.last().note == HIGH["note"]


def test_a_sample_of_unflagged_posts_estimates_the_misses_and_flags_what_it_finds(
    study, ada, sara, sam, monkeypatch
):
    monkeypatch.setattr(DrawForm.base_fields["size"], "choices", [(4, 4)])
    assert "no screened, unflagged post" in sara.posts("risk_screen", study, draw="", size=4).text
    ada.adds_posts(study, PLAN, *(f"{CALM}第{n}天。" for n in range(12)))
    for person in (sara, sam):
        missed = person.posts("risk_screen", study, draw="", size=4).context["post"]
    assert study.project.samples.get().population == 12

    sam.posts("risk_sample", study, post=missed.pk, rating="none")
    assert (
        "Found in a sample" in sara.posts("risk_sample", study, post=missed.pk, rating="low").text
    )
    assert "Another senior" in sam.posts("risk_sample", study, post=missed.pk, rating="none").text
    for _ in range(3):
        post = sara.gets("risk_sample", study).context["post"]
        page = sara.posts("risk_sample", study, post=post.pk, rating="none")
    assert "about 3 of 12 unflagged posts (95% interval: 1 to 7)" in page.text
    assert set(Flag.objects.values_list("post__text", flat=True)) == {PLAN, missed.text}
