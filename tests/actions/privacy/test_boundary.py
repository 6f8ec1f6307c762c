"""A marker is taken through every feature, masked or erased, and then looked for everywhere."""

import json
import logging
from contextlib import contextmanager

import pytest
from django.urls import resolve, reverse
from django.utils import timezone

from annotator.actions.learning.suggestions import request_suggestions
from annotator.actions.posts.imports import undo_import
from annotator.formats.datasets.writing import FORMATS
from annotator.models import (
    Backup,
    Embedding,
    Erasure,
    Event,
    ExportFile,
    Item,
    Post,
    Project,
    Study,
)
from annotator.models.learning.embeddings import StoredVectors
from annotator.pipelines.operations.running import run_job
from tests.actions.privacy.traces import (
    MARKER,
    api_replies,
    jobs_in_flight,
    marked_tables,
    pages,
    stored_bytes,
)
from tests.cast import command, json_lines, url, work_off
from tests.chat_server import completion, sentences_in, sound_reply

FIRST = f"I want to die because of what {MARKER} did to me at the lake last winter. I am a cracked teapot."
OPEN = f"Every single morning {MARKER} waits outside the bakery where I work."
LATER = f"Today {MARKER} came back to the house and took the piano away."
HOW = ["at rest", "in flight"]


def echo(request):
    """A language model that repeats the post in its reasons."""
    answer = sound_reply(request)[1]["choices"][0]["message"]["content"]
    return completion(answer.replace('"A global label."', json.dumps(sentences_in(request)[0])))


@pytest.fixture
def item(transactional_db, study, ada, jia, jon, sara, chat_server, caplog):
    """A post with the marker, copied to every place that the product can."""
    caplog.set_level(logging.INFO)
    chat_server.reply = echo
    command("allow_llm", "--project", "Study", "--url", chat_server.url, "--model", "tiny")
    Study.objects.update(llm_strategy="basic", summariser="llm")
    ada.adds_posts(study, {"text": "I failed.", "labels": ["a.life"], "author": "other"})
    item, _ = ada.adds_posts(
        study, {"text": FIRST, "author": "kit", "town": MARKER}, {"text": OPEN, "author": "kit"}
    )
    run_job(request_suggestions(study).pk)
    jia.sends("ask", study, jia.claims(study)["id"], span=item.spans[0], text=f"Who is {MARKER}?")
    jia.submits(item, {0: "a.social", 1: "b"}, note=MARKER)
    jon.submits(item, {0: "a.life", 1: "b"})
    seat = jia.claims(study)
    jia.sends("draft", study, seat["id"], **jia.answer(seat, {}, note=f"{MARKER} again"))
    sara.decides(item, {0: "a.social", 1: "b"}, reason=MARKER)
    sara.posts("gold", study, item.pk, use="practice", explanation=MARKER)
    sara.posts(
        "flag", study, item.post_id, close="", rating="high", outcome="referred", note=MARKER
    )
    sara.posts("example", study, item.pk, unit=0, key="a.social")
    sara.posts("guide_draft", study, note="")
    work_off()
    item.summaries.update(state="signed")
    ada.posts("datasets", study, format="jsonl", is_final_only="all", name="Frozen")
    work_off()
    ada.gets("download", study, ExportFile.objects.get().pk)
    command("train", "--project", "Study", "--promote")
    tables = (
        "post annotation assignment prediction question gold flagentry quotation scheme summary"
    )
    assert marked_tables() >= {"replies", *(f"annotator_{name}" for name in tables.split())}
    assert MARKER.encode() in stored_bytes(study.project)
    return item


@pytest.fixture
def redacting(item, study, ada, chat_server, monkeypatch):
    """Around a mask or an erasure. Afterwards all work is done, with only later requests kept."""

    @contextmanager
    def redacting(how):
        ada.uploads(
            study,
            json_lines([{"text": LATER, "author": "kit"}, {"text": MARKER, "split": "wrong"}]),
        )
        if how == "at rest":
            yield
            chat_server.requests.clear()
        else:
            ada.api().post(
                f"/api/v1/studies/{study.pk}/posts",
                {"posts": [{"text": f"{LATER} Again.", "author": "kit"}]},
                "application/json",
            )
            item.summaries.all().delete()
            Item.objects.filter(pk=item.pk).update(needs_summary=True)
            Study.objects.update(llm_strategy="pathway")
            request_suggestions(study)
            ada.posts("datasets", study, format="csv", is_final_only="all", name="In flight")
            with jobs_in_flight(monkeypatch) as kinds:
                assert kinds >= {
                    "posts.screen",
                    "learning.suggest",
                    "pathways.summarise",
                    "datasets.export",
                }
                yield
                chat_server.requests.clear()
        work_off()

    return redacting


