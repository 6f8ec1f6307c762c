"""A team at work, in every order, with pages left open while things change under them.

MACHINE_MINUTES=30 runs it for that long, with fresh seeds and longer stories.
"""

import os
import time
import uuid
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field

from django.db import connection, transaction
from django.http import Http404
from django.utils import timezone
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from annotator.access import Right, access_study, members_with
from annotator.actions.accounts.team import change_membership
from annotator.actions.labelling import answering, qualifying, reviewing
from annotator.actions.labelling.calibration import make_gold, start_training
from annotator.actions.labelling.questions import accept_breaks
from annotator.actions.labelling.queue import claim_next
from annotator.actions.labelling.releasing import send_stranded_to_review
from annotator.actions.labelling.rounds import close_round, open_round
from annotator.actions.labelling.steering import assign
from annotator.actions.pathways import sign_summary
from annotator.actions.posts.imports import undo_import
from annotator.actions.privacy.redacting import mask_words
from annotator.actions.studies.guide import (
    edit_label,
    publish_draft,
    queue_affected_again,
    retire_label,
)
from annotator.actions.triage.exposure import choose_exposure, refresh_seats
from annotator.domain.choices import choices_in
from annotator.domain.errors import Refusal
from annotator.models import Annotation, Assignment, Item, Post, Question, Role, Study, Summary
from annotator.queries.labelling.answers import item_version
from annotator.queries.labelling.reviews import disputed_items
from annotator.queries.posts.timelines import posts_of
from annotator.web.labelling.payloads import seat_for_page
from tests.actions.labelling.machine.ledger import Ledger, grounds_of
from tests.cast import Person, work_off

MINUTES = float(os.environ.get("MACHINE_MINUTES", "0"))
ANY = st.integers(0, 59)  # Picks among whatever exists by then.
ANSWERS = [["b.labeling"]] * 5 + [["a.life", "b.blaming"], ["a.social"], []]
DONE = Counter()


def pick(things, number):
    things = list(things)
    return things[number % len(things)] if things else None


def halves(text, span):
    start, end = span
    space = text.find(" ", start, end)
    return [[start, space], [space + 1, end]] if space > 0 else None


@dataclass
class Tab:
    person: Person
    seat: dict
    draft_seen: object
    name: str = field(default_factory=lambda: uuid.uuid4().hex[:8])
    sequence: int = 0


