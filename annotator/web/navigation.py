"""The side menu, and what templates may ask about the visitor's rights."""

from typing import Any, NamedTuple

from django.conf import settings
from django.http import HttpRequest
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from annotator.access import Right, may
from annotator.models import Flag, Study
from annotator.queries.triage.flags import few_counted, flags_in

READ, REVIEW, MANAGE = Right.READ, Right.REVIEW, Right.MANAGE
# Triage stands outside the stages, so that its count is never folded away.
MENU = [
    ("", [("dashboard", _("Overview"), READ), ("triage", _("Triage"), Right.TRIAGE)]),
    (
        _("Prepare"),
        [
            ("imports", _("Import"), MANAGE),
            ("guide", _("Guide"), READ),
            ("team", _("Team"), MANAGE),
            ("batches", _("Batches"), REVIEW),
        ],
    ),
    (
        _("Labelling"),
        [
            ("workbench", _("Label posts"), READ),
            ("my_work", _("My work"), READ),
            ("practice", _("Practice"), READ),
            ("posts", _("Search posts"), READ),
        ],
    ),
    (
        _("Review"),
        [
            ("review_queue", _("Review"), REVIEW),
            ("pathways", _("Summaries"), REVIEW),
            ("agreement", _("Agreement"), REVIEW),
            ("calibration", _("Calibration"), REVIEW),
        ],
    ),
    (_("Findings"), [("findings", _("Findings"), REVIEW), ("datasets", _("Export"), MANAGE)]),
    (_("Models"), [("models", _("Models"), MANAGE), ("prompt_lab", _("Prompt lab"), REVIEW)]),
    (
        _("Settings"),
        [
            ("study_settings", _("Settings"), MANAGE),
            ("jobs", _("Jobs"), MANAGE),
            ("audit", _("Audit trail"), Right.AUDIT),
        ],
    ),
]


class Link(NamedTuple):
    name: str
    title: object
    url: str
    is_current: bool


class Stage(NamedTuple):
    heading: object  # Empty where the links stand on their own.
    links: list[Link]

    @property
    def is_current(self) -> bool:
        return any(link.is_current for link in self.links)


def _menu(study: Study, path: str) -> list[Stage]:
    """A junior's few links need no stages, and nor does a link that is alone in its own."""

    def link(name: str, title: object) -> Link:
        url = reverse(name, args=[study.pk])
        return Link(name, title, url, path == url or (name != "dashboard" and path.startswith(url)))

    stages = [
        Stage(heading, [link(name, title) for name, title, right in links if may(study, right)])
        for heading, links in MENU
    ]
    return [
        stage if may(study, REVIEW) and len(stage.links) > 1 else Stage("", stage.links)
        for stage in stages
        if stage.links
    ]


def navigation(request: HttpRequest) -> dict[str, Any]:
    study = getattr(request, "study", None)
    common = {"is_demo": settings.IS_DEMO, "idle_seconds": settings.SESSION_COOKIE_AGE}
    if not study:
        return common
    waiting = flags_in(study.project, Flag.State.OPEN)
    return common | {
        "flag_count": lambda: few_counted(waiting),
        "has_overdue_flags": study.project.is_live
        and may(study, Right.TRIAGE)
        and waiting.filter(is_overdue=True).exists,
        "study": study,
        "may_review": may(study, Right.REVIEW),
        "may_manage": may(study, Right.MANAGE),
        "menu": _menu(study, request.path),
    }
