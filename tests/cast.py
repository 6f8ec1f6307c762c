"""The cast. The initial gives the role, and each acts through the real URLs."""

import contextlib
import io
import json
import uuid

from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.test import Client
from django.urls import reverse

from annotator.actions.accounts.tokens import create_token
from annotator.actions.studies.projects import configure_study
from annotator.domain.errors import Refusal
from annotator.models import Job, Role, Study, User
from annotator.pipelines.operations.running import run_job
from annotator.pipelines.operations.sweeping import sweep

MODEL_JOBS = ("learning.suggest", "pathways.check", "triage.score")


def work_off(*, models=False):
    """Do what the workers would. Jobs that need a pretrained model wait unless asked for."""
    sweep()
    waiting = Job.objects.filter(state="queued").order_by("created_at")
    while job := (waiting if models else waiting.exclude(kind__in=MODEL_JOBS)).first():
        with contextlib.suppress(Refusal):
            run_job(job.pk)


def command(*words):
    output = io.StringIO()
    call_command(*map(str, words), stdout=output, stderr=io.StringIO())
    return json.loads(output.getvalue()) if "--json" in words else output.getvalue()


def json_lines(rows):
    return "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows).encode()


def read_lines(path):
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def url(name, study, *arguments):
    return reverse(name, args=[study.pk, *arguments])


def final_labels(item):
    item.refresh_from_db()
    return item.final and dict(item.final.choices_on(item))


class Person:
    def __init__(self, name, role):
        self.role = role
        self.user = User.objects.create(
            name=name, email=f"{name.lower()}@example.invalid", is_owner=role == Role.ADMIN
        )
        self.client = Client()
        self.client.force_login(self.user)

    def gets(self, name, study, *arguments, **query):
        return self.client.get(url(name, study, *arguments), query)

    def reads(self, name, study, *arguments, **query):
        response = self.gets(name, study, *arguments, **query)
        assert response.status_code == 200
        return response.text

    def posts(self, name, study, /, *arguments, **fields):
        return self.client.post(url(name, study, *arguments), fields, follow=True)

    def sends(self, name, study, *arguments, **body):
        path = url(name, study, *arguments)
        return self.client.post(
            path, body, "application/json", headers={"Accept": "application/json"}
        )

    def api(self, scope="write"):
        token = create_token(self.user, name="test", scope=scope, days=1)
        return Client(headers={"Authorization": f"Bearer {token}"})

    def opens_study(self, *team, scheme="abcd", name="Study", **settings):
        self.client.post(reverse("new_project"), {"name": name, "scheme": scheme})
        study = Study.objects.get(project__name=name)
        for person in team:
            study.project.memberships.create(user=person.user, role=person.role)
        configure_study(study, actor=self.user, gold_share=0, **settings)
        return study

    def uploads(self, study, content, name="posts.jsonl"):
        self.posts("imports", study, file=SimpleUploadedFile(name, content))
        work_off()
        return study.imports.latest("created_at")

    def imports(self, study, content, name="posts.jsonl", **fields):
        batch = self.uploads(study, content, name)
        self.posts("import", study, batch.pk, confirm="", **fields)
        work_off()
        batch.refresh_from_db()
        return batch

    def adds_posts(self, study, *posts):
        rows = [
            {"split": "train"} | ({"text": post} if isinstance(post, str) else post)
            for post in posts
        ]
        batch = self.imports(study, json_lines(rows))
        assert batch.state == "stored", batch.job.error_text
        return list(study.items.filter(post__gte=batch.first_post_id).order_by("pk"))

    def adds_post(self, study, text, **fields):
        return self.adds_posts(study, {"text": text} | fields)[0]

    def claims(self, study):
        return self.gets("workbench", study).context.get("seat")

    def answer(self, seat, labels, **changes):
        keys = [labels.get(unit, "").split() for unit in range(len(seat["spans"]))]
        body = {
            "labels": keys,
            "decided": [True] * len(keys),
            "spans": seat["spans"],
            "unsure": [],
            "note": "",
        }
        stamp = {"tab": uuid.uuid4().hex[:8], "sequence": 1, "based_on": seat["stamp"]}
        return body | stamp | {"seconds": 5, "revision": seat["revision"]} | changes

    def submits(self, item, labels, **changes):
        seat = self.claims(item.study)
        assert seat["item"] == item.pk
        response = self.sends(
            "submit", item.study, seat["id"], **self.answer(seat, labels, **changes)
        )
        assert response.status_code == 200, response.text
        return seat

    def disputes(self, study, **filters):
        return list(self.gets("review_queue", study, **filters).context["page"])

    def decides(self, item, labels, reason="", version=None):
        desk = self.gets("review_item", item.study, item.pk).context["desk"]
        keys = [labels.get(unit, "").split() for unit in range(len(desk["labels"]))]
        return self.sends(
            "decide",
            item.study,
            item.pk,
            labels=keys,
            reason=reason,
            version=version or desk["version"],
        )
