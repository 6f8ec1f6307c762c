"""Whether juniors must qualify, and who has."""

from django.db import transaction
from django.db.models import Avg, Count, Q
from django.utils.translation import gettext_noop

from annotator.access import UNFINISHED, Right, require
from annotator.actions.labelling.releasing import release_forbidden_seats
from annotator.actions.privacy.audit import record
from annotator.domain.errors import Refusal
from annotator.models import Assignment, Gold, Qualification, Study, User
from annotator.queries.labelling.calibration import gold_in_use, juniors_of

Status, Purpose = Assignment.Status, Assignment.Purpose


@transaction.atomic
def require_qualifying(study: Study, *, is_required: bool, pass_mark: float, actor: User) -> None:
    """Juniors who are at work already carry on, unless they have taken the round and failed."""
    require(actor, study.project_id, Right.REVIEW)
    juniors = list(juniors_of(study).order_by("pk").select_for_update(no_key=True, of=["self"]))
    was_required = Study.objects.get(pk=study.pk).requires_pass
    is_new = is_required and not was_required
    if is_new and not gold_in_use(study, Gold.Use.QUALIFYING).exists():
        raise Refusal(
            gettext_noop("There is nothing to qualify on yet. Add gold items for the round first.")
        )
    study.requires_pass, study.pass_mark = is_required, pass_mark
    study.save(update_fields=["requires_pass", "pass_mark"])
    if is_new:
        begun = study.assignments.filter(Q(revision__gt=0) | Q(draft__isnull=False))
        for member in juniors:
            is_at_work = begun.filter(rater=member.user, purpose=Purpose.WORK).exists()
            if is_at_work and not study.qualifications.filter(rater=member.user).exists():
                excuse_rater(study, member.user, actor=actor)
            release_forbidden_seats(study, member)
    record(
        "study.configured",
        study,
        actor=actor,
        project_id=study.project_id,
        requires_pass=is_required,
        pass_mark=pass_mark,
    )


@transaction.atomic
def excuse_rater(study: Study, rater: User, *, actor: User) -> None:
    require(actor, study.project_id, Right.REVIEW)
    excuse, is_new = study.qualifications.get_or_create(
        rater=rater, attempt=Qualification.EXCUSED, defaults={"has_passed": True}
    )
    if is_new:
        record("rater.excused", excuse, actor=actor, project_id=study.project_id, to=rater.pk)


def conclude_qualifying(study: Study, rater: User) -> None:
    """Mark each round that has no item left. Skipping is free, but half must be answered."""
    marked = study.qualifications.filter(rater=rater).values("attempt")
    seats = study.assignments.filter(rater=rater, purpose=Purpose.QUALIFYING)
    rounds = (
        seats.exclude(round__in=marked)
        .values_list("round")
        .annotate(
            mean=Avg("score", default=0),
            answered=Count("pk", filter=Q(status=Status.SUBMITTED)),
            skipped=Count("pk", filter=Q(status=Status.SKIPPED)),
            left=Count("pk", filter=Q(status__in=UNFINISHED)),
        )
    )
    for attempt, score, answered, skipped, left in rounds:
        if left or not answered + skipped:  # A round that was withdrawn whole is no failure.
            continue
        has_passed = answered >= skipped and score >= study.pass_mark
        result, is_new = study.qualifications.get_or_create(
            rater=rater, attempt=attempt, defaults={"score": score, "has_passed": has_passed}
        )
        if is_new:
            record(
                "rater.examined",
                result,
                actor=rater,
                project_id=study.project_id,
                passed=has_passed,
            )
