from collections.abc import Callable
from http import HTTPStatus
from typing import Any
from zoneinfo import ZoneInfo, available_timezones

from django.conf import settings
from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.contrib.sessions.exceptions import SessionInterrupted
from django.contrib.sessions.middleware import SessionMiddleware
from django.db import OperationalError
from django.http import HttpRequest, HttpResponse
from django.middleware.csrf import get_token
from django.utils import timezone
from django.utils.cache import add_never_cache_headers

from characters.errors import Refused
from characters.web.failures import OURS, failure
from characters.web.outbox import page_user
from config.errors import SIGNED_OUT, is_out_of_service, out_of_service, wrong_method
from rolls.actions.seats import take_over_campaigns

ZONES = available_timezones()


class SparingSessionMiddleware(SessionMiddleware):
    """Lets people read on a full disk, where their login cannot be renewed."""

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        try:
            return super().process_response(request, response)
        except (SessionInterrupted, OperationalError) as error:
            if request.method in ("GET", "HEAD"):
                return response
            # Django takes any failure to save a session for a sign-out in another tab.
            if is_out_of_service(error):
                return out_of_service(request)
            raise


class SignInMiddleware(LoginRequiredMiddleware):
    def process_view(self, request: Any, *view: Any) -> Any:
        # Someone else has signed in since the page was made, and must not be sent its changes.
        page_of = page_user(request)
        if page_of and page_of != getattr(request.user, "browser_id", None):
            return failure(request, HTTPStatus.UNAUTHORIZED, SIGNED_OUT)
        return super().process_view(request, *view)

    def handle_no_permission(self, request: HttpRequest, view_func: Callable) -> Any:
        # A script would follow a redirect, and take the sign-in page for its answer.
        if "HX-Request" in request.headers:
            return failure(request, HTTPStatus.UNAUTHORIZED, SIGNED_OUT)
        return super().handle_no_permission(request, view_func)


class SignOutMiddleware:
    """What follows when someone is signed out, or another user signs in over them.

    The next page deletes their drafts and waiting changes, which are plain text in the browser. A
    login that merely runs out keeps those.
    """

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        if request.method != "POST":
            return self.get_response(request)
        before: Any = request.user
        # Read now, since a deleted user has no id.
        browser_id = getattr(before, "browser_id", "")
        response = self.get_response(request)
        if browser_id and browser_id != getattr(request.user, "browser_id", ""):
            response.set_cookie("fivefold_signed_out", browser_id, samesite="Lax")
            if request.user.is_authenticated and before.is_guest:
                take_over_campaigns(before, request.user)
        return response


class PageMiddleware:
    """What every view shares: the viewer's time zone, refusals, caching, and a renewed login."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        zone = request.COOKIES.get("zone", "")
        with timezone.override(ZoneInfo(zone) if zone in ZONES else None):
            response = self.get_response(request)
        if response.status_code == HTTPStatus.METHOD_NOT_ALLOWED:
            response = wrong_method(request, response["Allow"])
        if "immutable" in response.get("Cache-Control", ""):
            # Or it would vary by cookie, and be fetched again whenever any of them changed.
            request.session.accessed = False
            return response
        # Back would otherwise show a page that its viewer may no longer see.
        add_never_cache_headers(response)
        response.headers.setdefault(*OURS)
        if response.status_code == HTTPStatus.OK and request.method == "GET":
            self.renew_login(request)
            if zone in ZONES and "HX-Request" not in request.headers:
                # Safari keeps a cookie for only a week if a script set it last.
                response.set_cookie("zone", "", max_age=settings.SESSION_COOKIE_AGE, samesite="Lax")
                # Unquoted, as the script writes it.
                response.cookies["zone"].set("zone", zone, zone)
        return response

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, OverflowError):
            # SQLite's driver raises this for an id in a list, which Django does not check first.
            return failure(request, HTTPStatus.UNPROCESSABLE_ENTITY, "A number there is too large.")
        if not isinstance(error, Refused):
            return None
        response = failure(request, error.status, str(error))
        if error.field:
            response["Fivefold-Field"] = error.field
        return response

    def renew_login(self, request: HttpRequest) -> None:
        # Once a day, where SESSION_SAVE_EVERY_REQUEST would add a write to every request.
        today = timezone.now().date().isoformat()
        if not (request.session.accessed and request.user.is_authenticated):
            return
        if request.session.get("renewed") != today:
            request.session["renewed"] = today
        # A page with no `csrf_token` in it would not bring back a CSRF cookie that has run out.
        if settings.CSRF_COOKIE_NAME not in request.COOKIES:
            get_token(request)