@pytest.fixture
def traces(item, study, ada, jia, chat_server, caplog):
    def traces():
        ids = [item.pk, item.pk + 1, item.post_id, *ExportFile.objects.values_list("pk", flat=True)]
        places = [
            *pages(ada, study, url("post", study, item.pk)),
            *pages(jia, study),
            *api_replies(ada, study, *ids),
            ("files", stored_bytes(study.project).decode(errors="ignore")),
            ("log", caplog.text),
            ("requests", str(chat_server.requests)),
        ]
        assert len(places) > 80
        found = {place for place, content in places if MARKER in content.lower()} | marked_tables()
        texts = [FIRST, FIRST.partition(" I am")[0], OPEN, LATER]
        return found | {"embeddings" for _ in range(StoredVectors(study.project_id).forget(texts))}

    return traces


@pytest.mark.parametrize("how", HOW)
def test_a_masked_name_is_found_nowhere(how, item, redacting, traces, study, ada, jia):
    seat = jia.claims(study)
    with redacting(how):
        jia.posts("protect", study, item.pk, words=MARKER.upper())
    # A page that was open all the while saves its note again, and the author writes again.
    jia.sends(
        "draft", study, seat["id"], **jia.answer(jia.claims(study), {}, note=f"Still {MARKER}")
    )
    ada.adds_post(study, f"And then {MARKER} rang.", author="kit")

    assert not traces()
    assert Post.objects.filter(text__contains="█" * len(MARKER)).count() == 3 + (how == "in flight")
    assert item.summaries.filter(text__contains="█" * len(MARKER)).exists()
    assert not study.trained_models.get().saw_erased_posts


@pytest.mark.parametrize("how", HOW)
def test_an_erased_author_is_found_nowhere_though_every_export_comes_back(
    how, item, redacting, traces, study, ada, tmp_path
):
    files = [tmp_path / f"{name}{one.suffix}" for name, one in FORMATS.items()]
    for file in files:
        words = [
            "--format",
            file.stem,
            "--output",
            file,
            *["--all"] * (not FORMATS[file.stem].is_final_only),
        ]
        command("export_dataset", "--project", "Study", *words)
    Backup.objects.create(name="monday.zip", size=1, created_at=timezone.now())
    download = ExportFile.objects.get().pk
    with redacting(how):
        ada.posts("erase", study, author="kit")
        assert ada.gets("download", study, download).status_code == 404
    for file in files:
        assert command("import_posts", file, "--project", "Study", "--json")["erased"], file.name
    ada.uploads(study, files[1].read_bytes(), files[1].name)

    assert not traces()
    assert not Post.objects.filter(author__isnull=False).exclude(text="I failed.").exists()
    assert study.datasets.get(name="Frozen").counts["posts"] == 1
    assert study.trained_models.get().saw_erased_posts
    receipt = Erasure.objects.get(finished_at__isnull=False)
    assert "monday.zip" in ada.client.get(reverse("receipt", args=[receipt.pk])).text
    assert {one["who"] for one in receipt.downloads} == {"Ada", ""}


def test_whatever_shows_a_post_is_audited_and_honours_an_opt_out(item, study, ada, jia):
    def views():
        return Event.objects.filter(verb="posts.viewed").count()

    def showing(places):
        """But for the guide, whose examples a senior chose for everyone, and downloads."""
        before = views()
        for address, content in places:
            has_text = (
                "lake last winter. I am" in content
                or "waits outside" in content
                or "I am a cracked teapot" in content
            )
            if has_text and resolve(address.partition("?")[0]).url_name != "download":
                assert views() > before, address
                yield address
            before = views()

    assert len(list(showing(pages(ada, study, url("post", study, item.pk))))) > 5
    assert len(list(showing(api_replies(ada, study, item.pk, item.post_id)))) > 2
    assert list(showing(pages(jia, study)))
    Post.objects.update(is_flagged=True)
    study.project.memberships.filter(user=jia.user).update(takes_flagged=False)
    assert not list(showing(pages(jia, study))) + list(showing(api_replies(jia, study, item.pk)))

    ada.posts("erase", study, name="Study")
    work_off()
    assert not Project.objects.exists() and not marked_tables() and not stored_bytes(study.project)


def test_undoing_an_import_clears_what_derives_from_it(study, ada):
    ada.adds_post(study, OPEN)
    work_off(models=True)
    StoredVectors(study.project_id).forget([""])  # It stands for a missing neighbour.
    assert Embedding.objects.exists()
    undo_import(study.imports.get(), actor=ada.user)
    assert not Embedding.objects.exists() and not marked_tables()
