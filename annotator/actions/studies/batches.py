"""Drawing batches and giving them to raters, and the languages that raters read."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from random import Random

from django.db import transaction
from django.db.models import Exists, F, Max, OuterRef, QuerySet, Value
from django.utils.translation import gettext_noop

from annotator.access import Right, members_with, require
from annotator.actions.labelling.releasing import release_forbidden_seats
from annotator.actions.labelling.steering import prioritise
from annotator.actions.privacy.audit import record
from annotator.domain.errors import Refusal
from annotator.domain.studies.batches import equal_allocation, share_out
from annotator.models import Assignment, Item, Membership, Study, User
from annotator.models.studies.batches import Batch, UnreadLanguage
from annotator.queries.findings.variables import digest_in
from annotator.queries.labelling.eligibility import must_qualify, unsuited_to
from annotator.queries.studies.batches import corpus_items

MOST_IN_BATCH = 10_000
MOST_STRATA = 50


@dataclass(frozen=True, kw_only=True)
class Plan:
    name: str
    size: int
    raters: Sequence[int]  # Users' ids.
    double_share: float
    due_on: date | None = None
    stratum: str = ""  # A variable.
    found: QuerySet[Item] | None = None  # What a search found.

    @property
    def method(self) -> str:
        if self.found is not None:
            return Batch.Method.SEARCH
        return Batch.Method.STRATIFIED if self.stratum else Batch.Method.RANDOM


@transaction.atomic
def draw_batch(study: Study, plan: Plan, *, actor: User) -> Batch:
    """A random draw takes no notice of what has been labelled, or it would not be random.

    Drawn posts that someone has begun stay with those raters.
    """
    require(actor, study.project_id, Right.REVIEW)
    Study.objects.select_for_update(no_key=True).get(pk=study.pk)
    members = _checked_raters(study, plan)
    if study.items.filter(state=Item.State.SCREENING).exists():
        raise Refusal(
            gettext_noop("Some posts are still being prepared. Draw the batch afterwards.")
        )
    random = Random()
    last = study.items.aggregate(last=Max("pk", default=0))["last"]
    if not (drawn := _draw(study, plan, last, random)):
        raise Refusal(gettext_noop("No post is left to draw."))
    batch = study.batches.create(
        name=plan.name,
        method=plan.method,
        stratum=plan.stratum,
        drawn_until=last,
        double_share=plan.double_share,
        due_on=plan.due_on,
    )
    batch.items.add(*drawn)
    batch.raters.set(plan.raters)
    if left := _reserve(batch, members, plan.double_share, random):
        prioritise(study, study.items.filter(pk__in=left), actor=actor)
    record("batch.drawn", batch, actor=actor, project_id=study.project_id, size=len(drawn))
    return batch


def _checked_raters(study: Study, plan: Plan) -> list[Membership]:
    team = members_with(study.project_id, Right.LABEL).filter(user__in=plan.raters)
    members = list(team.select_related("user"))
    if len(members) < 1 + (plan.double_share > 0):
        raise Refusal(
            gettext_noop("Choose a rater, or at least two if posts are to be rated twice.")
        )
    for member in members:
        if must_qualify(study, member):
            raise Refusal(
                gettext_noop("%(name)s has not passed the qualifying round yet."), name=member.user
            )
    return members


def _untouched_seats(study: Study) -> QuerySet[Assignment]:
    return study.assignments.filter(status=Assignment.Status.WAITING, number=1, seat_count=0)


def _draw(study: Study, plan: Plan, last: int, random: Random) -> list[int]:
    pool = corpus_items(study).filter(pk__lte=last)
    if plan.found is None:
        earlier = study.batches.exclude(method=Batch.Method.SEARCH)
        pool = pool.exclude(batches__in=earlier)
    else:
        pool = pool.filter(pk__in=plan.found.values("pk"))
        pool = pool.filter(pk__in=_untouched_seats(study).values("item"))
    strata = defaultdict(list)
    stratum = digest_in(plan.stratum, "post__extra") if plan.stratum else Value("")
    for item_id, digest in pool.values_list("pk", stratum).iterator(20_000):
        strata[digest].append(item_id)
    if len(strata) > min(MOST_STRATA, max(1, plan.size // 2)):
        raise Refusal(
            gettext_noop(
                "“%(name)s” has too many values to draw from each. Choose another variable, or a larger batch."
            ),
            name=plan.stratum,
        )
    sizes = equal_allocation(
        {digest: len(ids) for digest, ids in strata.items()}, min(plan.size, MOST_IN_BATCH)
    )
    return [item for digest, size in sizes.items() for item in random.sample(strata[digest], size)]


def _reserve(
    batch: Batch, members: list[Membership], double_share: float, random: Random
) -> set[int]:
    """Return the items that none of the raters may take."""
    study = batch.study
    free = _untouched_seats(study).filter(item__batches=batch)
    seats = {
        seat.item_id: seat for seat in free.select_for_update(of=["self"]).only("item", "round")
    }
    able = defaultdict(list)
    for member in members:
        met = study.assignments.filter(
            rater=member.user_id, item=OuterRef("item"), round=OuterRef("round")
        )
        suited = free.filter(~Exists(met), item__in=seats).exclude(unsuited_to(member))
        for item in suited.values_list("item", flat=True):
            able[item].append(member.user_id)
    given = share_out(able, double_share, random)
    Assignment.objects.filter(pk__in=[seats[item].pk for item in given]).delete()
    Assignment.objects.bulk_create(
        Assignment(
            item_id=item,
            study=study,
            rater_id=rater,
            round=seats[item].round,
            number=number,
            seat_count=len(given[item]),
            status=Assignment.Status.RESERVED,
            is_held_back=random.random() < study.holdback_share,
        )
        for item in random.sample(list(given), len(given))
        for number, rater in enumerate(given[item], 1)
    )
    return seats.keys() - given.keys()


@transaction.atomic
def declare_random_sample(
    study: Study, post_ids: Iterable[int], *, name: str, actor: User | None
) -> Batch:
    """Take the importer's word that these labelled posts were drawn at random from the project."""
    require(actor, study.project_id, Right.MANAGE)
    ids = list(study.items.filter(post__in=list(post_ids)).values_list("pk", flat=True))
    if not ids:
        raise Refusal(gettext_noop("The file has no labelled rows to declare a random sample."))
    batch, _ = study.batches.get_or_create(name=name, method=Batch.Method.DECLARED)
    batch.items.add(*ids)
    record("batch.declared", batch, actor=actor, project_id=study.project_id, size=len(ids))
    return batch


