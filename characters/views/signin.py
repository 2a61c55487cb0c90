"""The ways in: signing up, signing in, a link from another device, and the first admin."""

from typing import Any

from django.conf import settings
from django.contrib import auth, messages
from django.contrib.auth import views as auth_views
from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect, render
from django.urls import reverse_lazy
from django.utils.http import url_has_allowed_host_and_scheme

from characters.actions import accounts
from characters.errors import Gone
from characters.forms.accounts import PasswordLinkForm, SignInForm, SignUpForm
from characters.models import User
from characters.web import throttle

BACKEND = "django.contrib.auth.backends.ModelBackend"


def sign_in(request: HttpRequest, user: User) -> None:
    auth.login(request, user, backend=BACKEND)


def require_open_signup() -> None:
    if not settings.OPEN_SIGNUP:
        raise PermissionDenied("This server is by invitation only. Ask your GM for a link.")


def user_or_new_guest(request: HttpRequest) -> User:
    if not request.user.is_authenticated:
        throttle.NEW_ACCOUNTS.take(request)
        sign_in(request, accounts.create_guest())
    assert request.user.is_authenticated
    return request.user


class SignInView(auth_views.LoginView):
    template_name = "accounts/sign_in.html"
    form_class = SignInForm

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(open_signup=settings.OPEN_SIGNUP, **kwargs)


class SignOutView(auth_views.LogoutView):
    def post(self, request: Any, *args: Any, **kwargs: Any) -> HttpResponse:
        # Nobody can give a GM's seat back, so a guest who alone runs a campaign would lose it.
        is_guest = getattr(request.user, "is_guest", False)
        if is_guest and request.user.memberships.stranded(request.session.session_key):
            messages.info(request, "Set a password first, or nobody could run your campaign again.")
            return redirect("password")
        return super().post(request, *args, **kwargs)


class ResetPasswordView(auth_views.PasswordResetConfirmView):
    template_name = "accounts/password.html"
    form_class = PasswordLinkForm
    success_url = reverse_lazy("account")
    post_reset_login = True
    post_reset_login_backend = BACKEND

    def get_user(self, uidb64: str) -> Any:
        user = super().get_user(uidb64)
        return user if user and user.is_active else None

    def render_to_response(self, context: dict[str, Any], **kwargs: Any) -> HttpResponse:
        if not self.validlink:
            raise Gone(
                "A password link works once, for three days, and not for an account that has been "
                "deactivated. Ask your admin."
            )
        return super().render_to_response(context | {"account": self.user}, **kwargs)


@login_not_required
def sign_up(request: HttpRequest) -> HttpResponse:
    if request.user.is_authenticated:
        # A second account would strand a guest's characters in the first.
        return redirect("password" if request.user.is_guest else "home")
    require_open_signup()
    form = SignUpForm(request.POST or None)
    if form.is_valid():
        throttle.NEW_ACCOUNTS.take(request)
        sign_in(request, form.save())
        # Such as the invite that led here.
        wanted = request.GET.get("next", "")
        is_ours = wanted.startswith("/") and url_has_allowed_host_and_scheme(wanted, None)
        return HttpResponseRedirect(wanted) if is_ours else redirect("home")
    return render(request, "accounts/sign_up.html", {"form": form})


@login_not_required
def use_device_link(request: HttpRequest, secret: str) -> HttpResponse:
    link = accounts.find_link(secret, setup=False)
    # Only a POST uses it up, since chat apps fetch links to preview them.
    if request.method == "POST" and link.user:
        accounts.use_link(link)
        sign_in(request, link.user)
        return redirect("home")
    return render(request, "accounts/use_device_link.html", {"link": link})


@login_not_required
def create_first_admin(request: HttpRequest, secret: str) -> HttpResponse:
    link = accounts.find_link(secret, setup=True)
    form = SignUpForm(request.POST or None, instance=User(is_staff=True, is_superuser=True))
    if form.is_valid():
        with transaction.atomic():
            accounts.use_link(link)
            admin = form.save()
        sign_in(request, admin)
        messages.success(request, "You are the admin. Django admin is on your account page.")
        return redirect("home")
    return render(request, "accounts/first_admin.html", {"form": form})
