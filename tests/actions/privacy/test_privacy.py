"""Masking, revealing and erasing, and where a post's words must never be."""

import io
import subprocess
from compression import zstd
from datetime import timedelta

import pytest
from django.conf import settings
from django.db import connection
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st

from annotator.actions.triage.settings import configure_project
from annotator.config.postgres_programs import programs_for
from annotator.domain.errors import Refusal
from annotator.formats.sealed import PIECE, Broken, seal, unsealed
from annotator.models import (
    Backup,
    CachedReply,
    Embedding,
    Erasure,
    Event,
    ExportFile,
    Import,
    Post,
    Project,
)
from annotator.pipelines.privacy.masking import masked_text
from tests.cast import command, json_lines, read_lines, work_off

MARKER = "zyxquvmarker"


@pytest.mark.parametrize(
    ("text", "gone", "kept"),
    [
        (
            "My mother told Sarah Okafor about my Depression. Im at 12 Maple Street.",
            "Sarah Okafor Maple",
            "mother Depression Im",
        ),
        (
            "Ill take Lexapro for 3 weeks, my friend jessica said so.",
            "jessica",
            "Ill Lexapro weeks friend",
        ),
        (
            "Mi madre y Lucía Ferrer no ven mi soledad. Vivo en la calle Mayor, 14. DNI 12345678Z",
            "Lucía Ferrer Mayor 1234",
            "madre soledad",
        ),
        (
            "我妈妈和王建国说我失眠三个月了，我住在幸福路12号，很没有安全感",
            "王建国 幸福路",
            "妈妈 失眠三个月 安全感",
        ),
    ],
)
def test_names_and_addresses_go_and_what_labels_need_stays(text, gone, kept):
    result = masked_text(text)
    assert not any(word in result for word in gone.split()) and all(
        word in result for word in kept.split()
    ), result


@given(st.text(st.sampled_from("aİß Ñ.王小明\n😀Dr’"), min_size=1, max_size=400))
def test_masking_never_moves_an_offset(text):
    assert all(
        after in (before, "█") for before, after in zip(text, masked_text(text), strict=True)
    )


@pytest.mark.parametrize("size", [0, 5, PIECE, PIECE + 1])
def test_a_sealed_stream_opens_only_whole(size):
    seal([b"x" * size], target := io.BytesIO(), key := bytes(32), "name")
    sealed = target.getvalue()
    assert b"".join(unsealed(io.BytesIO(sealed), key, "name")) == b"x" * size
    for content, name in ((sealed[:-28], "name"), (sealed, "another")):
        with pytest.raises(Broken):
            list(unsealed(io.BytesIO(content), key, name))


def stored_bytes(project):
    """Every stored file of the project, and all scratch space, unpacked."""
    folders = [settings.MEDIA_ROOT / str(project.pk), settings.HOME / "scratch"]
    files = [file for folder in folders for file in folder.rglob("*") if file.is_file()]
    return b"".join(
        (zstd.open(file) if file.suffix == ".zst" else file.open("rb")).read() for file in files
    )


def database_dump():
    found = connection.settings_dict
    words = [
        programs_for(None) / "pg_dump",
        "-h",
        found["HOST"],
        "-U",
        found["USER"],
        found["NAME"],
    ]
    return subprocess.check_output(words, env={"PGPASSWORD": found["PASSWORD"]})


def spread_everywhere(study, ada, jia, jon, sara):
    """Put the marker in a post, and copy it to every place that the product can."""
    ada.adds_posts(study, {"text": "I failed.", "labels": ["a.life"], "author": "other"})
    item = ada.adds_post(
        study, f"I want to die because of {MARKER}. I am useless.", author="kit", town=MARKER
    )
    jia.sends(
        "ask", study, jia.claims(study)["id"], kind="question", unit=0, text=f"Who is {MARKER}?"
    )
    jia.submits(item, {0: "a.social", 1: "b"}, note=MARKER)
    jon.submits(item, {0: "a.life", 1: "b"})
    sara.decides(item, {0: "a.social", 1: "b"}, reason=MARKER)
    sara.posts("gold", study, item.pk, use="practice", explanation=MARKER)
    sara.posts(
        "flag", study, item.post_id, close="", rating="high", outcome="referred", note=MARKER
    )
    sara.posts("example", study, item.pk, unit=0, key="a.social")
    sara.posts("guide_draft", study, note="")
    sara.posts("posts", study, text=MARKER)
    work_off()
    sara.posts(
        "pathway", study, item.pk, part="a", revision=item.summaries.get(part="a").revision, sign=""
    )
    ada.posts("datasets", study, format="jsonl", is_final_only="final", name="Frozen")
    work_off()
    ada.gets("download", study, ExportFile.objects.get().pk)
    command("train", "--project", "Study", "--promote")
    CachedReply.objects.create(project=study.project, request_digest=study.pk, content=b"reply")
    assert MARKER.encode() in stored_bytes(study.project) and MARKER in jia.reads("guide", study)
    return item