class Team(RuleBasedStateMachine):
    def __init__(self, study, people):
        super().__init__()
        for person in people:  # Each story is rolled back, and with it what kept them signed in.
            person.client.force_login(person.user)
        self.start = transaction.savepoint_create()
        connection.cursor().execute("SELECT setseed(0)")
        self.ledger, self.people = Ledger(study.pk), people
        self.sara, self.ada = (person.user for person in people[-2:])
        self.tabs, self.desks, self.last_request = [], [], None

    @property
    def study(self):
        return self.ledger.study

    def item(self, number, **filters):
        return pick(self.study.items.filter(**filters).order_by("pk"), number)

    def attempts(self, action, *arguments, **options):
        """A refusal is a proper outcome; the invariants check that it changed nothing."""
        with suppress(Refusal, Http404):
            result = action(*arguments, **options)
            DONE[action.__name__] += 1
            return result or True
        return None

    def sends(self, tab, route, /, **body):
        self.last_request = None
        reply = tab.person.sends(
            route, self.study, tab.seat["id"], ticket=tab.seat["ticket"], **body
        )
        assert reply.status_code in (200, 400, 404, 409)
        DONE[route if reply.status_code == 200 else reply.json()["kind"]] += 1
        if reply.status_code == 200:
            self.last_request = tab, route, body
            return reply.json()
        return None

    def shows(self, person, seat, training=""):
        self.ledger.check_served(person.user, seat, training)
        self.tabs = [Tab(person, seat, self.ledger.drafts.get(seat["id"])), *self.tabs[:5]]
        return self.tabs[0]

    def opens(self, person, training=""):
        seat = self.attempts(claim_next, self.study, training=training, actor=person.user)
        return (
            self.shows(person, seat_for_page(seat), training)
            if isinstance(seat, Assignment)
            else None
        )

    def work(self, tab, number, *, keeps_draft=False):
        """With `keeps_draft`, the rater touches only what the page says has no answer."""
        seat, user = tab.seat, tab.person.user
        draft = seat["draft"] if keeps_draft else None
        labels = []
        for unit, span in enumerate(seat["spans"]):
            if draft and draft["decided"][unit]:
                labels.append(draft["labels"][unit])
            else:
                labels.append(pick(ANSWERS, number))
                self.ledger.note_choices(user, seat["item"], [span], labels[-1:])
        tab.sequence += 1
        stamp = {"tab": tab.name, "sequence": tab.sequence, "version": seat["version"]}
        return tab.person.answer(seat, {}, note=user.name, **stamp) | {"labels": labels}

    def finishes(self, tab, route, /, **body):
        user, seat, ledger = tab.person.user, tab.seat, self.ledger
        known = set(Annotation.objects.values_list("pk", flat=True))
        if not (reply := self.sends(tab, route, **body)):
            return
        for answer in Annotation.objects.exclude(pk__in=known):
            assert ledger.drafts.get(seat["id"]) in (None, tab.draft_seen), "overwrote newer work"
            ledger.answers[answer.pk] = seat["scheme"], seat["spans"], body["labels"]
        own = Assignment.objects.get(pk=seat["id"])
        if not own.draft:
            ledger.drafts.pop(own.pk, None)
        if own.purpose == "work":
            ledger.finished.add((user, own.item_id, own.round))
        if "seat" in reply:
            self.shows(tab.person, reply["seat"], seat["purpose"].removesuffix("work"))

    # Raters.

    @initialize(person=ANY, answer=ANY)
    def begin_with_one_answer_and_one_draft(self, person, answer):
        self.reload_and_submit(person % 2, answer, 1)
        self.claim(1 - person % 2, answer)

    @rule(person=ANY, answer=st.none() | ANY)
    def claim(self, person, answer):
        if self.opens(pick(self.people, person)) and answer is not None:
            self.draft(0, answer)

    @rule(person=ANY, answer=ANY, count=st.integers(1, 3))
    def reload_and_submit(self, person, answer, count):
        for _ in range(count):
            if tab := self.opens(pick(self.people, person)):
                self.finishes(tab, "submit", **self.work(tab, answer, keeps_draft=True))

    @rule(first=ANY, second=ANY)
    def both_juniors_submit(self, first, second):
        self.reload_and_submit(0, first, 1)
        self.reload_and_submit(1, second, 1)

    @rule(seat=ANY)
    def open_earlier_work(self, seat):
        done = Assignment.objects.filter(status="submitted", purpose="work").order_by("pk")
        if seat := pick(done, seat):
            person = next(one for one in self.people if one.user == seat.rater)
            if (page := person.gets("seat", self.study, seat.pk)).status_code == 200:
                self.shows(person, page.context["seat"])

    @precondition(lambda self: self.tabs)
    @rule(tab=ANY, answer=ANY)
    def draft(self, tab, answer):
        tab, drafts = pick(self.tabs, tab), self.ledger.drafts
        if self.sends(tab, "draft", **(body := self.work(tab, answer))):
            seat = Assignment.objects.get(pk=tab.seat["id"])
            assert drafts.get(seat.pk) in (None, tab.draft_seen), "overwrote newer work"
            tab.draft_seen = drafts[seat.pk] = (seat.rater, seat.item_id, seat.item.round, body)
            self.ledger.lapsed.discard(seat.pk)

    @precondition(lambda self: self.tabs)
    @rule(tab=ANY, answer=ANY, keeps_draft=st.booleans())
    def submit(self, tab, answer, keeps_draft):
        tab = pick(self.tabs, tab)
        self.finishes(tab, "submit", **self.work(tab, answer, keeps_draft=keeps_draft))

    @precondition(lambda self: self.tabs)
    @rule(tab=ANY, way=st.sampled_from(["skip", "decline"]))
    def skip(self, tab, way):
        self.finishes(pick(self.tabs, tab), way, reason="other")

    @precondition(lambda self: self.last_request)
    @rule()
    def send_again(self):
        tab, route, body = self.last_request
        before = Annotation.objects.count(), Question.objects.count()
        self.sends(tab, route, **body)
        assert before == (Annotation.objects.count(), Question.objects.count())

    @precondition(lambda self: self.tabs)
    @rule(tab=ANY, unit=ANY, way=st.sampled_from(["question", "split", "escalate"]))
    def report(self, tab, unit, way):
        tab = pick(self.tabs, tab)
        item, span = Item.objects.filter(pk=tab.seat["item"]).first(), pick(tab.seat["spans"], unit)
        if way == "split":
            self.sends(tab, "ask", proposed=halves(tab.seat["text"], span))
        elif way == "question" and self.sends(tab, "ask", span=span, text="Which?") is not None:
            self.ledger.questions.add((item.pk, tab.person.user.pk, tuple(span)))
        elif way == "escalate" and self.sends(tab, "escalate", span=span) is not None:
            self.ledger.escalated.add(item.post_id)
        self.last_request = None if way == "split" else self.last_request

    @rule(person=st.integers(0, 3), takes_flagged=st.booleans())
    def opt_out(self, person, takes_flagged):
        user = self.people[person].user
        if self.attempts(choose_exposure, self.study, takes_flagged=takes_flagged, actor=user):
            (self.ledger.opted_out.discard if takes_flagged else self.ledger.opted_out.add)(user)

    @rule(person=st.integers(0, 2), use=st.sampled_from(["practice", "qualifying"]), answer=ANY)
    def train(self, person, use, answer):
        self.attempts(start_training, self.study, use, actor=self.people[person].user)
        if (tab := self.opens(self.people[person], use)) and answer % 3:
            self.finishes(tab, "submit", **self.work(tab, answer))

    @rule()
    def leases_lapse(self):
        held = Assignment.objects.filter(status="claimed")
        self.ledger.lapsed |= set(held.values_list("pk", flat=True))
        held.update(lease_until=timezone.now())

    # Seniors.

    @rule(item=ANY, person=st.integers(-2, -1), answer=ANY, waits=st.booleans())
    def open_desk(self, item, person, answer, waits):
        if item := self.item(item, state="disputed") or self.item(item, state="final"):
            seen = item, item_version(item), str(item.study.scheme_id)
            self.desks = [(self.people[person].user, *seen), *self.desks[:2]]
            if not waits:
                self.decide(0, answer)

    @precondition(lambda self: self.desks)
    @rule(desk=ANY, answer=ANY)
    def decide(self, desk, answer):
        user, seen, version, guide = pick(self.desks, desk)
        labels = [pick(ANSWERS, answer)] * len(seen.spans)
        self.ledger.note_choices(user, seen.pk, seen.spans, labels)
        if item := Item.objects.filter(pk=seen.pk).first():
            options = {"reason": "So.", "based_on": version, "actor": user}
            if decision := self.attempts(reviewing.adjudicate, item, choices_in(labels), **options):
                self.ledger.answers.setdefault(decision.pk, (guide, seen.spans, labels))

    @rule(item=ANY, unit=ANY, joins=st.booleans())
    def split(self, item, unit, joins):
        if question := Question.objects.filter(kind="break", answered_by=None).first():
            self.attempts(accept_breaks, question, actor=self.ada)
            return
        item = self.item(item, assignments__rater__isnull=False) or self.item(item)
        spans, at = list(item.spans), unit % len(item.spans)
        if joins and at:
            spans[at - 1 : at + 1] = [[spans[at - 1][0], spans[at][1]]]
        else:
            spans[at : at + 1] = halves(item.post.text, spans[at]) or [spans[at]]
        options = {"based_on": item_version(item), "actor": self.ada}
        self.attempts(reviewing.change_sentences, item, spans, **options)

    @rule(item=ANY)
    def reopen_or_set_aside(self, item):
        if item := self.item(item, state__in=["final", "set_aside", "disputed"]):
            action = reviewing.set_aside if item.state == "disputed" else reviewing.reopen_item
            self.attempts(action, item, actor=self.ada)

    @rule(change=st.sampled_from(["", "a.social", "b.blaming"]), queues_again=st.booleans())
    def publish_a_guide(self, change, queues_again):
        study, ada = self.study, self.ada
        if change in study.tree.by_key:
            retire_label(study, change, ["b.labeling"] * (change == "b.blaming"), actor=ada)
        else:
            edit_label(study, "c", {"name": {"en": f"C{study.scheme.version}"}}, actor=ada)
        version = self.attempts(publish_draft, study, "", actor=ada)
        if queues_again:
            self.attempts(queue_affected_again, study, version, change, actor=ada)

    @rule(item=ANY, use=st.sampled_from(["practice", "qualifying", "gold"]))
    def make_gold(self, item, use):
        item = self.item(item, state="final")
        if item and self.attempts(make_gold, item, use, "", actor=self.ada):
            self.ledger.gold.add(item.pk)

    @rule(is_required=st.booleans())
    def require_qualifying(self, is_required):
        options = {"is_required": is_required, "pass_mark": 0.7, "actor": self.ada}
        self.attempts(qualifying.require_qualifying, self.study, **options)

    @rule(person=ANY, item=ANY, way=st.sampled_from(["round", "assign", "stop waiting"]))
    def calibrate_or_steer(self, person, item, way):
        study = self.study
        if way == "assign":
            items = study.items.filter(pk=self.item(item).pk)
            self.attempts(assign, study, items, pick(self.people, person).user, actor=self.ada)
        elif way == "stop waiting":
            self.attempts(send_stranded_to_review, study, actor=self.ada)
        elif running := study.rounds.filter(closed_at=None).first():
            self.attempts(close_round, running, actor=self.ada)
        else:
            self.attempts(open_round, study, 2, actor=self.ada)

    @rule(person=st.integers(0, 3), is_active=st.booleans())
    def remove_or_restore_a_member(self, person, is_active):
        member = self.people[person].user.memberships.get()
        self.attempts(
            change_membership, member, role=member.role, is_active=is_active, actor=self.ada
        )

    @rule(item=ANY, word=st.sampled_from(["exam", "worthless"]))
    def mask(self, item, word):
        item = self.item(item)
        options = {"project_id": item.study.project_id, "actor": self.ada}
        if self.attempts(mask_words, posts_of(item), word, **options):
            self.ledger.masked.add((item.pk, word))

    @rule(summary=ANY)
    def sign(self, summary):
        work_off()
        if summary := pick(Summary.objects.filter(state="draft").order_by("item", "pk"), summary):
            options = {"confirmed": set(range(9)), "based_on": summary.revision, "actor": self.ada}
            if self.attempts(sign_summary, summary.item, summary.part, **options):
                self.ledger.signed[summary.pk] = grounds_of(summary.item)

    @rule()
    def undo_an_import(self):
        self.attempts(undo_import, self.study.imports.latest("created_at"), actor=self.ada)

    @invariant()
    def promises_hold(self):
        DONE["steps"] += 1
        self.ledger.check_final_labels()
        self.ledger.check_reachable()
        self.ledger.check_blind()
        self.ledger.check_nothing_lost()

    def teardown(self):
        try:
            self.finish_the_study()
        finally:
            transaction.savepoint_rollback(self.start)

    def finish_the_study(self):
        """Whatever has happened, the team can settle every post with the ordinary actions."""
        study, labels = self.study, choices_in([["b.labeling"]])
        team = [
            member.user for member in members_with(study.project_id, Right.LABEL).order_by("pk")
        ]
        for user in team * 2:
            while seat := claim_next(study, actor=user):
                answer = answering.Answer(labels)
                answering.submit_annotation(study, seat.pk, answer, based_on=0, actor=user)
        send_stranded_to_review(study, actor=self.ada)
        for user in {self.sara, self.ada} & set(team):
            for item in disputed_items(user, access_study(user, study.pk, Right.REVIEW)):
                reviewing.adjudicate(
                    item, labels, reason="So.", based_on=item_version(item), actor=user
                )
        assert not study.items.filter(state__in=["open", "disputed"]).exists()


