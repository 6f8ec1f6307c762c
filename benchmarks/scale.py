"""Pathways at size, and beside Label Studio on the same posts."""

import gzip
import http.client
import json
import os
import re
import statistics
import subprocess
import time

from annotator.formats.writers.posts import write_lines
from benchmarks.corpora import made_up_posts
from benchmarks.homes import scratch_home
from tests.serving import serving

POSTS = int(os.environ.get("BENCHMARK_POSTS", 100_000))
CSRF = "x" * 32


def make_team():
    """Run inside the home: screen, time that, and sign a junior and an admin in."""
    from django.db import connection
    from django.test import Client

    from annotator.models import Study, User
    from annotator.pipelines.screening import screen_study

    study, started = Study.objects.get(), time.monotonic()
    result = {"screening_posts_per_s": round(screen_study(study) / (time.monotonic() - started))}
    study.jobs.all().delete()  # The peer pre-annotates nothing while it is timed.
    connection.cursor().execute("VACUUM ANALYZE")
    for role in ("junior", "admin"):
        user = User.objects.create(name=role, email=f"{role}@example.invalid")
        study.project.memberships.create(user=user, role=role)
        (client := Client()).force_login(user)
        result[role] = client.cookies["pathways"].value
    return result | {"study": f"/studies/{study.pk}/"}


def recount():
    from annotator.models import Study
    from annotator.pipelines.agreement import store_count

    started = time.monotonic()
    count = store_count(Study.objects.get())
    return {
        "recount_seconds": round(time.monotonic() - started, 1),
        "double_rated": count.figures["scopes"]["overall"]["items"],
    }


class Visitor:
    def __init__(self, origin, session):
        self.connection = http.client.HTTPConnection(origin.removeprefix("http://"))
        self.headers = {"Cookie": f"pathways={session}; csrftoken={CSRF}", "X-CSRFToken": CSRF}

    def __call__(self, path, body=None):
        kind = (
            {"Content-Type": "application/x-www-form-urlencoded"} if isinstance(body, str) else {}
        )
        self.connection.request("POST" if body else "GET", path, body, self.headers | kind)
        response = self.connection.getresponse()
        content = response.read()
        assert response.status == 200, (path, response.status)
        return content

    def median_ms(self, path, body=None):
        times = []
        for _ in range(5):
            started = time.perf_counter()
            self(path, body)
            times.append(1000 * (time.perf_counter() - started))
        return round(statistics.median(times))


def _workbench(junior, study):
    page = junior(f"{study}label/")
    files, waiting = {}, re.findall(r'"(/static/[^"]+)"', page.decode())
    while waiting:
        path = waiting.pop()
        files[path] = junior(path)
        waiting += [
            f"/static/js/{name}" for name in re.findall(r'from "\./(\S+)"', files[path].decode())
        ]
    seat, times = json.loads(re.search(rb'id="seat"[^>]*>(.*?)</script>', page)[1]), []
    for _ in range(110):
        body = {
            "labels": [["b.labeling"]] * len(seat["spans"]),
            "spans": seat["spans"],
            "unsure": [],
            "note": "",
        }
        body |= {"seconds": 9, "revision": 0, "tab": "t", "sequence": 1, "based_on": ""}
        started = time.perf_counter()
        seat = json.loads(junior(f"{study}label/{seat['id']}/submit/", json.dumps(body).encode()))[
            "seat"
        ]
        times.append(1000 * (time.perf_counter() - started))
    return {
        "submit_and_next_ms_median": round(statistics.median(times[10:]), 1),
        "submit_and_next_ms_p95": round(statistics.quantiles(times[10:], n=20)[-1], 1),
        "first_load_kb": sum(map(len, [page, *files.values()])) // 1000,
        "first_load_gzip_kb": sum(
            len(gzip.compress(content)) for content in [page, *files.values()]
        )
        // 1000,
    }


def _pages(admin, study):
    times = {
        name or "dashboard": admin.median_ms(study + name)
        for name in ("", "posts/", "review/", "pathways/", "agreement/", "datasets/")
    }
    searches = {
        "rare word": "text=%E6%B5%B7%E8%B1%9A",
        "latin word": "text=Dolphin",
        "label": "label=d.effective",
    }
    return times | {
        f"search, {name}": admin.median_ms(f"{study}posts/", body)
        for name, body in searches.items()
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
            figures |= _workbench(Visitor(origin, team["junior"]), team["study"])
    return {"posts": POSTS, "pathways": figures, "label_studio": peer}


def double_rated(data):
    """Pages and the recount when two of ten raters have labelled every post."""
    import random

    from annotator.domain.schemes import builtin_scheme
    from annotator.domain.sentences import sentence_spans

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
        figures, team = _in_and_out(pathways, file, POSTS)
        figures |= pathways.inside(recount)
        pathways.inside(skip_summaries)
        with serving(pathways.home) as (_, origin):
            time.sleep(15)
            return figures | {"page_ms": _pages(Visitor(origin, team["admin"]), team["study"])}


def skip_summaries():
    from django.db import connection

    from annotator.models import Item

    Item.objects.filter(needs_summary=True).update(needs_summary=False)
    connection.cursor().execute("VACUUM ANALYZE")


def million(data):
    with scratch_home() as pathways:
        write_lines(made_up_posts(data, 1_000_000), file := pathways.folder / "posts.jsonl")
        return _in_and_out(pathways, file, 1_000_000)[0]


ROWS = {"side-by-side": side_by_side, "double-rated": double_rated, "million": million}