@pytest.mark.parametrize("what", ["author", "post", "project"])
def test_erasure_leaves_no_trace(what, transactional_db, study, ada, jia, jon, sara, caplog):
    item = spread_everywhere(study, ada, jia, jon, sara)
    text = item.post.text
    Backup.objects.create(name="monday.zip", size=1, created_at=timezone.now())
    ada.uploads(study, json_lines([{"text": f"Also {MARKER}"}, {"text": MARKER, "split": "wrong"}]))
    assert MARKER.encode() in database_dump()
    assert (
        MARKER
        not in str(list(Event.objects.values())) + str(list(study.jobs.values())) + caplog.text
    )
    file, vectors = ExportFile.objects.get().pk, Embedding.objects.count()

    ada.posts(
        "erase",
        study,
        **{
            "author": {"author": "kit"},
            "post": {"post": item.post_id},
            "project": {"name": "Study"},
        }[what],
    )
    assert ada.gets("download", study, file).status_code == 404
    work_off()
    assert MARKER.encode() not in database_dump() + stored_bytes(study.project)
    assert not CachedReply.objects.exists() and Embedding.objects.count() < vectors
    receipt = Erasure.objects.get(finished_at__isnull=False)
    page = ada.client.get(f"/erasures/{receipt.pk}/").text
    assert "monday.zip" in page and [one["who"] for one in receipt.downloads] == ["Ada"]
    assert sara.client.get(f"/erasures/{receipt.pk}/").status_code == 404
    if what == "project":
        assert not Project.objects.exists() and not stored_bytes(study.project)
        return
    assert study.datasets.get(name="Frozen").counts[
        "posts"
    ] == 1 and "Retrain without them" in ada.reads("models", study)
    again = ada.imports(
        study,
        json_lines([{"text": text, "author": "kit"}, {"text": "New.", "author": "kit"}]),
    )
    assert again.counts["erased"] == (2 if what == "author" else 1)


def test_a_mask_added_by_hand_reaches_every_copy(
    transactional_db, study, ada, jia, jon, sara, tmp_path
):
    item = spread_everywhere(study, ada, jia, jon, sara)
    assert "does not have" in jia.posts("protect", study, item.pk, words="absent").text
    jia.posts("protect", study, item.pk, words=MARKER.upper())
    command(
        "export_dataset",
        "--project",
        "Study",
        "--dataset",
        "Frozen",
        "--format",
        "jsonl",
        "--output",
        out := tmp_path / "out",
    )
    assert (
        read_lines(out)[1]["summaries"][0]["text"]
        == f"I want to die because of {'█' * len(MARKER)}."
    )
    work_off()
    assert MARKER.encode() not in database_dump() + stored_bytes(study.project)
    assert sara.posts("posts", study, text=MARKER).context["found"] == 0
    assert not study.trained_models.get().saw_erased_posts


def test_revealing_takes_a_senior_and_a_reason_and_can_lift_a_mask(study, ada, sara):
    post = ada.adds_post(study, "I miss Sarah so much.", author="real_handle").post
    assert "Sarah" not in sara.posts("original", study, post.pk, lift=7).text
    page = sara.posts("original", study, post.pk, reason="mask", lift=7).text
    assert "real_handle" in page and Post.objects.get().text == "I miss Sarah so much."
    assert Event.objects.get(verb="post.revealed", actor=sara.user).details == {"reason": "mask"}


def test_an_upload_waits_encrypted(study, ada):
    batch = ada.uploads(study, json_lines([{"text": f"I told {MARKER}."}]))
    assert (
        batch.state == "pending"
        and stored_bytes(study.project)
        and MARKER.encode() not in stored_bytes(study.project)
    )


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
