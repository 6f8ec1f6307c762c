"""`fictional-backup.zip` was made by the first release. Every later one must restore it: never remake it."""

import json
import shutil
import subprocess
import zipfile
from pathlib import Path

from tests.serving import MANAGE, in_home

FIXTURE = Path(__file__).parent / "fictional-backup.zip"


def run(home, *words, status=0):
    done = subprocess.run(
        [*MANAGE, *map(str, words)], env=in_home(home), capture_output=True, text=True
    )
    assert done.returncode == status, done.stderr
    return done.stdout + done.stderr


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
    home = tmp_path / "home"
    assert "needs TLS" in run(home, "serve", "--host", "0.0.0.0", status=1)
    secrets = home / "secrets.json"
    assert not secrets.stat().st_mode & 0o077
    secrets.write_text(json.dumps(json.loads(secrets.read_text()) | {"encryption": "00" * 32}))
    secrets.chmod(0o644)
    monkeypatch.setenv("PATHWAYS_URL", "http://pathways.example.org")
    report = run(home, "doctor", status=1)
    assert all(advice in report for advice in ("chmod 600", "another key", "needs TLS"))
