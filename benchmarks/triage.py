"""Finding people at risk: on timelines, and in time."""

import json
import time
from urllib.request import Request, urlopen

from annotator.formats.datasets.writers.posts import write_lines
from benchmarks.corpora import json_lines, made_up_posts, table
from benchmarks.homes import scratch_home
from inference.timelines.metrics import alarm_figures
from tests.serving import serving


def timelines(data, recipes):
    folder, figures = data / "timelines", {}
    gold = {row["Subject"]: row["label"] == "1" for row in table(folder / "test_gold.csv", ",")}
    with scratch_home() as pathways:
        flags = ["--project", "tl", "--scheme", "suicide-risk-timeline"]
        pathways(
            "import_posts",
            folder / "train.jsonl",
            "--gold",
            folder / "train_gold.csv",
            *flags,
            "--split",
            "train",
        )
        for recipe in recipes:
            seconds = (
                pathways("train", *flags, "--recipe", recipe, "--promote")["seconds"]
                if recipe != "starter"
                else 0
            )
            pathways("predict", folder / "test.jsonl", *flags, "--output", pathways.folder / "out")
            rows = json_lines(pathways.folder / "out")
            found = alarm_figures(
                [gold[row["author"]] for row in rows], [row["round"] for row in rows]
            )
            figures[recipe] = {name: value and round(value, 3) for name, value in found.items()} | {
                "seconds": seconds
            }
    return figures


def go_live():
    from annotator.actions.accounts.tokens import create_token
    from annotator.actions.learning.registry import request_training
    from annotator.models import Project, User

    Project.objects.update(is_live=True)
    admin = User.objects.create(name="admin", email="admin@example.invalid")
    for project in Project.objects.all():
        project.memberships.create(user=admin, role="admin")
    studies = {project.name: project.first_study for project in Project.objects.all()}
    job = request_training(studies["cd"], "best", actor=admin)
    return {
        "token": create_token(admin, name="benchmark", scope="write", days=1),
        "study": str(studies["live"].pk),
        "training": f"{studies['cd'].pk}/jobs/{job.pk}",
    }


def live_flag(data):
    with scratch_home() as pathways:
        file = data / "weibo" / "train_data_with_header.tsv"
        pathways(
            "import_posts", file, "--project", "cd", "--scheme", "distortions", "--split", "train"
        )
        pathways("agreement", "--project", "cd")  # Screens them, so that training starts at once.
        write_lines(made_up_posts(data, 100_000), file := pathways.folder / "posts.jsonl")
        pathways("import_posts", file, "--project", "live")
        given = pathways.inside(go_live)
        with serving(pathways.home) as (_, origin):

            def call(path, body=None):
                headers = {
                    "Authorization": f"Bearer {given['token']}",
                    "Content-Type": "application/json",
                }
                request = Request(
                    f"{origin}/api/v1/studies/{path}", body and json.dumps(body).encode(), headers
                )
                return json.load(urlopen(request))

            while call(given["training"])["state"] != "running":
                time.sleep(1)
            time.sleep(45)
            waits = []
            for number in range(8):  # Every other one has no explicit phrase, and needs the model.
                text = f"{'今晚我准备跳楼' if number % 2 else '真的撑不下去了，只想永远睡过去，再见了大家'}。第{number}次。"
                started = time.monotonic()
                call(f"{given['study']}/posts", {"posts": [{"text": text}]})
                while not any(
                    flag["text"] == text
                    for flag in call(f"{given['study']}/flags?page_size=1000")["results"]
                ):
                    assert time.monotonic() - started < 120
                    time.sleep(0.5)
                waits.append(round(time.monotonic() - started, 1))
            running = [
                job["title"]
                for job in call(f"{given['study']}/jobs")["results"]
                if job["state"] == "running"
            ]
            return {
                "seconds": waits,
                "training": call(given["training"])["state"],
                "running": running,
            }


ROWS = {
    "timelines": lambda data: timelines(data, ["starter", "quick", "best"]),
    "timelines-paper": lambda data: timelines(data, ["paper"]),
    "live-flag": live_flag,
}
