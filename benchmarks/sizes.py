"""Every page, API route and command at three sizes, and a ward of raters at once."""

import json
import os
import random
import statistics
import sys
import time
from concurrent.futures import ThreadPoolExecutor

from annotator.api.urls import IN_STUDY
from annotator.formats.datasets.writers.posts import write_lines
from benchmarks.corpora import made_up_posts
from benchmarks.growing import furnish_home, grow
from benchmarks.homes import scratch_home
from benchmarks.visiting import Visitor, submission, workbench_figures
from tests.serving import serving

SIZES = json.loads(os.environ.get("BENCHMARK_SIZES", "[1000, 100000, 1000000]"))
RATERS, PAUSE_SECONDS = 200, 10
LOAD_SECONDS = int(os.environ.get("BENCHMARK_SECONDS", 600))
OUTSIDE_STUDIES = ["/projects/", "/account/", "/people/", "/status/", "/quick-pathway/", "/readyz"]
SEARCHES = {
    "rare word": "text=%E6%B5%B7%E8%B1%9A",
    "latin word": "text=Dolphin",
    "label": "label=d.effective",
    "author": "author=nobody",
}
FILTERED = [
    "review/?label=b.labeling",
    "review/?unsure=on",
    "audit/?topic=exports",
    "audit/?item=1010",
    "pathways/?all=1",
]


def _doors(origin, home):
    study = home["urls"]["dashboard"]
    admin, junior = Visitor(origin, home["admin"]), Visitor(origin, home["raters"][0])
    paths = (
        home["urls"]
        | {path: path for path in OUTSIDE_STUDIES}
        | {rest: study + rest for rest in FILTERED}
    )
    pages = {name: admin.median_ms(path) for name, path in paths.items() if admin.can_get(path)}
    pages |= {
        f"search, {name}": admin.median_ms(f"{study}posts/", body)
        for name, body in SEARCHES.items()
    }
    pages |= {
        f"junior's {name}": junior.median_ms(paths[name])
        for name in ("dashboard", "workbench", "my_work", "posts", "practice")
    }
    admin.headers["Authorization"] = f"Bearer {home['token']}"
    base = f"/api/v1{study}".rstrip("/")
    calls = {
        rest: base + rest.replace("<int:post_id>", "1010")
        for rest in IN_STUDY
        if "<uuid" not in rest
    }
    api = {
        rest or "/": admin.median_ms(path) for rest, path in calls.items() if admin.can_get(path)
    }
    for rest, body in {
        "/queue": {},
        "/posts/search": {"text": "海豚"},
        "/predict": {"texts": ["I failed."]},
    }.items():
        api[f"POST {rest}"] = admin.median_ms(base + rest, json.dumps(body).encode())
    return {"page_ms": pages, "api_ms": api} | workbench_figures(junior, study)


def _commands(pathways, data):
    """The file has 100 rows. Training's embeddings are few, since the rated texts repeat."""
    file, out, model, backup = (
        pathways.folder / name for name in ("posts.jsonl", "out", "model", "backup")
    )
    project = ["--project", "Study"]
    write_lines(
        (
            post | dict.fromkeys(("content", "source"), post["text"])
            for post in made_up_posts(data, 100)
        ),
        file,
    )
    seconds = {}
    for words in (
        ["import_posts", file, *project],
        ["export_dataset", *project, "--format", "jsonl", "--output", out],
        ["agreement", *project],
        ["train", *project],
        ["export_model", *project, "--output", model],
        ["import_model", model, *project],
        ["predict", file, *project, "--output", out],
        ["deidentify", file, "--output", out],
        ["summarize", file, *project, "--output", out],
        ["check_summary", out, "--output", pathways.folder / "checked"],
        ["erase", *project, "--author", "u1"],
        ["backup", backup],
        ["restore", backup, "--check"],
        ["doctor"],
    ):
        pathways(*words)
        seconds[words[0]] = round(pathways.seconds, 1)
        print(words[0], seconds[words[0]], f"{pathways.peak_mb} MB", file=sys.stderr)
    return seconds


def every_door(data):
    figures = {}
    for size in SIZES:
        with scratch_home() as pathways:
            home = pathways.inside(furnish_home, 10)
            pathways.inside(grow, str(data), size)
            with serving(pathways.home, "serve", "--only", "web") as (_, origin):
                figures[size] = _doors(origin, home)
            print(json.dumps({size: figures[size]}), file=sys.stderr)
            figures[size]["command_seconds"] = _commands(pathways, data)
    return figures


def start_suggesting():
    from annotator.actions.learning.suggestions import request_suggestions
    from annotator.models import Study

    request_suggestions(Study.objects.get())
    return {}


def predictions_made():
    from annotator.models import Job, Prediction

    return {
        "predictions": Prediction.objects.count(),
        "still_suggesting": Job.objects.filter(kind="learning.suggest", state="running").exists(),
    }


def many_raters(data):
    """The raters are threads of this process, so they share the two cores with the server."""
    with scratch_home() as pathways:
        home = pathways.inside(furnish_home, RATERS)
        pathways.inside(grow, str(data), 100_000)
        pathways.inside(start_suggesting)
        study, times, errors = home["urls"]["dashboard"], [], []
        with serving(pathways.home) as (_, origin):
            time.sleep(20)
            start = time.monotonic() + PAUSE_SECONDS

            def work(session):
                time.sleep(offset := random.uniform(0, PAUSE_SECONDS))
                rater = Visitor(origin, session)
                seat = rater.seat(study)
                for turn in range(LOAD_SECONDS // PAUSE_SECONDS):
                    time.sleep(max(start + offset + turn * PAUSE_SECONDS - time.monotonic(), 0))
                    sent = time.perf_counter()
                    try:
                        seat = json.loads(
                            rater(
                                f"{study}label/{seat['id']}/submit/",
                                json.dumps(submission(seat)).encode(),
                            )
                        )["seat"]
                    except Exception as error:
                        errors.append(repr(error))
                    times.append(1000 * (time.perf_counter() - sent))

            with ThreadPoolExecutor(RATERS) as pool:
                list(pool.map(work, home["raters"]))
            busy = pathways.inside(predictions_made)
    cuts = statistics.quantiles(times, n=100)
    return {
        "submits": len(times),
        "errors": errors[:5],
        "median_ms": round(cuts[49]),
        "p95_ms": round(cuts[94]),
        "p99_ms": round(cuts[98]),
    } | busy


ROWS = {"every-door": every_door, "many-raters": many_raters}
