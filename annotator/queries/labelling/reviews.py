"""What waits for a senior, and what seniors decided."""

from django.db.models import Exists, F, OuterRef, QuerySet

from annotator.access import Right, members_with, visible_annotations, visible_items
from annotator.models import Annotation, Assignment, Item, Question, Study, Summary, Suspect, User
from annotator.queries.labelling.answers import latest_answers


def _decidable(user: User, study: Study, items: QuerySet[Item]) -> QuerySet[Item]:
    """Nobody decides what they rated, unless every senior has: it could then never be settled."""
    rated = Assignment.objects.filter(purpose=Assignment.Purpose.WORK, revision__gt=0)
    impartial = members_with(study.project_id, Right.REVIEW).filter(
        ~Exists(rated.filter(item=OuterRef(OuterRef("pk")), rater=OuterRef("user")))
    )
    return items.filter(~Exists(rated.filter(item=OuterRef("pk"), rater=user)) | ~Exists(impartial))


def may_decide(user: User, item: Item) -> bool:
    return _decidable(user, item.study, Item.objects.filter(pk=item.pk)).exists()


def disputed_items(user: User, study: Study) -> QuerySet[Item]:
    disputed = visible_items(user, study).filter(state=Item.State.DISPUTED)
    return _decidable(user, study, disputed).order_by("pk")


def agreed_items(user: User, study: Study) -> QuerySet[Item]:
    """Final without any senior having looked."""
    final = visible_items(user, study).filter(state=Item.State.FINAL)
    return _decidable(user, study, final.filter(final__kind=Annotation.Kind.RATING))


def items_set_aside(user: User, study: Study) -> QuerySet[Item]:
    return visible_items(user, study).filter(state=Item.State.SET_ASIDE).order_by("-pk")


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
