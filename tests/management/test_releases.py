"""What users stored with version 1. The fixtures were made by that release: never remake them.

`fictional-home.zip` has a home's secrets and files, its database as SQL (a cluster suits one
PostgreSQL only), its row counts, an exported model and that model's predictions.
`fictional-home.backup.zip` is that home's backup. In both, an export is waiting for a worker.
"""

import json
import zipfile
from pathlib import Path

import pytest

from inference.encoders.hub import machine_cache
from tests.cast import read_lines
from tests.hospital import eventually
from tests.serving import database_of, migrated, run, serving

HERE = Path(__file__).parent
WAITING = "SELECT state FROM annotator_job WHERE arguments->>'name' = 'Waiting' AND kind = 'datasets.export'"


@pytest.fixture
def release(tmp_path, monkeypatch):
    with zipfile.ZipFile(HERE / "fictional-home.zip") as archive:
        archive.extractall(tmp_path)
    monkeypatch.chdir(tmp_path)
    return tmp_path


def value(database, query):
    return database.execute(query).fetchone()[0]


def assert_is_whole(database, release):
    rows = json.loads((release / "rows.json").read_text())
    del rows["annotator_embedding"]  # A cache, which backups leave out.
    for table, count in rows.items():
        assert not count or value(database, f"SELECT count(*) FROM public.{table}") >= count, table
    tables = database.execute("SELECT tablename FROM pg_tables WHERE schemaname = 'public'")
    content = "".join(
        value(database, f"SELECT coalesce(string_agg(t::text, ''), '') FROM public.{table} t")
        for [table] in tables.fetchall()
    )
    for words in ("note.", "reason.", "outcome.", "question?"):
        assert f"A fictional {words}" in content
    assert (
        value(database, "SELECT text FROM annotator_summary WHERE state = 'signed'")
        == "I am worthless."
    )


def test_a_version_1_home_opens_whole_and_its_waiting_job_is_done(release, monkeypatch):
    home = Path("home")  # Relative, like the cache: the workers run in another folder.
    with database_of(release / home) as database:
        database.execute((release / "database.sql").read_text() + "RESET ALL")
        run(home, "import_model", "model", "--project", "Fictional", "--promote")
        assert_is_whole(database, release)
        run(home, "predict", "posts.txt", "--project", "Fictional", "--output", "now.jsonl")
        [before], [now] = (read_lines(release / f"{name}.jsonl") for name in ("predictions", "now"))
        for old, new in zip(before["units"], now["units"], strict=True):
            # Each kind of processor rounds int8 products in its own way.
            assert new["labels"] == old["labels"]
            assert new["scores"] == pytest.approx(old["scores"], abs=0.05)

        Path("cache").symlink_to(machine_cache())
        monkeypatch.setenv("PATHWAYS_CACHE", "cache")
        with serving(home, "--only", "web", "scheduler", "default", leaves_database=True):
            eventually(lambda: value(database, WAITING) == "done")
        [export] = home.glob("files/*/exports/*")
        assert len(read_lines(export)) == 5 and b"kit@" not in export.read_bytes()
    assert list(release.rglob("secrets.json")) == [release / home / "secrets.json"]
    assert not (home / "cache").exists()


def test_its_backup_opens_over_another_home_whose_earlier_key_is_still_tried(release):
    other, key = release / "other", release / "key"
    key.write_text(json.loads((release / "home/secrets.json").read_text())["encryption"])
    with database_of(migrated(other)) as database:
        run(other, "import_posts", "posts.txt", "--project", "Own")
        run(other, "backup", "own.backup", "--no-key")
        run(other, "restore", HERE / "fictional-home.backup.zip", "--key", key, "--overwrite")
        assert_is_whole(database, release)
        assert value(database, WAITING) == "queued"
        with_its_key = (other / "secrets.json").read_text()

        run(other, "restore", "own.backup", "--overwrite")
        # As if the first restore had been killed between writing the key and committing.
        (other / "secrets.json").write_text(with_its_key)
        words = ["--project", "Own", "--format", "jsonl", "--all", "--output", "/dev/stdout"]
        assert "I failed the exam" in run(other, "export_dataset", *words)
