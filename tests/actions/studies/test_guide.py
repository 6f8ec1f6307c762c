import pytest

from annotator.queries.findings.progress import label_counts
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
