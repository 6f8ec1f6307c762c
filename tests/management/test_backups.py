"""`fictional-backup.zip` was made by the first release. Every later one must restore it: never remake it."""

import json
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

from annotator.domain.errors import Refusal
from annotator.formats.datasets.writing import replacing
from annotator.formats.sealed import seal
from annotator.pipelines.operations.backups import Archive
from tests.serving import database_of, migrated, run

FIXTURE = Path(__file__).parent / "fictional-backup.zip"


def outputs(home):
    (posts := home.with_suffix(".txt")).write_text("I failed the exam. I am useless.\n")
    run(
        home,
        "export_dataset",
        "--project",
        "Fictional",
        "--dataset",
        "First",
        "--format",
        "jsonl",
        "--output",
        dataset := home.with_suffix(".jsonl"),
    )
    run(
        home,
        "predict",
        posts,
        "--project",
        "Fictional",
        "--output",
        predictions := home.with_suffix(".out"),
    )
    return dataset.read_bytes(), predictions.read_bytes()


def test_the_first_releases_backup_opens_and_survives_another_round(tmp_path):
    first, second, backup = tmp_path / "first", tmp_path / "second", tmp_path / "again.zip"
    with database_of(migrated(first)), database_of(second):
        run(first, "restore", FIXTURE)
        dataset, predictions = outputs(first)
        assert dataset == FIXTURE.with_suffix(".jsonl").read_bytes()
        assert json.loads(predictions)["units"][1]["scores"]["b"] > 0.5
        assert "data here already" in run(first, "restore", FIXTURE, status=1)

        assert "again.zip.key" in run(first, "backup", backup)
        assert b"useless" not in backup.read_bytes() and not backup.stat().st_mode & 0o077
        shutil.move(f"{backup}.key", key := tmp_path / "key")
        assert "another key" in run(second, "restore", backup, status=1)
        with (
            zipfile.ZipFile(backup) as whole,
            zipfile.ZipFile(cut := tmp_path / "cut.zip", "w") as damaged,
        ):
            for name in whole.namelist():
                damaged.writestr(
                    name, whole.read(name)[: -1 if name == "tables/annotator_mark" else None]
                )
        assert "damaged" in run(first, "restore", cut, "--overwrite", status=1)
        run(second, "restore", backup, "--key", key)
        assert outputs(second) == (dataset, predictions)


def test_doctor_names_the_fault_and_serving_without_tls_is_refused(tmp_path, monkeypatch):
    home = migrated(tmp_path / "home")
    assert "needs TLS" in run(home, "serve", "--host", "0.0.0.0", status=1)
    secrets = home / "secrets.json"
    assert not secrets.stat().st_mode & 0o077
    secrets.write_text(json.dumps(json.loads(secrets.read_text()) | {"encryption": "00" * 32}))
    secrets.chmod(0o644)
    monkeypatch.setenv("PATHWAYS_URL", "http://pathways.example.org")
    report = run(home, "doctor", status=1)
    assert all(advice in report for advice in ("chmod 600", "another key", "needs TLS"))


def test_any_flipped_bit_in_the_zip_directory_is_harmless_or_called_damage(db, tmp_path):
    key, path = bytes(32), tmp_path / "backup"
    manifest = {"format": 1, "migrations": [], "tables": {}, "files": []}
    with zipfile.ZipFile(path, "w") as archive, archive.open("manifest", "w") as member:
        seal([json.dumps(manifest).encode()], member, key, "manifest")
    whole, refusals = path.read_bytes(), set()
    for at in range(whole.index(b"PK\1\2"), len(whole)):
        for bit in (1, 32, 128):
            path.write_bytes(whole[:at] + bytes([whole[at] ^ bit]) + whole[at + 1 :])
            try:
                assert Archive(path, [key]).manifest == manifest
            except Refusal as refusal:
                refusals.add(str(refusal))
    assert refusals == {f"{path} is damaged, is no backup, or was made with another key."}


def test_a_killed_backups_draft_goes_with_the_next_and_a_live_one_stays(tmp_path):
    killed = """
import os, sys, pathlib
from annotator.formats.datasets.writing import replacing
with replacing(pathlib.Path(sys.argv[1])) as draft:
    draft.write_text("half")
    os._exit(9)
"""
    subprocess.run([sys.executable, "-c", killed, tmp_path / "monday"], check=False)
    assert len(list(tmp_path.iterdir())) == 1
    with replacing(tmp_path / "tuesday") as live:
        live.write_text("whole")
        with replacing(tmp_path / "wednesday") as draft:
            draft.write_text("whole")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["tuesday", "wednesday"]
