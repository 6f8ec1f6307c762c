"""Gold items, and the practice and qualifying rounds made of them."""

from django.db import transaction
from django.db.models import Max
from django.utils.translation import gettext_noop

from annotator.access import UNFINISHED, Right, require
from annotator.actions.labelling.queue import take_turn
from annotator.actions.labelling.settling import checked_note, lock_item, pause_gold
from annotator.actions.privacy.audit import record
from annotator.actions.triage.exposure import takes_flagged_now
from annotator.domain.errors import Refusal
from annotator.models import Annotation, Assignment, Gold, Item, Split, Study, User
from annotator.queries.labelling.calibration import gold_for

Status, Purpose = Assignment.Status, Assignment.Purpose
ROUND_SIZE = 10
NOTHING_YET = gettext_noop("There are no posts for this yet. Ask a senior to add gold items.")


@transaction.atomic
def make_gold(item: Item, use: str, explanation: str, *, actor: User) -> None:
    """An empty use makes it an ordinary item again."""
    study = item.study
    require(actor, study.project_id, Right.REVIEW)
    item = lock_item(item.pk)
    if not use:
        Gold.objects.filter(item=item).delete()
        pause_gold([item.pk])
    elif item.post.split == Split.TEST:
        raise Refusal(gettext_noop("A post of the test split cannot be gold."))
    elif not item.final or item.final.kind == Annotation.Kind.RATING:
        raise Refusal(
            gettext_noop("Only a post that a senior has decided or confirmed can be gold.")
        )
    else:
        fields = {"study": study, "use": use, "explanation": checked_note(item, explanation)}
        Gold.objects.update_or_create(item=item, defaults=fields)
    record("gold.changed", item, actor=actor, project_id=study.project_id, item_id=item.pk, use=use)


@transaction.atomic
def start_training(study: Study, purpose: str, *, actor: User) -> None:
    """Reserve a round of practice or qualifying items, those least often met first."""
    member = take_turn(study, actor)
    earlier = study.assignments.filter(rater=actor, purpose=purpose)
    if earlier.filter(status__in=UNFINISHED).exists():
        return
    met = list(earlier.values_list("item", flat=True))
    items = gold_for(study, member, purpose, takes_flagged=takes_flagged_now(member, study))
    ids = sorted(items.order_by("?").values_list("pk", flat=True), key=met.count)
    if not ids:
        raise Refusal(NOTHING_YET)
    attempt = earlier.aggregate(last=Max("round", default=0))["last"] + 1
    Assignment.objects.bulk_create(
        Assignment(
            item_id=item_id,
            study=study,
            rater=actor,
            purpose=purpose,
            round=attempt,
            status=Status.RESERVED,
        )
        for item_id in ids[:ROUND_SIZE]
    )
