import json

import pytest
from django.utils.html import escape

from annotator.queries.findings.progress import label_counts
from annotator.queries.studies.schemes import draft_of
from annotator.web.staleness import saved_values
from tests.cast import command, final_labels, read_lines


@pytest.fixture
def item(study, ada, jia, jon):
    item = ada.adds_post(study, "We argued again. I am an idiot.")
    for junior in (jia, jon):
        junior.submits(item, {0: "a.social", 1: "b.labeling"})
    return item


def publishes(sara, study):
    page = sara.posts("guide_draft", study, note="Please reread.")
    study.refresh_from_db()
    return page


def exported(tmp_path):
    command(
        "export_dataset", "--project", "Study", "--format", "jsonl", "--output", tmp_path / "out"
    )
    return read_lines(tmp_path / "out")[0]


def test_a_rename_keeps_the_key_annotations_and_counts(study, ada, jia, sara, item):
    counts = label_counts(study)
    sara.posts("guide_label", study, "b.labeling", save="", name_en="Name-calling")
    assert "Name-calling" not in jia.reads("guide", study)

    assert "<ins>" in publishes(sara, study).text
    assert "Name-calling" in jia.reads("guide", study)
    assert label_counts(study) == counts and final_labels(item)[1] == "b.labeling"
    ada.adds_post(study, "Another post.")
    assert "The guide has changed" in jia.reads("workbench", study)


def test_a_split_lists_older_work_and_can_queue_it_again(study, jia, jon, sara, item, tmp_path):
    for key in ("family", "friends"):
        sara.posts("new_label", study, save="", parent="a", key=key, name_en=key)
    sara.posts("guide_label", study, "a.social", retire="", successors=["a.family", "a.friends"])
    publishes(sara, study)

    assert item.annotations.first().scheme.version == 1
    row = exported(tmp_path)
    assert (row["units"][0]["labels"], row["unknown"]) == (["a"], ["a.family", "a.friends"])
    assert list(sara.gets("affected", study, 2, "a.social").context["page"]) == [item]

    sara.posts("affected", study, 2, "a.social")
    item.refresh_from_db()
    for junior in (jia, jon):
        junior.submits(item, {0: "a.family"})
    assert final_labels(item) == {0: "a.family"}


def test_a_merged_label_reads_as_its_successor(study, sara, item, tmp_path):
    sara.posts("guide_label", study, "a.social", retire="", successors=["a.life"])
    publishes(sara, study)
    assert exported(tmp_path)["units"][0]["labels"] == ["a.life"]
    assert label_counts(study)["train", "a.life"] == 1


def test_a_label_retired_under_an_open_tab_is_flagged_and_the_choices_kept(study, ada, jia, sara):
    ada.adds_post(study, "We argued again.")
    seat = jia.claims(study)
    sara.posts("guide_label", study, "a.social", retire="")
    publishes(sara, study)
    answer = jia.answer(seat, {0: "a.social c.emotional"})
    assert "a.social" in jia.sends("submit", study, seat["id"], **answer).json()["message"]
    assert jia.sends("draft", study, seat["id"], **answer).status_code == 200
    assert jia.claims(study)["draft"]["labels"] == [["a.social", "c.emotional"]]


@pytest.mark.parametrize(
    ("shortcut", "clash"), [("j", "reserves"), ("a", "both have the shortcut")]
)
def test_a_reserved_or_duplicate_shortcut_is_refused_by_name(study, sara, shortcut, clash):
    sara.posts("guide_label", study, "a", save="", name_en="Event", shortcut="a")
    assert (
        clash
        in sara.posts("guide_label", study, "b", save="", name_en="Belief", shortcut=shortcut).text
    )


def test_a_settled_training_sentence_becomes_an_example(study, jia, sara, item):
    sara.posts("example", study, item.pk, unit=0, key="a.social")
    publishes(sara, study)
    assert "We argued again." in jia.reads("guide", study)


def test_a_new_subtype_never_takes_the_key_of_a_main_label(study, sara):
    sara.posts("new_label", study, save="", parent="b", key="other", name_en="Other")
    refused = sara.posts("guide_label", study, "b.other", save="", name_en="Other", shortcut="a")
    assert "“b.other” and “a” both have the shortcut" in refused.text
    sara.posts("new_label", study, save="", key="goal", name_en="Goal")
    publishes(sara, study)
    assert (study.tree.shortcuts["b.other"], study.tree.shortcuts["goal"]) == ("bf", "e")


def test_a_label_needs_a_name(study, sara):
    assert "Give the label a name" in sara.posts("new_label", study, save="", key="blank").text
    assert "Give the label a name" in sara.posts("guide_label", study, "a", save="").text
    assert draft_of(study) is None


def test_two_people_editing_one_label_overwrite_nothing(study, ada, sara):
    form = sara.gets("guide_label", study, "a.life").context["form"]
    page = form.initial | {"saw": json.dumps(saved_values(form)), "save": ""}
    sara.posts("guide_label", study, "a.life", **page | {"name_en": "Daily life"})
    seen = draft_of(study).checksum

    ada.posts("guide_label", study, "a.life", **page | {"definition_en": "Money and home."})
    clash = ada.posts("guide_label", study, "a.life", **page | {"name_en": "Living"})
    assert "changed to “Daily life”" in clash.text and "Living" in clash.text
    label = draft_of(study).tree.by_key["a.life"]
    assert (label.name["en"], label.definition["en"]) == ("Daily life", "Money and home.")
    assert "Read it again" in sara.posts("guide_draft", study, version=seen).text


def test_every_version_can_be_read_in_full(study, jia, sara):
    before = study.tree.by_key["a.life"].definition["en"]
    sara.posts("guide_label", study, "a.life", save="", name_en="Life", definition_en="Money.")
    publishes(sara, study)
    assert escape(before) in jia.reads("guide_version", study, 1)
    assert escape(before) not in jia.reads("guide", study)
