import pytest

from tests.cast import work_off

POST = "My parents threatened to kick me out. I am worthless. I cried all night."


@pytest.fixture
def item(study, ada, jia, jon):
    item = ada.adds_post(study, POST)
    for junior in (jia, jon):
        junior.submits(item, {0: "a.social", 1: "b.labeling", 2: "c.emotional"})
    work_off()
    return item


def changes(person, item, part, **fields):
    revision = item.summaries.get(part=part).revision
    return person.posts("pathway", item.study, item.pk, part=part, revision=revision, **fields)


def test_a_final_post_gets_a_quoted_summary_of_each_part_and_is_a_draft_until_all_are_signed(
    study, sara, item
):
    assert dict(item.summaries.values_list("part", "text")) == dict(
        zip("abc", item.sentences, strict=True)
    )
    for part in "abc":
        assert not sara.gets("pathway", study, item.pk).context["is_signed"]
        changes(sara, item, part, sign="")
    assert sara.gets("pathway", study, item.pk).context["is_signed"]


def test_an_invention_is_flagged_beside_its_evidence_and_needs_a_decision(study, sara, item):
    changes(sara, item, "a", edit="", text="My parents kicked me out.")
    assert "still being checked" in changes(sara, item, "a", sign="").text
    work_off(models=True)

    page = sara.reads("pathway", study, item.pk)
    assert "<mark>kicked</mark>" in page and "<mark>threatened to kick</mark>" in page
    assert "Confirm or correct" in changes(sara, item, "a", sign="").text
    changes(sara, item, "a", sign="", confirmed=0)
    assert item.summaries.get(part="a").signed_by == sara.user


def test_changed_labels_make_a_signed_summary_stale_at_once_and_keep_its_text(study, sara, item):
    for part in "ab":
        changes(sara, item, part, sign="")
    sara.decides(item, {0: "a.social", 1: "b.blaming", 2: "c.behavioral"}, reason="On reflection.")
    columns = sara.gets("pathway", study, item.pk).context["columns"]
    assert [column.get("is_old") for column in columns] == [False, True, True, None]
    assert "have changed" in changes(sara, item, "c", sign="").text

    work_off()
    assert dict(item.summaries.values_list("part", "state")) == {
        "a": "signed",
        "b": "stale",
        "c": "draft",
    }
    changes(sara, item, "b", redraft="")
    work_off()
    assert item.summaries.get(part="b").state == "draft"


def test_a_signature_covers_only_the_revision_that_was_read(study, ada, sara, item):
    revision = item.summaries.get(part="a").revision
    changes(ada, item, "a", edit="", text="Something else.")
    assert (
        "Read it again"
        in sara.posts("pathway", study, item.pk, part="a", revision=revision, sign="").text
    )


def test_a_pasted_text_gets_a_pathway_and_nothing_is_stored(jia, django_assert_max_num_queries):
    with django_assert_max_num_queries(5) as captured:
        response = jia.client.post(
            "/quick-pathway/", {"text": "I lost my job today. I am a worthless loser."}
        )
    assert not any(
        "annotator_" in query["sql"] and not query["sql"].startswith("SELECT") for query in captured
    )
    assert [column["quoted"] for column in response.context["columns"][:2]] == [
        "I lost my job today.",
        "I am a worthless loser.",
    ]


def test_an_imported_summary_stands_until_its_labels_change(study, ada, sara):
    units, summaries = [{"start": 0, "end": 8, "labels": ["c"]}], [{"part": "c", "text": "Tears."}]
    item = ada.adds_post(study, "I cried.", units=units, summaries=summaries)
    assert not sara.gets("pathway", study, item.pk).context["columns"][2]["is_old"]
    sara.decides(item, {0: "c.behavioral"}, reason="An act.")
    work_off()
    assert item.summaries.get().state == "stale"


def test_a_pathway_opens_before_it_has_any_summary_and_one_can_be_asked_for(study, ada, sara):
    item = ada.adds_post(study, "I cried.", labels=["c"])
    assert "New draft" in sara.reads("pathway", study, item.pk)
    sara.posts("pathway", study, item.pk, part="c", revision=0, redraft="")
    work_off()
    assert item.summaries.get().text == "I cried."
