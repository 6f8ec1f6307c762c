"""Whether the corrected estimate is right and narrower, and how fast Findings opens."""

import random
import time
from functools import partial

from annotator.formats.datasets.writers.posts import write_lines
from benchmarks.corpora import json_lines
from benchmarks.homes import scratch_home

SAMPLED = 300
FINAL_POSTS = 100_000


def estimate(data, scheme):
    """The shipped weights learnt from this file, so the intervals are narrower than on new posts."""
    rows = json_lines(data / "stressors" / "train.jsonl")
    labelled = set(random.Random(0).sample(range(len(rows)), SAMPLED))
    hidden = (
        row if at in labelled else {"id": row["id"], "text": row["text"]}
        for at, row in enumerate(rows)
    )
    with scratch_home() as pathways:
        write_lines(hidden, file := pathways.folder / "posts.jsonl")
        pathways("import_posts", file, "--project", "p", "--scheme", scheme, "--random-sample")
        found = pathways("findings", "--project", "p", "--estimate")["labels"]
    result = {"seconds": round(pathways.seconds)}
    for key in sorted({key for row in rows for key in row["labels"]}):
        share, truth = (
            found.get(key) or found[key.replace(".", "_")],
            sum(key in row["labels"] for row in rows) / len(rows),
        )
        alone = share["sample"]["high"] - share["sample"]["low"]
        result[key] = {
            "true": round(truth, 3),
            "interval": [round(share["low"], 3), round(share["high"], 3)],
            "narrower": round(1 - (share["high"] - share["low"]) / alone, 3),
        }
    return result


def skip_screening():
    from django.db import connection

    connection.cursor().execute(
        "UPDATE annotator_post SET text = 'A post that was long ago.', risk = 0;"
        "UPDATE annotator_item SET state = 'final', final_at = now(); ANALYZE"
    )
    return {}


def open_pages():
    from django.db import connection
    from django.test import Client

    from annotator.models import Study, User

    study, user = (
        Study.objects.get(),
        User.objects.create(name="Sara", email="sara@example.invalid"),
    )
    study.project.memberships.create(user=user, role="senior")
    connection.cursor().execute("VACUUM ANALYZE")
    (client := Client(SERVER_NAME="localhost")).force_login(user)
    client.get(f"/studies/{study.pk}/guide/")
    seconds = {}
    for page in ("labels/", "links/", "groups/", "time/", "posts/?label=b.labeling"):
        started = time.monotonic()
        response = client.get(f"/studies/{study.pk}/findings/{page}")
        assert response.status_code == 200 and "Labeling" in response.text, page
        seconds[page.partition("/")[0]] = round(time.monotonic() - started, 2)
    return seconds


def speed(data):
    from annotator.domain.studies.schemes import builtin_scheme

    chance, keys = random.Random(0), [key for key in builtin_scheme("abcd").keys if "." in key]
    rows = (
        {
            "text": f"Post {number}.",
            "author": f"writer{number // 5}",
            "date": f"2025-{chance.randint(1, 12):02}-15",
            "group": "wxyz"[number // 5 % 4],
            "labels": chance.sample(keys, 3),
        }
        for number in range(FINAL_POSTS)
    )
    with scratch_home() as pathways:
        write_lines(rows, file := pathways.folder / "posts.jsonl")
        pathways("import_posts", file, "--project", "p", "--language", "en", "--variable", "group")
        pathways.inside(skip_screening)
        assert pathways("findings", "--project", "p")["posts"] == FINAL_POSTS
        counted = {"count_seconds": round(pathways.seconds), "count_mb": pathways.peak_mb}
        return counted | pathways.inside(open_pages)


ROWS = {
    "estimate": partial(estimate, scheme="abcd"),
    "estimate-own-scheme": partial(estimate, scheme="from-labels"),
    "findings-speed": speed,
}
