from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import yaml
from django.db import transaction

from annotator.actions.labelling.answering import Answer, submit_annotation
from annotator.actions.labelling.queue import claim_next
from annotator.actions.studies.projects import create_project, open_study
from annotator.actions.triage.settings import configure_project
from annotator.domain.choices import Choice
from annotator.domain.studies.schemes import DEFAULT_SCHEME, builtin_scheme
from annotator.formats.datasets.writers.posts import write_lines
from annotator.management.commands import serve
from annotator.models import Import, Project, Role, Study, User
from annotator.pipelines.posts.importing.files import import_file
from annotator.pipelines.posts.screening import screen_study
from inference.summaries.interface import join_sentences

CAST = {"Jia": Role.JUNIOR, "Jon": Role.JUNIOR, "Sara": Role.SENIOR, "Ada": Role.ADMIN}
POSTS_FILE = Path(__file__).parent.parent / "demo_posts.yaml"
# Positions in that file: those that both juniors have done, and those that only Jon has.
DONE = (2, 3, 4, 9, 10, 13, 14, 17)
BEGUN = (0, 7)
FLAGGED = "Thanks for listening, all of you. I have written a goodbye note, and it will be tonight."


class Command(serve.Command):
    help = "Serve a fictional team and posts, from a home of their own."

    def welcome(self) -> tuple[str, str]:
        if not Project.objects.exists():
            _load()
        return "The demo is running. Open it and choose who to be:", "/"


@transaction.atomic
def _load() -> None:
    project = create_project("Demo (fictional)", actor=None)
    team = {}
    for name, role in CAST.items():
        email = f"{name.lower()}@example.invalid"
        team[name] = User.objects.create(name=f"{name} (fictional)", email=email, password="!")
        project.memberships.create(user=team[name], role=role)
    study = open_study(project, builtin_scheme(DEFAULT_SCHEME), actor=None)
    posts = yaml.safe_load(POSTS_FILE.read_text("utf-8"))
    order = [*DONE, *BEGUN, *(at for at in range(len(posts)) if at not in DONE + BEGUN)]
    rows = [
        {"text": _text(posts[at]), "split": "test" if at in DONE[1::3] else "train"} for at in order
    ]
    rows.append({"text": FLAGGED, "author": "fictional", "split": "train"})
    with TemporaryDirectory() as folder:
        write_lines(rows, path := Path(folder, "fictional.jsonl"))
        import_file(
            Import(study=study, file_name=path.name),
            path,
            is_dry_run=False,
            progress=lambda done, total: None,
        )
    screen_study(study)
    configure_project(
        project, protocol="Fictional: call the clinician on duty within the hour.", actor=None
    )
    for at in DONE + BEGUN:
        _label(study, team["Jon"], posts[at], differs=True)
        if at in DONE:
            _label(study, team["Jia"], posts[at], differs=False)


def _text(post: list[list[Any]]) -> str:
    return join_sentences([entry[0] for entry in post], "en" if " " in post[0][0] else "zh")


def _label(study: Study, rater: User, post: list[list[Any]], *, differs: bool) -> None:
    seat = claim_next(study, actor=rater)
    assert seat
    keys = [other[0]["other"] if differs and other else key for _, key, *other in post]
    choices = {Choice(unit, key) for unit, key in enumerate(keys) if key}
    submit_annotation(study, seat.pk, Answer(choices), based_on=0, actor=rater)
