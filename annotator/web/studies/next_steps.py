"""What the overview tells each person to do next."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from django.urls import reverse
from django.utils.translation import gettext as _

from annotator.access import UNFINISHED, Right, may
from annotator.models import Flag, Study, User
from annotator.queries.labelling.reviews import open_questions
from annotator.queries.triage.flags import flags_in

FEWEST_FOR_BATCHES = 100


class Step(NamedTuple):
    why: str
    title: str
    url: str


def next_steps(study: Study, user: User, states: Mapping[str, int]) -> Iterator[Step]:
    """The most pressing first. Each is looked for only when the ones before it have been taken."""

    def step(why: str, title: str, name: str) -> Step:
        return Step(why, title, reverse(name, args=[study.pk]))

    is_senior, is_admin = may(study, Right.REVIEW), may(study, Right.MANAGE)
    unlabelled = states["open"] + states["screening"]
    if is_senior and study.project.is_live and flags_in(study.project, Flag.State.OPEN).exists():
        yield step(
            _("Posts that may show risk are waiting for a clinician."), _("Triage"), "triage"
        )
    if is_admin and not any(states.values()):
        yield step(_("The study has no posts yet."), _("Import posts"), "imports")
    if is_senior and states["disputed"]:
        yield step(
            _("Posts waiting for a senior’s decision: %(count)s.") % {"count": states["disputed"]},
            _("Review"),
            "review_queue",
        )
    if is_senior and open_questions(study).exists():
        yield step(_("Raters are waiting for an answer."), _("Questions"), "questions")
    is_alone = study.project.memberships.filter(is_active=True).count() < 2
    if is_admin and is_alone and (unlabelled or not states["final"]):
        yield step(_("Two juniors and a senior make a team."), _("Invite your team"), "team")
    has_own = study.assignments.filter(rater=user, status__in=UNFINISHED).exists()
    label = step(_("Posts are waiting to be labelled."), _("Label posts"), "workbench")
    if has_own or (states["open"] and not is_senior):
        yield label
    if is_senior and states["open"] > FEWEST_FOR_BATCHES and not study.batches.exists():
        yield step(_("A random sample can stand for all the posts."), _("Draw a batch"), "batches")
    if is_senior and states["final"]:
        yield step(
            _("See how common each label is, and compare groups."), _("Findings"), "findings"
        )
    if is_senior and states["open"] and not has_own:
        yield label
