"""A user's own account page and what hangs off it."""

from django.conf import settings
from django.contrib import auth, messages
from django.http import HttpResponse, HttpResponseRedirect
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from characters.actions import accounts
from characters.errors import Gone, Refused
from characters.forms.accounts import ConfirmForm, NameForm, OwnPasswordForm, SignUpForm, TokenForm
from characters.models import Submission, User
from characters.web.access import Request
from characters.web.invites import SharedLink


def account(request: Request) -> HttpResponse:
    user = request.user
    form = NameForm(request.POST or None, initial={"display_name": str(user)})
    if form.is_valid():
        accounts.rename_user(user, form.cleaned_data["display_name"])
        messages.success(request, "Saved.")
        return redirect("account")
    return render(request, "accounts/account.html", {"form": form})


def password(request: Request) -> HttpResponse:
    # A copy, since a refused form leaves what was typed on its instance.
    user, data = User.objects.get(pk=request.user.pk), request.POST or None
    form = SignUpForm(data, instance=user) if user.is_guest else OwnPasswordForm(user, data)
    # A password must not be a way round closed sign-up.
    user.may_start_campaigns &= settings.OPEN_SIGNUP or not user.is_guest
    if form.is_valid():
        request.user = form.save()
        auth.update_session_auth_hash(request, request.user)
        messages.success(request, "Password saved. Use it to sign in again on your other devices.")
        return redirect("account")
    return render(request, "accounts/password.html", {"form": form})


@require_POST
def make_device_link(request: Request) -> HttpResponse:
    path = reverse("use-device-link", args=[accounts.create_link(request.user)])
    return _shown_once(
        request, "accounts/device_link.html", {"link": SharedLink.to(request, path)}, "account"
    )


def tokens(request: Request) -> HttpResponse:
    form = TokenForm(request.POST or None)
    if not form.is_valid():
        return render(request, "accounts/tokens.html", {"form": form})
    secret = accounts.create_token(request.user, form.cleaned_data["name"])
    return _shown_once(
        request, "accounts/tokens.html", {"form": TokenForm(), "secret": secret}, "tokens"
    )


def _shown_once(request: Request, template: str, context: dict, instead: str) -> HttpResponse:
    """A page with a new secret. Reloading it leads to another page, and makes no second one."""
    response = render(request, template, context)
    response["Content-Location"] = reverse(instead)
    return response


@require_POST
def revoke_token(request: Request, token_id: int) -> HttpResponse:
    get_object_or_404(request.user.tokens.all(), pk=token_id).delete()
    messages.success(request, "That token no longer works.")
    return redirect("tokens")


def delete_account(request: Request) -> HttpResponse:
    form = ConfirmForm(request.POST or None, expected=str(request.user))
    if form.is_valid():
        try:
            accounts.delete_accounts([request.user])
        except Refused as refusal:
            form.add_error(None, str(refusal))
        else:
            auth.logout(request)
            messages.success(request, "Your account is deleted.")
            return redirect("home")
    context = {"form": form, "campaigns": accounts.campaigns_only_of([request.user])}
    return render(request, "accounts/delete.html", context)


def sent(request: Request, key: str) -> HttpResponse:
    """Where a second click waits for a first that takes long, such as an import."""
    if not (submission := Submission.objects.filter(key=key).first()):
        raise Gone("That did not go through. Go back, and send it once more to see why.")
    if submission.led_to:
        return HttpResponseRedirect(submission.led_to)
    context = {"title": "Still working", "message": "This page moves on when that is done."}
    response = render(request, "error.html", context)
    response["Refresh"] = "1"
    return response
