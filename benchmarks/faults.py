"""Fifty faults while raters work, on the shape that tests/hospital.py starts."""

import random
import subprocess
import tempfile
import threading
import time
from collections import Counter
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

import psycopg
import requests

from tests.hospital import Hospital, eventually

RATERS = 6
KEYS = ["a.life", "b.labeling", "c.emotional"]
JOBS = {  # Each kind of job, a table that it writes, and the worker that runs it.
    "importing": ("author", "worker-1"),
    "screening": ("flag", "worker-1"),
    "exporting": ("exportfile", "worker-1"),
    "summarising": ("summary", "worker-1"),
    "erasing": ("erasure", "worker-1"),
    "suggesting": ("prediction", "worker-2"),
    "training": ("trainedmodel", "worker-2"),
}
FAULTS = [*JOBS] + ["web"] * 18 + ["redis"] * 8 + ["postgres"] * 7 + ["twice"] * 7 + ["disk"] * 3


def make_team():
    from annotator.actions.accounts.tokens import create_token
    from annotator.models import Project, User

    Project.objects.update(daily_cap=100_000)
    project, tokens = Project.objects.get(), []
    for number in range(RATERS + 1):
        user = User.objects.create(name=f"Rater {number}", email=f"{number}@example.invalid")
        project.memberships.create(user=user, role="junior" if number else "admin")
        tokens.append(create_token(user, name="benchmark", scope="write", days=1))
    return {"tokens": tokens, "study": str(project.first_study.pk)}


@contextmanager
def small_disk(folder):
    """Needs root. Every home and the database lie on it."""
    folder.mkdir()
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=1500m", "tmpfs", folder], check=True)
    try:
        yield folder
    finally:
        subprocess.run(["umount", "--lazy", folder], check=True)


def _posts(name, size):
    """One of them is flagged."""
    return "text,author\n" + "".join(
        f"今天又没做好第{n}件事。我真没用{name}。{'今晚想跳楼。' * (n == 7)},{name}-{n}\n"
        for n in range(size)
    )


