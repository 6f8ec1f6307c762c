"""Masking more of a post, and seeing what is under its masks."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext_lazy as _

from annotator.access import Right, access_item, access_post
from annotator.actions.privacy.redacting import REASONS, lift_mask, mask_words, reveal_post
from annotator.actions.privacy.sparing import set_never_masked
from annotator.actions.triage.flags import escalate_item
from annotator.domain.privacy.masking import mask_runs
from annotator.models import Study
from annotator.queries.posts.timelines import posts_of
from annotator.queries.privacy.masks import mask_kinds
from annotator.web.guards import Request, number_in, posted, study_view
from annotator.web.middleware import back
from annotator.web.wording import WORDS


class RevealForm(forms.Form):
    reason = forms.ChoiceField(
        label=_("Reason"),
        choices=[(one, WORDS["reveal"][one]) for one in REASONS],
        widget=forms.RadioSelect,
    )


@study_view(Right.REVEAL, "GET", "POST")
def original(request: Request, study: Study, post_id: int) -> HttpResponse:
    post, form = access_post(study, post_id), RevealForm(posted(request))
    if not form.is_valid():
        return render(request, "privacy/original.html", {"form": form})
    revealed = reveal_post(post, form.cleaned_data["reason"], actor=request.user)
    if "lift" in request.POST:
        lift_mask(post, number_in(request.POST, "lift"), actor=request.user)
    elif "spare" in request.POST:
        start = number_in(request.POST, "spare")
        if end := dict(mask_runs(post.text)).get(start):
            set_never_masked(
                study.project, revealed.text[start:end], is_wanted=True, actor=request.user
            )
            lift_mask(post, start, actor=request.user)
    masks = [(mask, revealed.text[mask.start : mask.end]) for mask in mask_kinds(post)]
    context = {
        "post": post,
        "original": revealed,
        "masks": masks,
        "reason": form.cleaned_data["reason"],
    }
    return render(request, "privacy/original.html", context)


@study_view(Right.LABEL, "POST")
def protect(request: Request, study: Study, item_id: int) -> HttpResponse:
    """What the workbench's keys do, for a post that is open on another page."""
    item = access_item(request.user, study, item_id)
    if "escalate" in request.POST:
        escalate_item(item, actor=request.user)
        messages.success(request, _("Sent to the seniors’ triage queue."))
    else:
        mask_words(
            posts_of(item),
            request.POST.get("words", ""),
            project_id=study.project_id,
            actor=request.user,
        )
        messages.success(request, _("Masked."))
    return back(request)
