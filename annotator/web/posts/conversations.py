"""The earlier turns above a post, and the choice of whose turns are labelled."""

from collections.abc import Mapping
from typing import NamedTuple

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext

from annotator.access import Right
from annotator.actions.posts.conversations import choose_speakers
from annotator.actions.triage.exposure import takes_flagged_now
from annotator.domain.posts.speakers import role_named
from annotator.models import Item, Post, Study
from annotator.models.privacy.sensitivity import is_sensitive
from annotator.queries.posts.conversations import earlier_turns, turns_by_speaker
from annotator.queries.privacy.showing import shown
from annotator.web.guards import Request, attempt, posted, study_view


class ShownTurn(NamedTuple):
    speaker: str
    is_same_speaker: bool
    text: str  # Empty where it is withheld.
    language: str
    is_sensitive: bool


class Earlier(NamedTuple):
    """What templates/posts/earlier_turns.html takes as `earlier`."""

    turns: list[ShownTurn]
    speaker: str
    number: int | None


def speaker_title(speaker: str) -> str:
    if role := role_named(speaker):
        return role.title()
    return gettext("Speaker %(code)s") % {"code": speaker[:4].upper()}


def earlier_for(request: Request, post: Post) -> Earlier | None:
    """For the post of an item. Whoever takes no flagged posts now gets no sensitive turn either."""
    turns, is_thread = earlier_turns(post), post.replies_to is not None
    if not turns and (is_thread or not post.conversation):
        return None
    member = request.user.memberships.get(project=post.project_id)
    takes_flagged, item = takes_flagged_now(member, request.study), Item(post=post)
    letters: dict[int, str] = {}

    def title(turn: Post) -> str:
        if turn.speaker:
            return speaker_title(turn.speaker)
        code = letters.setdefault(turn.author_id or -turn.pk, chr(ord("A") + len(letters)))
        return gettext("Speaker %(code)s") % {"code": code}

    def as_shown(turn: Post) -> ShownTurn:
        is_allowed = takes_flagged or not is_sensitive(turn)
        is_shown = is_allowed and bool(turn.text) and shown(turn, beside=item) == turn.text
        speaker = titles[turn.pk]
        return ShownTurn(
            speaker,
            speaker == titles[post.pk],
            turn.text * is_shown,
            turn.language,
            is_sensitive(turn),
        )

    titles = {turn.pk: title(turn) for turn in [*turns, post]}
    return Earlier(list(map(as_shown, turns)), titles[post.pk], None if is_thread else post.turn)


def speakers_field(turns: Mapping[str, int], *, required: bool) -> forms.MultipleChoiceField:
    return forms.MultipleChoiceField(
        label=gettext("Whose turns are labelled"),
        help_text=gettext(
            "The others’ turns are shown as context. In brackets: the number of turns."
        ),
        choices=[(key, f"{speaker_title(key)} ({count})") for key, count in turns.items()],
        widget=forms.CheckboxSelectMultiple,
        required=required,
    )


@study_view(Right.MANAGE, "GET", "POST")
def speakers(request: Request, study: Study) -> HttpResponse:
    turns = turns_by_speaker(study)
    context = set(study.context_speakers.values_list("speaker", flat=True))
    form = forms.Form(posted(request), initial={"speakers": sorted(turns.keys() - context)})
    form.fields["speakers"] = speakers_field(turns, required=True)

    def save(speakers: list[str]) -> HttpResponse:
        choose_speakers(
            study, labelled=speakers, context=turns.keys() - speakers, actor=request.user
        )
        messages.success(request, gettext("Saved."))
        return redirect("speakers", study.pk)

    page = {
        "title": gettext("Speakers"),
        "intro": gettext(
            "A turn that someone has begun is finished as usual. People’s names are replaced by codes."
        ),
        "button": gettext("Save"),
    }
    return attempt(form, save) or render(request, "form_page.html", page | {"form": form})