def test_no_work_is_lost_and_no_wrong_label_made_final(study, ada, jia, jon, sara):
    jo = Person("Jo", Role.JUNIOR)
    study.project.memberships.create(user=jo.user, role=jo.role)
    for use in ("practice", "qualifying"):
        gold = ada.adds_post(study, f"I am a worthless {use} fool.", labels=["b.labeling"])
        make_gold(gold, use, "", actor=sara.user)
    posts = [f"I failed exam {n} and I am worthless. So I cried." for n in range(8)]
    ada.adds_posts(study, *posts[:6])
    ada.adds_posts(study, *posts[6:])
    Post.objects.update(risk=0, is_flagged=False)
    refresh_seats(list(Post.objects.values_list("pk", flat=True)))
    Study.objects.update(gold_share=0.2)

    def run(**options):
        options = settings(phases=[Phase.generate], **options)
        run_state_machine_as_test(lambda: Team(study, [jia, jon, jo, sara, ada]), settings=options)

    run(max_examples=4, stateful_step_count=25)
    end = time.monotonic() + MINUTES * 60
    while time.monotonic() < end:
        run(max_examples=4, stateful_step_count=60, derandomize=False, database=None)
        print(dict(DONE), flush=True)
    assert DONE["submit"] and DONE["draft"]
