"""Every account of the installation, for its owner."""

from allauth.account.forms import default_token_generator
from allauth.account.utils import user_pk_to_url_str
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from annotator.access import require_owner
from annotator.actions.accounts.people import remove_second_factor, set_account_active
from annotator.actions.privacy.audit import record_for_account
from annotator.models import User
from annotator.web.guards import Request, number_in, public_link, signed_in


@signed_in
def people(request: Request) -> HttpResponse:
    require_owner(request.user)
    accounts, link = User.objects.exclude(email__endswith="@imported.invalid"), ""
    if request.method == "POST":
        user = get_object_or_404(accounts, pk=number_in(request.POST, "user"))
        if "reset" in request.POST:
            parts = {
                "uidb36": user_pk_to_url_str(user),
                "key": default_token_generator.make_token(user),
            }
            link = public_link(request, reverse("account_reset_password_from_key", kwargs=parts))
            record_for_account("password.reset_offered", user, actor=request.user)
        elif "second_factor" in request.POST:
            remove_second_factor(user, actor=request.user)
        else:
            set_account_active(user, "restore" in request.POST, actor=request.user)
        if not link:
            return redirect("people")
    listed = accounts.order_by("-is_active", "name").prefetch_related("authenticator_set")
    return render(request, "accounts/people.html", {"accounts": listed, "link": link})
