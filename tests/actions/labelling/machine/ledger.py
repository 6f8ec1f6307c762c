"""What people saw, chose and were told, kept apart from the database, and the four promises."""

from dataclasses import dataclass, field

from django.db.models import Q

from annotator.access import UNFINISHED, Right, access_study, members_with, visible_annotations
from annotator.domain.choices import keys_by_unit
from annotator.models import Annotation, Assignment, Flag, Gold, Item, Question, Study, Summary
from annotator.queries.labelling.answers import latest_answers
from annotator.queries.labelling.eligibility import stranded_items
from annotator.queries.labelling.reviews import disputed_items


def grounds_of(item):
    return item.post.text, item.spans, item.final.choices, item.final.chains, item.study.scheme_id


@dataclass
class Ledger:
    study_id: object
    # (person, item, span, keys) for each sentence that somebody labelled with it in view.
    chosen: set = field(default_factory=set)
    answers: dict = field(default_factory=dict)  # By annotation: (guide seen, spans seen, labels).
    drafts: dict = field(default_factory=dict)  # By seat: (rater, item, round, body).
    questions: set = field(default_factory=set)
    escalated: set = field(default_factory=set)
    masked: set = field(default_factory=set)
    signed: dict = field(default_factory=dict)  # By summary: what it rested on when it was signed.
    gold: set = field(default_factory=set)
    finished: set = field(default_factory=set)  # (rater, item, round)
    opted_out: set = field(default_factory=set)
    lapsed: set = field(default_factory=set)

    @property
    def study(self):
        return Study.objects.get(pk=self.study_id)

    def is_barred(self, user):
        study = self.study
        is_junior = user.memberships.filter(role="junior").exists()
        has_passed = study.qualifications.filter(rater=user, has_passed=True).exists()
        return study.requires_pass and is_junior and not has_passed

    def may_label(self, user, item):
        return (
            user.memberships.get().is_active
            and not self.is_barred(user)
            and not (user in self.opted_out and item.post.is_flagged)
        )

    def note_choices(self, user, item_id, spans, labels):
        self.chosen |= {
            (user.pk, item_id, tuple(span), tuple(keys))
            for span, keys in zip(spans, labels, strict=True)
        }

    def check_served(self, user, seat, training):
        item = Item.objects.get(pk=seat["item"])
        assert seat["purpose"] == (training or "work")
        assert not (user in self.opted_out and item.post.is_flagged), "served despite an opt-out"
        assert seat["draft"] is None or seat["draft"]["note"] == user.name, "another's draft"
        if not training:
            assert not self.is_barred(user), "served before qualifying"
        if not training and not seat["revision"]:
            assert (user, item.pk, item.round) not in self.finished, "served twice"

    def check_final_labels(self):
        for item in self.study.items.filter(state="final").select_related("final"):
            final = item.final
            assert final.spans == item.spans
            if final.kind == "imported":
                continue
            agreeing = latest_answers(item) if final.kind == "rating" else [final]
            assert final.kind != "rating" or len({one.author_id for one in agreeing}) >= 2
            for answer in agreeing:
                labels = keys_by_unit(answer.choices, len(answer.spans))
                assert (str(answer.scheme_id), item.spans, labels) == self.answers[answer.pk]
                for span, keys in zip(item.spans, labels, strict=True):
                    assert (answer.author_id, item.pk, tuple(span), tuple(keys)) in self.chosen

    def check_reachable(self):
        study = self.study
        team = [member.user for member in members_with(study.project_id, Right.LABEL)]
        listed = set(stranded_items(study))
        for member in members_with(study.project_id, Right.REVIEW):
            as_seen = access_study(member.user, study.pk, Right.REVIEW)
            listed |= set(disputed_items(member.user, as_seen).values_list("pk", flat=True))
        for item in study.items.prefetch_related("assignments__rater", "post"):
            seats = [seat for seat in item.assignments.all() if seat.round == item.round]
            work = [seat for seat in seats if seat.purpose == "work"]
            holders = [seat.rater for seat in work if seat.status in UNFINISHED]
            is_waiting = any(seat.status == "waiting" for seat in work)
            assert item.state == "open" or not (holders or is_waiting)
            assert set(holders) <= set(team)
            if item.state in ("open", "disputed") and item.pk not in listed and not holders:
                fresh = [user for user in team if user not in {seat.rater for seat in seats}]
                assert is_waiting and any(self.may_label(user, item) for user in fresh), item.pk

    def check_blind(self):
        """Whoever may yet answer on an item sees no other rater's answer on it."""
        for member in members_with(self.study.project_id, Right.LABEL):
            user = member.user
            own = user.assignments.filter(
                Q(status__in=UNFINISHED)
                | Q(status="submitted", purpose="work", item__state__in=["open", "disputed"])
            )
            visible = visible_annotations(user, access_study(user, self.study_id, Right.READ))
            assert not visible.filter(item__in=own.values("item")).exclude(author=user).exists()

    def check_nothing_lost(self):
        assert Annotation.objects.filter(pk__in=self.answers).count() == len(self.answers)
        asked = {(one.item_id, one.asker_id, tuple(one.span)) for one in Question.objects.all()}
        assert self.questions <= asked
        assert self.escalated <= set(Flag.objects.values_list("post", flat=True))
        assert self.gold <= set(Gold.objects.values_list("item", flat=True))
        for item in Item.objects.filter(pk__in=[item for item, _ in self.masked]):
            assert not any(word in item.post.text for pk, word in self.masked if pk == item.pk)
        for pk, grounds in list(self.signed.items()):
            summary = Summary.objects.get(pk=pk)
            if summary.item.final and grounds_of(summary.item) != grounds:
                del self.signed[pk]
            elif summary.item.final and not summary.item.needs_summary:
                assert summary.state == "signed", "voided though nothing changed"
        for seat_id, (user, item_id, number, body) in list(self.drafts.items()):
            item = Item.objects.get(pk=item_id)
            seat = (
                Assignment.objects.filter(pk=seat_id, rater=user)
                .exclude(status="withdrawn")
                .first()
            )
            if seat and seat.draft:
                assert (seat.draft["labels"], seat.draft["spans"]) == (
                    body["labels"],
                    body["spans"],
                )
                continue
            has_moved_on = item.state != "open" or item.round != number
            assert has_moved_on or seat_id in self.lapsed or not self.may_label(user, item)
            del self.drafts[seat_id]
