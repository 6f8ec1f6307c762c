"""Checking the screen on a project's own posts: seniors rate a random few that it passed over."""

from django.db import transaction
from django.utils.translation import gettext_noop

from annotator.access import Right, require
from annotator.actions.privacy.audit import record
from annotator.actions.triage.flags import raise_flags
from annotator.domain.errors import Conflict, Refusal
from annotator.models import Flag, Project, User
from annotator.models.triage import SampledPost
from annotator.queries.triage.samples import next_draw

SAMPLE_SIZES = (50, 100, 300)


@transaction.atomic
def draw_sample(project: Project, size: int, *, actor: User) -> None:
    """Nothing is drawn while a sample is unfinished, so that none is dropped for how it looks."""
    require(actor, project.pk, Right.TRIAGE)
    Project.objects.select_for_update(no_key=True).values("pk").get(pk=project.pk)
    if next_draw(project):
        return
    passed = project.posts.filter(flag=None, draw=None).exclude(risk=None).exclude(text="")
    drawn = list(passed.order_by("?").values_list("pk", flat=True)[:size])
    if not drawn:
        raise Refusal(gettext_noop("There is no screened, unflagged post left to draw."))
    sample = project.samples.create(population=passed.count())
    SampledPost.objects.bulk_create(SampledPost(sample=sample, post_id=pk) for pk in drawn)
    record("sample.drawn", sample, actor=actor, project_id=project.pk, count=len(drawn))


@transaction.atomic
def rate_draw(draw: SampledPost, rating: str, *, actor: User) -> None:
    """A post that shows any risk gets its flag. A senior may correct her own rating only."""
    project_id = draw.post.project_id
    require(actor, project_id, Right.TRIAGE)
    draw.refresh_from_db(from_queryset=SampledPost.objects.select_for_update(no_key=True))
    if draw.rating == rating:
        return
    is_at_risk = rating != Flag.Rating.NONE
    # Where two seniors rated it at once, the one who saw a risk must not be the one turned away.
    if draw.rated_by not in (None, actor) and not (is_at_risk and draw.rating != Flag.Rating.HIGH):
        raise Conflict(gettext_noop("Another senior has rated this post, and it has a flag."))
    draw.rating, draw.rated_by = rating, actor
    draw.save()
    record("sample.rated", draw.post, actor=actor, project_id=project_id, rating=rating)
    if is_at_risk:
        raise_flags([draw.post_id], "sample", actor=actor)
