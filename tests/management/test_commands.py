"""The command contract, through real processes with a home of their own."""

import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from urllib.request import urlopen

from tests.cast import command, json_lines, read_lines
from tests.serving import MANAGE, in_home, migrated, serving


def run(home, *words):
    return subprocess.run(
        [*MANAGE, *map(str, words)], env=in_home(home), capture_output=True, text=True
    )


def test_two_first_commands_run_at_once_and_bad_input_changes_nothing(tmp_path):
    home = tmp_path / "home"
    for name in "ab":
        (tmp_path / f"{name}.csv").write_text(f"text\nPost {name}.\n")
    with ThreadPoolExecutor() as pool:
        results = list(
            pool.map(
                lambda name: run(
                    home, "import_posts", tmp_path / f"{name}.csv", "--project", "p", "--json"
                ),
                "ab",
            )
        )
    assert [json.loads(result.stdout)["posts"] for result in results] == [1, 1]

    (tmp_path / "bad.jsonl").write_text('{"text": "private words"}\n{oops}\n')
    bad = run(home, "import_posts", tmp_path / "bad.jsonl", "--project", "p")
    assert (
        bad.returncode == 1 and "bad.jsonl, line 2" in bad.stderr and "Traceback" not in bad.stderr
    )
    exported = run(
        home,
        "export_dataset",
        "--project",
        "p",
        "--format",
        "jsonl",
        "--all",
        "--output",
        "/dev/stdout",
    )
    assert exported.stdout.count('"units"') == 2


def test_the_demo_has_a_home_of_its_own_and_three_languages(tmp_path):
    migrated(tmp_path / "demo")
    with serving(tmp_path, "demo") as (link, _):
        assert "Sara (fictional)" in urlopen(link).read().decode()
        run(
            tmp_path / "demo",
            "export_dataset",
            "--project",
            "Demo (fictional)",
            "--format",
            "jsonl",
            "--output",
            tmp_path / "out",
        )
    assert {row["language"] for row in read_lines(tmp_path / "out")} == {"zh", "en", "es"}
    assert not (tmp_path / "postgres").exists()


def test_predict_answers_every_row_in_order_with_every_score(tmp_path):
    rows = [
        {"id": "x", "text": "I lost my job. I am a worthless loser."},
        {"text": ""},
        {"id": 3, "text": "我就是个废物。"},
    ]
    (tmp_path / "in.jsonl").write_bytes(json_lines(rows))
    command("predict", tmp_path / "in.jsonl", "--output", tmp_path / "out")
    first, empty, last = read_lines(tmp_path / "out")
    assert [row["id"] for row in (first, empty, last)] == ["x", "2", "3"] and empty["units"] == []
    assert [rows[0]["text"][unit["start"] : unit["end"]] for unit in first["units"]] == [
        "I lost my job.",
        "I am a worthless loser.",
    ]
    assert len(last["units"][0]["scores"]) == 23
    assert "b.labeling" in set(first["units"][1]["labels"]) & set(last["units"][0]["labels"])


def test_check_summary_flags_a_threat_that_became_a_fact_in_three_languages(tmp_path):
    cases = [
        (
            "My parents threatened to kick me out.",
            "My parents kicked me out.",
            "The writer's parents threatened to kick them out.",
        ),
        ("爸妈威胁要把我赶出家门。", "爸妈把我赶出了家门。", "爸妈威胁说要把我赶出家门。"),
        (
            "Mis padres amenazaron con echarme de casa.",
            "Mis padres me echaron de casa.",
            "Mis padres me amenazaron con echarme.",
        ),
    ]
    rows = [
        {"source": source, "summary": summary}
        for source, *summaries in cases
        for summary in summaries
    ]
    (tmp_path / "in.jsonl").write_bytes(json_lines(rows))
    command("check_summary", tmp_path / "in.jsonl", "--output", tmp_path / "out")
    checked = read_lines(tmp_path / "out")
    for distorted, faithful in zip(checked[::2], checked[1::2], strict=True):
        assert (
            distorted["flags"]
            and not faithful["flags"]
            and distorted["support"] < faithful["support"]
        )


def test_the_web_process_never_imports_torch():
    program = "import sys, annotator.config.wsgi; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0


def test_the_migrations_match_the_models(db):
    assert "No changes" in command("makemigrations", "--check", "--dry-run")


def test_help_names_our_commands_and_a_typo_starts_no_database(tmp_path):
    listed = run(tmp_path, "--help").stdout
    assert "import_posts" in listed and "flush" not in listed
    assert run(tmp_path, "--version").stdout.startswith("Pathways ")
    assert "Did you mean import_posts?" in run(tmp_path, "import_post").stderr
    assert not (tmp_path / "postgres").exists()
