"""Summarisers, the faithfulness check, and calls to a language model."""

import statistics
import time
import zlib
from pathlib import Path

from sklearn.metrics import roc_auc_score

from annotator.formats.datasets.writers.posts import write_lines
from benchmarks.corpora import json_lines, table
from benchmarks.homes import scratch_home
from inference.summaries.metrics import overlap_figures
from tests.chat_server import ChatServer, sound_reply


def _checked(file):
    with scratch_home() as pathways:
        if isinstance(file, list):
            rows, file = file, pathways.folder / "in.jsonl"
            write_lines(rows, file)
        pathways("check_summary", file, "--output", pathways.folder / "out")
        return json_lines(pathways.folder / "out"), round(pathways.seconds)


def claims(data):
    rows, seconds = _checked(data / "faithfulness" / "claims.jsonl")

    def auc(some):
        return round(
            roc_auc_score([row["supported"] for row in some], [row["support"] for row in some]), 4
        )

    # The other third of the articles was used to choose how the score is put together.
    untouched = [row for row in rows if zlib.crc32(row["article"].encode()) % 3]
    return {
        "auc": auc(rows),
        "auc_untouched": auc(untouched),
        "claims": len(rows),
        "seconds": seconds,
    }


def pairs(data, part="report"):
    """The checker's settings were chosen on the tuning file only."""
    cases = table(Path(__file__).parent / "data" / f"faithfulness_{part}.tsv")
    rows, _ = _checked(
        [
            case | {"summary": case[kind], "kind": kind}
            for case in cases
            for kind in ("distorted", "faithful")
        ]
    )
    return {"pairs": len(rows)} | {
        f"{kind}_flagged{language and '_'}{language}": round(
            statistics.fmean(
                bool(row["flags"])
                for row in rows
                if row["kind"] == kind and language in ("", row["language"])
            ),
            3,
        )
        for kind in ("distorted", "faithful")
        for language in ("", "zh", "en", "es")
    }


def summariser(data):
    with scratch_home() as pathways:
        pathways(
            "import_posts",
            data / "summaries_en" / "train.jsonl",
            "--project",
            "s",
            "--split",
            "train",
        )
        seconds = pathways("train", "--project", "s", "--recipe", "summary", "--promote")["seconds"]
        figures = {}
        for name, flags in (("tuned", ["--project", "s"]), ("extractive", [])):
            pathways(
                "summarize",
                data / "summaries_en" / "test.jsonl",
                "--output",
                pathways.folder / "out",
                *flags,
            )
            rows = json_lines(pathways.folder / "out")
            overlap = overlap_figures(
                [row["summary"] for row in rows], [row["title"] for row in rows]
            )
            figures[name] = {measure: round(value, 4) for measure, value in overlap.items()}
    return figures | {"training_seconds": seconds}


def slow_endpoint(data):
    def after_a_second(request):
        time.sleep(1)
        return sound_reply(request)

    with scratch_home() as pathways, ChatServer() as server:
        server.reply = after_a_second
        write_lines(
            ({"content": f"Day {n} was hard. I stayed in."} for n in range(200)),
            file := pathways.folder / "in.jsonl",
        )
        pathways("import_posts", file, "--project", "s")
        pathways(
            "allow_llm", "--project", "s", "--url", server.url, "--model", "slow", "--summaries"
        )
        pathways("summarize", file, "--project", "s", "--output", pathways.folder / "out")
        return {"calls": len(server.requests), "seconds": round(pathways.seconds, 1)}


ROWS = {
    "faithfulness-claims": claims,
    "faithfulness-pairs": pairs,
    "summariser": summariser,
    "slow-endpoint": slow_endpoint,
}