@transaction.atomic
def dissolve_batch(batch: Batch, *, actor: User) -> None:
    """Posts that nobody has opened go back to the common queue. Answers stay."""
    study = batch.study
    require(actor, study.project_id, Right.REVIEW)
    seats = study.assignments.filter(item__batches=batch, purpose=Assignment.Purpose.WORK)
    reserved = seats.filter(status=Assignment.Status.RESERVED, rater__in=batch.raters.all())
    reserved = reserved.exclude(item__in=study.rounds.filter(items__isnull=False).values("items"))
    locked = list(reserved.select_for_update(of=["self"]).values_list("pk", flat=True))
    begun = seats.exclude(pk__in=locked).filter(round=F("item__round")).values("item")
    unopened = Assignment.objects.filter(pk__in=locked)
    unopened.filter(number__gt=1).exclude(item__in=begun).delete()
    unopened.exclude(item__in=begun).update(seat_count=0)
    unopened.update(status=Assignment.Status.WAITING, rater=None)
    record("batch.dissolved", batch, actor=actor, project_id=study.project_id)
    batch.delete()


@transaction.atomic
def set_languages(member: Membership, read: Collection[str], *, actor: User) -> None:
    require(actor, member.project_id, Right.REVIEW)
    if not read:
        raise Refusal(gettext_noop("Tick at least one language for %(name)s."), name=member.user)
    member.unread_languages.all().delete()
    for language in set(UnreadLanguage.Language.values) - set(read):
        member.unread_languages.create(language=language)
    for study in member.project.studies.all():
        release_forbidden_seats(study, member)
    record(
        "member.languages_set",
        member,
        actor=actor,
        project_id=member.project_id,
        languages=sorted(read),
    )
