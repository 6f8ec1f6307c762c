import pytest

from annotator.actions.privacy.redacting import mask_words
from annotator.models import Flag, Item, Post
from annotator.pipelines.pathways import summarising
from tests.cast import work_off

POST = "My parents threatened to kick me out. I am worthless. I cried all night."
LABELS = {0: "a.social", 1: "b.labeling", 2: "c.emotional"}


@pytest.fixture
def item(study, ada, jia, jon):
    item = ada.adds_post(study, POST)
    for junior in (jia, jon):
        junior.submits(item, LABELS)
    work_off()
    return item


def states(item):
    return dict(item.summaries.values_list("part", "state"))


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
    reviews = sara.gets("pathway", study, item.pk).context["reviews"]
    assert [review.is_old for review in reviews.values()] == [False, True, True]
    assert "have changed" in changes(sara, item, "c", sign="").text

    work_off()
    assert states(item) == {"a": "signed", "b": "stale", "c": "draft"}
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


def test_an_imported_summary_stands_until_its_labels_change(study, ada, sara):
    units, summaries = [{"start": 0, "end": 8, "labels": ["c"]}], [{"part": "c", "text": "Tears."}]
    item = ada.adds_post(study, "I cried.", units=units, summaries=summaries)
    assert not sara.gets("pathway", study, item.pk).context["reviews"][0, "c"].is_old
    sara.decides(item, {0: "c.behavioral"}, reason="An act.")
    work_off()
    assert item.summaries.get().state == "stale"


def test_a_post_imported_as_final_gets_drafts(study, ada):
    item = ada.adds_post(study, "I cried.", labels=["c"])
    work_off()
    assert item.summaries.get().text == "I cried."


def test_after_an_edit_conflict_both_texts_show_and_neither_can_be_signed(study, ada, sara, item):
    revision = item.summaries.get(part="a").revision
    changes(ada, item, "a", edit="", text="My parents threatened to kick me out.")
    item.summaries.filter(part="a").update(statements=[])
    page = sara.posts("pathway", study, item.pk, part="a", revision=revision, edit="", text="Mine.")
    assert "Mine.</textarea>" in page.text
    assert [review.can_sign for review in page.context["reviews"].values()] == [False, True, True]


def test_a_name_or_address_typed_into_a_summary_is_masked_at_both_doors(study, sara, item):
    typed = "My sister Margaret Okafor wrote from okafor@example.org."
    assert "was masked" in changes(sara, item, "a", edit="", text=typed).text
    edit = {"post": item.pk, "part": "b", "based_on": 1, "text": typed}
    reply = sara.api().post(f"/api/v1/studies/{study.pk}/summaries", edit, "application/json")
    for text in (item.summaries.get(part="a").text, reply.json()["text"]):
        assert text.startswith("My sister █") and "kafor" not in text


def test_a_word_masked_while_a_draft_is_being_written_does_not_come_back(
    study, ada, sara, monkeypatch
):
    item = ada.adds_post(study, "The kestrel laughed at me.", labels=["a"])
    item.summaries.all().delete()
    Item.objects.filter(pk=item.pk).update(needs_summary=True)
    drafting = summarising.whole_drafts

    def overtaken(*arguments):
        monkeypatch.undo()
        drafts = drafting(*arguments)
        posts = Post.objects.filter(pk=item.post_id)
        mask_words(posts, "kestrel", project_id=study.project_id, actor=sara.user)
        return drafts

    monkeypatch.setattr(summarising, "whole_drafts", overtaken)
    work_off()
    assert item.summaries.get().text == "The ███████ laughed at me."


def test_reopening_voids_only_the_signatures_whose_labels_then_change(study, sara, item):
    for part in "abc":
        changes(sara, item, part, sign="")
    sara.posts("reopen", study, item.pk)
    work_off()
    sara.decides(item, LABELS | {2: "c.behavioral"}, reason="An act.")
    work_off()
    assert states(item) == {"a": "signed", "b": "signed", "c": "stale"}
    sara.decides(item, LABELS, reason="No, a feeling.")
    work_off()
    assert sara.gets("pathway", study, item.pk).context["is_signed"]


def test_a_signed_part_that_loses_its_last_sentence_leaves_the_list(study, sara, item):
    for part in "abc":
        changes(sara, item, part, sign="")
    sara.decides(item, LABELS | {2: ""}, reason="Not a consequence.")
    work_off()
    assert not sara.gets("pathways", study).context["page"]
    assert sara.gets("pathway", study, item.pk).context["is_signed"]
    assert item.summaries.get(state="retired").text == "I cried all night."


def test_an_edit_that_drops_a_flagged_sentence_needs_a_decision(study, sara, item):
    sara.posts("protect", study, item.pk, escalate="")
    Flag.objects.update(sentences=[item.spans[2]])
    changes(sara, item, "c", edit="", text="A bad night.")
    item.summaries.filter(part="c").update(statements=[])
    assert "flagged for risk" in sara.reads("pathway", study, item.pk)
    assert "leaves out" in changes(sara, item, "c", sign="").text
    changes(sara, item, "c", sign="", may_omit=0)
    assert states(item)["c"] == "signed"
    assert "I cried all night." in sara.reads("pathway_file", study, item.pk, "svg")
