"""Erasing by command and by age, and what a later import may bring back."""

from datetime import timedelta

import pytest
from django.utils import timezone

from annotator.actions.privacy.erasing import erase_author, erase_post
from annotator.actions.triage.settings import configure_project
from annotator.domain.errors import Conflict, Refusal
from annotator.models import Erasure, Import, Post
from annotator.queries.privacy.arrivals import Arrivals
from tests.cast import command, json_lines, work_off

STORY = "I sold the boat that my father built with his own hands. Nobody has forgiven me for the price I took."


def test_erased_words_stay_out_but_stock_phrases_and_other_people_do_not(study, ada):
    item, *_ = ada.adds_posts(
        study, {"text": STORY, "author": "kit"}, {"text": "I want to die.", "author": "kit"}
    )
    late = Arrivals(study.project_id)
    erase_author(item.post.author, actor=ada.user)
    with pytest.raises(Conflict):
        late.confirm()

    rows = [
        STORY,
        STORY.upper().replace(" ", "  "),
        f"{STORY} Thanks.",
        STORY[:56],
        "I want to die.",
        "My boat sank.",
    ]
    content = json_lines({"text": text} for text in rows)
    assert "forgiven" not in str(ada.uploads(study, content).findings).lower()
    assert ada.imports(study, content).counts["erased"] == 4
    assert sorted(Post.objects.values_list("text", flat=True)) == rows[4:]


def test_our_own_export_doubles_no_post_and_brings_back_no_name(study, ada, sara, tmp_path):
    first, *_, short = ada.adds_posts(
        study,
        {"text": "I miss my pookie and Sarah.", "author": "kit", "date": "2026-01-02"},
        {"text": "I told Sarah.", "id": "7"},
        {"text": "Plain.", "id": "8", "date": "2026-01-02"},
        "So tired.",
    )
    out = tmp_path / "out.jsonl"
    command("export_dataset", "--project", "Study", "--all", "--format", "jsonl", "--output", out)
    sara.posts("protect", study, first.pk, words="pookie")
    erase_post(short.post, actor=ada.user)

    counts = ada.imports(study, out.read_bytes()).counts
    assert (counts["posts"], counts["duplicates"], counts["erased"]) == (0, 3, 1)
    assert study.project.authors.count() == 1


def test_retention_asks_before_it_erases_and_spares_newer_posts(study, ada):
    ada.adds_post(study, "Old.")
    Import.objects.update(created_at=timezone.now() - timedelta(days=40))
    ada.adds_post(study, "New.")
    with pytest.raises(Refusal, match="1 posts are older"):
        configure_project(study.project, retention_days=30, actor=ada.user)
    configure_project(study.project, retention_days=30, erases_expired=True, actor=ada.user)
    work_off()
    assert Post.objects.get().text == "New." and Erasure.objects.get().finished_at


def test_the_erase_command(study, ada):
    ada.adds_posts(study, {"text": "One.", "author": "kit"}, {"text": "Two.", "id": "2"})
    with pytest.raises(Refusal, match="no author"):
        command("erase", "--project", "Study", "--author", "nobody")
    assert (
        command("erase", "--project", "Study", "--author", "kit", "--json")["removed"]["posts"] == 1
    )
    command("erase", "--project", "Study", "--post", "2")
    assert not Post.objects.exists()