class Ward:
    def __init__(self, site, team):
        self.site, self.study = site, f"{site.origin}/api/v1/studies/{team['study']}"
        self.admin, self.numbers = site.client(team["tokens"][0]), count()
        self.acknowledged, self.is_over = {}, threading.Event()
        self.raters = [
            threading.Thread(target=self.rate, args=[token], daemon=True)
            for token in team["tokens"][1:]
        ]

    def rate(self, token):
        """Like the workbench, send the same answer again until it is acknowledged."""
        client, answer = self.site.client(token), None
        while not self.is_over.wait(0.5):
            with suppress(requests.RequestException):
                if (
                    not answer
                    and (reply := client.post(f"{self.study}/queue", timeout=20)).status_code == 200
                ):
                    seat = reply.json()
                    answer = {
                        "assignment": seat["id"],
                        "labels": [[random.choice(KEYS[:2])] for _ in seat["units"]],
                    }
                if (
                    answer
                    and (
                        reply := client.post(f"{self.study}/annotations", json=answer, timeout=20)
                    ).status_code
                    < 500
                ):
                    if reply.ok:
                        self.acknowledged[answer["assignment"]] = answer["labels"]
                    answer = None

    def query(self, statement, *values):
        with psycopg.connect(self.site.environment["DATABASE_URL"], autocommit=True) as database:
            return database.execute(statement, values or None).fetchall()

    def ask(self, path, **content):
        return eventually(
            lambda: (
                (
                    reply := self.admin.post(f"{self.study}/{path}", timeout=30, **content)
                ).status_code
                < 500
                and reply.json()
            )
        )

    def start_job(self, kind):
        number = next(self.numbers)
        if kind == "exporting":
            self.ask("datasets", json={"format": "xlsx", "is_final_only": False})
        elif kind == "training":
            self.ask("models", json={})
        elif kind == "erasing":
            self.ask("erasures", json={"author": f"first-{2999 - number}"})
        elif kind != "summarising":  # Raters cause those.
            self.ask("imports", files={"file": ("posts.csv", _posts(f"file{number}", 300))})

    def inject(self, fault):
        """Return whether a job of the wanted kind was running when its worker was killed."""
        site, was_running = self.site, False
        if fault in JOBS:
            was_running = self.kill_mid_job(fault)
        elif name := {
            "web": random.choice(["web-1", "web-2"]),
            "redis": "redis",
        }.get(fault):
            if fault == "redis":
                self.start_job("exporting")
            site.kill(name)
            site.start(name)
        elif fault == "postgres":
            site.kill_postgres()
        elif fault == "twice":
            self.start_job("importing")
            self.deliver_again()
        else:
            self.start_job("exporting")
            with suppress(OSError), (site.disk / "filler").open("wb", buffering=0) as filler:
                while True:
                    filler.write(bytes(2**20))
            time.sleep(6)
            (site.disk / "filler").unlink()
        time.sleep(2)
        before = len(self.acknowledged)
        eventually(lambda: len(self.acknowledged) > before)
        return was_running

    def kill_mid_job(self, kind):
        """Most jobs are over in a moment, so hold one up at its last write with a lock."""
        table, worker = JOBS[kind]
        with psycopg.connect(self.site.environment["DATABASE_URL"]) as holder:
            if kind == "erasing":  # Its request writes to that table too.
                self.start_job(kind)
            holder.execute(f"LOCK annotator_{table} IN SHARE MODE")
            if kind != "erasing":
                self.start_job(kind)
            blocked = "SELECT FROM pg_locks WHERE NOT granted AND relation = %s::regclass"
            deadline = time.monotonic() + 240
            while (
                not (caught := self.query(blocked, f"annotator_{table}"))
                and time.monotonic() < deadline
            ):
                time.sleep(0.3)
            self.site.kill(worker)
        self.site.start(worker)
        return bool(caught)

    def deliver_again(self):
        from celery import Celery

        with Celery(
            broker=self.site.environment["PATHWAYS_BROKER_URL"], set_as_current=False
        ) as app:
            for job, queue in (
                self.query("SELECT id, queue FROM annotator_job ORDER BY created_at DESC LIMIT 5")
                * 2
            ):
                app.send_task("run_job", [str(job)], queue=queue)

    def audit(self):
        stored = {}
        for seat, labels in self.query(
            "SELECT assignment_id, (SELECT json_agg(json_build_array(key) ORDER BY unit) FROM annotator_mark "
            "WHERE annotation_id = answer.id) FROM annotator_annotation answer WHERE kind = 'rating'"
        ):
            stored.setdefault(seat, []).append(labels)
        files = self.query("SELECT id, size FROM annotator_exportfile")
        return {
            "acknowledged": len(self.acknowledged),
            "lost_or_changed": sum(
                labels not in stored.get(seat, []) for seat, labels in self.acknowledged.items()
            ),
            "doubled": sum(len(answers) > 1 for answers in stored.values()),
            "files": len(files),
            "partial_files": sum(
                len(self.admin.get(f"{self.study}/files/{file}").content) != size
                for file, size in files
            ),
            "partial_imports": self.query("SELECT count(*) FROM annotator_post WHERE id > 3000")[0][
                0
            ]
            % 300,
            "jobs": dict(self.query("SELECT state, count(*) FROM annotator_job GROUP BY state")),
            "failures": self.query(
                "SELECT kind, error ->> 'message', error -> 'values' ->> 'kind', count(*) FROM annotator_job WHERE state = 'failed' GROUP BY 1, 2, 3"
            ),
            "failed_silently": self.query(
                "SELECT count(*) FROM annotator_job WHERE state = 'failed' AND error IS NULL"
            )[0][0],
        }


def faults(data):
    with (
        tempfile.TemporaryDirectory() as name,
        small_disk(Path(name, "disk")) as disk,
        Hospital(Path(name), disk) as site,
    ):
        (file := Path(name, "posts.csv")).write_text(_posts("first", 3000))
        site.run("import_posts", file, "--project", "ward")
        site.run("agreement", "--project", "ward")
        code = (
            "import json; from benchmarks.faults import make_team; print(json.dumps(make_team()))"
        )
        ward = Ward(site, site.run("shell", "--no-imports", "-c", code))
        site.open_doors()
        for rater in ward.raters:
            rater.start()
        eventually(lambda: len(ward.acknowledged) > 40)
        caught = Counter(
            fault for fault in random.Random(0).sample(FAULTS, len(FAULTS)) if ward.inject(fault)
        )
        ward.is_over.set()
        for rater in ward.raters:
            rater.join()
        eventually(
            lambda: (
                not ward.query("SELECT FROM annotator_job WHERE state IN ('queued', 'running')")
            ),
            600,
        )
        return {"faults": Counter(FAULTS), "killed_mid_job": caught} | ward.audit()


ROWS = {"faults": faults}
