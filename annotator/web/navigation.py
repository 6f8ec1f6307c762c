"""The side menu, and what templates may ask about the visitor's rights."""

from typing import Any

from django.conf import settings
from django.http import HttpRequest
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from annotator.access import Right, may
from annotator.models import Flag
from annotator.queries.triage import few_counted, flags_in

MENU = [
    (
        "",
        Right.READ,
        [
            ("dashboard", _("Overview")),
            ("workbench", _("Label posts")),
            ("my_work", _("My work")),
            ("posts", _("Search posts")),
            ("guide", _("Guide")),
            ("practice", _("Practice")),
        ],
    ),
    (
        _("Seniors"),
        Right.REVIEW,
        [
            ("triage", _("Triage")),
            ("review_queue", _("Review")),
            ("pathways", _("Summaries")),
            ("agreement", _("Agreement")),
            ("calibration", _("Calibration")),
            ("prompt_lab", _("Prompt lab")),
        ],
    ),
    (
        _("Admins"),
        Right.MANAGE,
        [
            ("imports", _("Import")),
            ("datasets", _("Export")),
            ("models", _("Models")),
            ("team", _("Team")),
            ("study_settings", _("Settings")),
            ("jobs", _("Jobs")),
            ("audit", _("Audit trail")),
        ],
    ),
]


def navigation(request: HttpRequest) -> dict[str, Any]:
    study = getattr(request, "study", None)
    common = {"is_demo": settings.IS_DEMO, "idle_seconds": settings.SESSION_COOKIE_AGE}
    if not study:
        return common

    def link(name: str, title: object) -> dict[str, Any]:
        url = reverse(name, args=[study.pk])
        is_current = request.path == url or (name != "dashboard" and request.path.startswith(url))
        return {"url": url, "title": title, "is_current": is_current, "name": name}

    waiting = flags_in(study.project, Flag.State.OPEN)
    return common | {
        "flag_count": lambda: few_counted(waiting),
        "has_overdue_flags": study.project.is_live
        and may(study, Right.TRIAGE)
        and waiting.filter(is_overdue=True).exists,
        "study": study,
        "may_review": may(study, Right.REVIEW),
        "may_manage": may(study, Right.MANAGE),
        "menu": [
            (title, [link(*entry) for entry in links])
            for title, right, links in MENU
            if may(study, right)
        ],
    }
