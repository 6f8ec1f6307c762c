"""A study with something on every page, and the address of each page."""

from annotator.actions.triage.settings import configure_project
from annotator.models import Assignment, Prediction, Question, TrainedModel, User
from annotator.pipelines.findings.analyses import renew
from annotator.web.urls import in_study
from tests.cast import command, json_lines, url, work_off

MARKUP = "<img src=x onerror=alert(1)>{{ 7|add:7 }}"
JUNIORS_PAGES = ("workbench", "my_work", "feedback", "practice")
OUTSIDE_A_STUDY = """/account/ /projects/ /projects/new/ /projects/new/design/ /erasures/
    /quick-pathway/ /people/ /status/
    /account/second-factor/ /account/password/reset/ /join/gone/ /api/v1/"""


def pages_among(urls, ada, jia):
    """The routes that give a whole page, to whoever works there."""
    outside = {path.strip("/").replace("/", "-"): path for path in OUTSIDE_A_STUDY.split()}

    def is_page(name):
        response = (jia if name in JUNIORS_PAGES else ada).client.get(urls[name])
        return (
            response.status_code == 200 and not response.streaming and b"<main" in response.content
        )

    pages = {name: urls[name] for name in filter(is_page, urls)}
    assert len(pages) > 40
    return pages | outside


def furnish(study, ada, jia, jon, sara):
    """Return each study route's name with its URL."""
    settled = [
        {"text": f"I am a fool {n}. {MARKUP}", "labels": ["b.labeling"], "split": split}
        for n, split in enumerate(["train", "test", "validation"])
    ]
    gold, *_ = ada.adds_posts(
        study, *settled, {"text": "I cried.", "labels": ["a.life"], "split": "test"}
    )
    agreed, decided, disputed, _, _ = ada.adds_posts(
        study,
        {
            "text": "My parents threatened to kick me out. I am worthless. I cried all night.",
            "author": "kit",
        },
        "今天考试又没过。我就是个废物。哭了一下午😭",
        {
            "text": f"I failed one exam. I fail at everything. Mail kim@example.org {MARKUP}",
            "author": "kit",
        },
        "Me han despedido. Soy un inútil.",
        "One for the round.",
    )
    for item in study.items.filter(state="open"):
        Prediction.objects.create(
            item=item, source="starter", spans=item.spans, suggestions=[(0, "a.life")]
        )
    for junior, belief in ((jia, "b.labeling"), (jon, "b.overgeneralization")):
        junior.submits(agreed, {0: "a.social", 1: "b.labeling", 2: "c.emotional"})
        junior.submits(decided, {0: "a.study_work", 1: belief, 2: "c.emotional"})
        junior.submits(disputed, {0: "a.study_work", 1: belief}, note=MARKUP)
    sara.decides(
        decided, {0: "a.study_work", 1: "b.overgeneralization", 2: "c.emotional"}, reason=MARKUP
    )
    seat = jia.claims(study)["id"]
    jia.sends("ask", study, seat, kind="question", span=[0, 5], text=MARKUP)
    sara.posts("protect", study, disputed.pk, escalate="")
    sara.posts(
        "flag", study, disputed.post_id, close="", rating="high", outcome="watching", note=MARKUP
    )
    sara.posts("protect", study, agreed.pk, escalate="")
    User.objects.filter(pk=jon.user.pk).update(name=MARKUP)
    configure_project(study.project, protocol=MARKUP, actor=None)
    sara.posts("gold", study, gold.pk, use="practice", explanation=MARKUP)
    sara.posts("calibration", study, size=1)
    sara.posts("guide_label", study, "a.social", retire="", successors=["a.life"])
    sara.posts("guide_draft", study, note=MARKUP)
    sara.posts("guide_label", study, "d.habitual", save="", name_en=MARKUP)
    study.refresh_from_db()
    work_off()
    revision = agreed.summaries.get(part="a").revision
    sara.posts(
        "pathway",
        study,
        agreed.pk,
        part="a",
        revision=revision,
        edit="",
        text="My parents kicked me out.",
    )
    flag = {"kind": "modality", "start": 11, "end": 17, "evidence": [0, 11, 29]}
    agreed.summaries.filter(part="a").update(
        statements=[{"text": "My parents kicked me out.", "cites": [0], "flags": [flag]}]
    )
    ada.posts("datasets", study, format="csv", is_final_only="final", name=MARKUP)
    batch = ada.uploads(study, json_lines([{"text": f"A new post. {MARKUP}"}, {"text": ""}]))
    for _ in range(2):
        command("train", "--project", study.project.name)
    command(
        "allow_llm",
        "--project",
        study.project.name,
        "--url",
        "http://127.0.0.1:9/v1",
        "--model",
        "tiny",
    )
    renew(study, "findings")
    dataset = study.datasets.get(name=MARKUP)

    values = {
        "seat_id": seat,
        "post_id": disputed.post_id,
        "item_id": agreed.pk,
        "number": 2,
        "author_id": agreed.post.author_id,
        "tab": "links",
        "name": "flow",
        "kind": "csv",
        "key": "a.social",
        "question_id": Question.objects.get().pk,
        "strategy": "basic",
        "import_id": batch.pk,
        "dataset_id": dataset.pk,
        "file_id": dataset.files.get().pk,
        "model_id": TrainedModel.objects.first().pk,
        "job_id": study.jobs.filter(state="queued").first().pk,
    }
    special = {
        "review_item": [disputed.pk],
        "round": [1],
        "pathway_file": [agreed.pk, "svg"],
        "seat": [Assignment.objects.get(item=disputed, rater=jia.user).pk],
        "guide_label": ["b.labeling"],
        "feedback": [Assignment.objects.get(item=decided, rater=jia.user).pk],
    }
    urls = {
        route.name: url(
            route.name, study, *special.get(route.name, map(values.get, route.pattern.converters))
        )
        for route in in_study
    }
    urls["confusion"] += "?first=b.labeling&second=b.overgeneralization"
    urls["similar"] += "?start=0&end=5&key=b"
    urls["findings_posts"] += "?label=b"
    return urls
