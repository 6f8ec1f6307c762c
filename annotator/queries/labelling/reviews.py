"""What waits for a senior, and what seniors decided."""

from collections.abc import Sequence
from typing import Any

from django.db.models import Exists, F, OuterRef, QuerySet

from annotator.access import visible_annotations, visible_items
from annotator.domain.choices import Choice, Span, disagreements, keys_by_unit, root_of
from annotator.models import Annotation, Assignment, Item, Question, Study, Summary, Suspect, User
from annotator.queries.labelling.answers import latest_answers


def _not_rated_by(user: User, study: Study) -> QuerySet[Item]:
    own = Assignment.objects.filter(item=OuterRef("pk"), rater=user, purpose="work", revision__gt=0)
    return visible_items(user, study).filter(~Exists(own))


def disputed_items(user: User, study: Study) -> QuerySet[Item]:
    return _not_rated_by(user, study).filter(state=Item.State.DISPUTED).order_by("pk")


def agreed_items(user: User, study: Study) -> QuerySet[Item]:
    """Final without any senior having looked."""
    return _not_rated_by(user, study).filter(
        state=Item.State.FINAL, final__kind=Annotation.Kind.RATING
    )


def unsigned_items(user: User, study: Study) -> QuerySet[Item]:
    unsigned = Summary.objects.filter(item=OuterRef("pk"), state__in=["draft", "stale", "failed"])
    return visible_items(user, study).filter(Exists(unsigned), state=Item.State.FINAL)


def open_questions(study: Study) -> QuerySet[Question]:
    return Question.objects.filter(item__study=study, answered_by=None).order_by("pk")


def suspects(user: User, study: Study) -> QuerySet[Suspect]:
    current = Suspect.objects.filter(item__in=visible_items(user, study), final_id=F("item__final"))
    return current.select_related("item__post").order_by("-confidence")


def overruled_seats(user: User, study: Study) -> QuerySet[Assignment]:
    seats = study.assignments.filter(rater=user, is_overruled=True, item__final__isnull=False)
    return seats.select_related("item__post", "item__final").order_by("-item__final_at")


def answers_shown_to(user: User, item: Item) -> list[Annotation]:
    allowed = set(
        visible_annotations(user, item.study).filter(item=item).values_list("pk", flat=True)
    )
    return [answer for answer in latest_answers(item) if answer.pk in allowed]


def side_by_side(
    text: str, spans: Sequence[Span], sides: Sequence[set[Choice]]
) -> list[dict[str, Any]]:
    """For each sentence, every side's keys, and whether they differ in a parent or a subtype."""
    differing = set(disagreements(*sides))
    keys = [keys_by_unit(side, len(spans)) for side in sides]
    rows = []
    for unit, (start, end) in enumerate(spans):
        own = {key for at, key in differing if at == unit}
        kind = "" if not own else "parent" if own & set(map(root_of, own)) else "subtype"
        rows.append(
            {
                "text": text[start:end],
                "sides": [side[unit] for side in keys],
                "differing": own,
                "kind": kind,
            }
        )
    return rows
