"""Pathways at size, and beside Label Studio on the same posts."""

import json
import os
import subprocess
import time

from annotator.formats.datasets.writers.posts import write_lines
from benchmarks.corpora import made_up_posts
from benchmarks.homes import scratch_home
from benchmarks.visiting import Visitor, workbench_figures
from tests.serving import serving

POSTS = int(os.environ.get("BENCHMARK_POSTS", 100_000))


def make_team():
    """Run inside the home: screen, time that, and sign a junior and an admin in."""
    from django.db import connection
    from django.test import Client

    from annotator.models import Study, User
    from annotator.pipelines.posts.screening import screen_study

    study, started = Study.objects.get(), time.monotonic()
    result = {"screening_posts_per_s": round(screen_study(study) / (time.monotonic() - started))}
    connection.cursor().execute(
        "UPDATE annotator_post SET risk = 0; UPDATE annotator_project SET daily_cap = 100000"
    )
    study.jobs.all().delete()  # The peer scores and pre-annotates nothing while it is timed.
    connection.cursor().execute("VACUUM ANALYZE")
    for role in ("junior", "admin"):
        user = User.objects.create(name=role, email=f"{role}@example.invalid")
        study.project.memberships.create(user=user, role=role)
        (client := Client()).force_login(user)
        result[role] = client.cookies["pathways"].value
    return result | {"study": f"/studies/{study.pk}/"}


def recount():
    from annotator.models import Study
    from annotator.pipelines.findings.analyses import renew

    started = time.monotonic()
    count = renew(Study.objects.get(), "agreement")
    return {
        "recount_seconds": round(time.monotonic() - started, 1),
        "double_rated": count.figures["scopes"]["overall"]["items"],
    }


def _in_and_out(pathways, file, count):
    pathways("shell", "-c", "pass")  # Like the peer, it starts from a migrated database.
    pathways("import_posts", file, "--project", "p")
    figures = {"import_posts_per_s": round(count / pathways.seconds), "import_mb": pathways.peak_mb}
    team = pathways.inside(make_team)
    written = pathways(
        "export_dataset",
        "--project",
        "p",
        "--format",
        "jsonl",
        "--all",
        "--output",
        pathways.folder / "out",
    )
    assert written["posts"] == count
    figures |= {
        "export_posts_per_s": round(count / pathways.seconds),
        "export_mb": pathways.peak_mb,
    }
    return figures | {"screening_posts_per_s": team["screening_posts_per_s"]}, team


def side_by_side(data):
    """LABEL_STUDIO_PYTHON names the Python of an environment with label-studio and gunicorn."""
    with scratch_home() as pathways:
        file, peer = pathways.folder / "posts.jsonl", None
        if python := os.environ.get("LABEL_STUDIO_PYTHON"):
            script = data.parent / "peers" / "time_label_studio.py"
            peer = json.loads(
                subprocess.check_output([python, script, str(POSTS), "--write", file])
            )
        else:
            write_lines(made_up_posts(data, POSTS), file)
        figures, team = _in_and_out(pathways, file, POSTS)
        with serving(pathways.home) as (_, origin):
            time.sleep(15)  # The workers are still starting.
            figures |= workbench_figures(Visitor(origin, team["junior"]), team["study"])
    return {"posts": POSTS, "pathways": figures, "label_studio": peer}


def double_rated(data):
    """Import, export and the recount when two of ten raters have labelled every post."""
    import random

    from annotator.domain.studies.schemes import builtin_scheme
    from inference.sentences import sentence_spans

    chance, keys = random.Random(0), [key for key in builtin_scheme("abcd").keys if "." in key]

    def rated(post):
        spans = sentence_spans(post["text"])
        truth = [[chance.choice(keys)] for _ in spans]
        answers = [
            {
                "rater": str(rater),
                "status": "labelled",
                "labels": [
                    own if chance.random() < 0.95 else [chance.choice(keys)] for own in truth
                ],
            }
            for rater in chance.sample(range(10), 2)
        ]
        return post | {
            "units": [{"start": start, "end": end} for start, end in spans],
            "raters": answers,
        }

    with scratch_home() as pathways:
        write_lines(map(rated, made_up_posts(data, POSTS)), file := pathways.folder / "posts.jsonl")
        return _in_and_out(pathways, file, POSTS)[0] | pathways.inside(recount)


def million(data):
    with scratch_home() as pathways:
        write_lines(made_up_posts(data, 1_000_000), file := pathways.folder / "posts.jsonl")
        return _in_and_out(pathways, file, 1_000_000)[0]


ROWS = {"side-by-side": side_by_side, "double-rated": double_rated, "million": million}
