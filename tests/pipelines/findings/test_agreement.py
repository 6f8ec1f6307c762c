from annotator.actions.studies.projects import configure_study
from annotator.models import Prediction, Role
from tests.cast import Person, command


def figures():
    return command("agreement", "--project", "Study", "--json")


def test_raters_with_no_shared_items_have_no_agreement(ada, jia, jon):
    study = ada.opens_study(jia, jon, raters_per_item=1)
    first, second = ada.adds_posts(study, "One.", "Two.")
    jia.claims(study)
    jon.submits(second, {0: "a"})
    jia.submits(first, {0: "a"})
    assert {name: figures()[name] for name in ("alpha", "raw", "items")} == {
        "alpha": None,
        "raw": None,
        "items": 0,
    }
    assert "No shared items" in ada.reads("agreement", study)


def test_one_label_throughout_is_full_raw_agreement_and_undefined_kappa(study, ada, jia, jon, sara):
    item = ada.adds_post(study, "One thing. Another thing.")
    for junior in (jia, jon):
        junior.submits(item, {0: "a", 1: "a"})
    assert (figures()["raw"], figures()["fleiss"]) == (1, None)
    assert "every answer was the same" in sara.reads("agreement", study)


def test_only_first_answers_count_even_after_a_rater_has_left(study, ada, jia, jon, sara):
    first, second, third = ada.adds_posts(study, "I am an idiot.", "I cried.", "I left.")
    seat = jia.submits(first, {0: "b.labeling"})
    jon.submits(first, {0: "b.blaming"})
    jia.submits(second, {0: "a"})
    jon.submits(second, {0: "c"})
    before = figures()

    jia.sends("submit", study, seat["id"], **jia.answer(seat, {0: "b.blaming"}, revision=1))
    sara.decides(second, {0: "c"})
    Prediction.objects.create(
        item=third, source="starter", spans=third.spans, suggestions=[(0, "a")]
    )
    drafted = jia.claims(study)
    jia.sends("draft", study, drafted["id"], **jia.answer(drafted, {0: "a"}))
    jon.sends("skip", study, jon.claims(study)["id"], reason="other")
    ada.posts("team", study, member=jon.user.memberships.get().pk, state="removed")
    assert figures() == before
    assert (before["items"], before["raw"], before["parents"]["raw"]) == (2, 0, 0.5)
    assert "I am an idiot." in sara.reads(
        "confusion", study, first="b.blaming", second="b.labeling"
    )
    configure_study(study, actor=None, raters_per_item=5)
    report = sara.reads("methods_report", study)
    assert "2 final posts had 2 raters. 1 became final because their raters agreed." in report
    assert "1 were decided by a senior" in report and "imported" not in report.partition("<main")[2]


def test_a_rater_who_accepts_every_suggestion_stands_out(ada, jia, jon, sara):
    joy = Person("Joy", Role.JUNIOR)
    study = ada.opens_study(jia, jon, joy, sara, raters_per_item=3)
    items = ada.adds_posts(study, *(f"I cried {number} times." for number in range(14)))
    for number, item in enumerate(items):
        suggested = "b.labeling" if number % 2 else "c.emotional"
        Prediction.objects.create(
            item=item, source="starter", spans=item.spans, suggestions=[(0, suggested)]
        )
    for item in items:
        jia.submits(item, {0: "c.emotional"})
        joy.submits(item, {0: joy.claims(study)["suggestions"][0][0]})
    configure_study(study, actor=None, holdback_share=1)
    for item in items:
        assert jon.claims(study)["suggestions"] is None
        jon.submits(item, {0: "c.emotional"})
        sara.decides(item, {0: "c.emotional"})

    context = sara.gets("anchoring", study).context
    assert {rater.name: row["stands_out"] for rater, row in context["raters"]} == {
        "Jia": False,
        "Joy": True,
    }
    rates = [
        row["figures"]["wrong_accepted"]["value"]
        for row in context["figures"]["anchoring"]["conditions"]
    ]
    assert rates == [0.5, 0]


def test_imported_answers_are_not_called_blind(study, ada):
    rows = [
        {"id": text, "text": text, "annotator": rater, "labels": [label]}
        for text, label in (("I cried.", "c"), ("I left.", "a"))
        for rater in ("one", "two")
    ]
    ada.adds_posts(study, *rows)
    report = ada.reads("methods_report", study)
    assert "4 answers by 2 raters were imported" in report and "without seeing" not in report
    assert (figures()["imported"]["items"], figures()["without_suggestions"]["items"]) == (2, 0)
