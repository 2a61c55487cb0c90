"""What a browser sends twice has one effect. A `Submission` is the record of the first time.

A change from the outbox has a key, and is recorded in its own transaction. A form
that leads to another page has a `page` value, from static/js/taps.js, so a second request with the
same value and contents is a second click. That is sent where the first one led: to its redirect
or, if it answered with a page, to that page's Content-Location. A program that sends neither is
left alone.
"""

import hashlib
from collections.abc import Callable
from datetime import timedelta
from http import HTTPStatus
from typing import Any

from django.db import transaction
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect
from django.utils import timezone

from characters.models import Submission
from characters.web.outbox import Notice, change_key
from characters.writes import taking_turns

# How long each is kept. A phone may not be opened again until the next game.
LIFE = timedelta(days=1)
_CHANGE_LIFE = timedelta(days=90)
_UNFINISHED_LIFE = timedelta(hours=1)
_HALF = 32


def forget_unfinished() -> None:
    """Call this on starting, so that a form which a crash cut short can be sent again."""
    Submission.objects.filter(is_finished=False).delete()


class OnceMiddleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        if change_key(request) and _is_a_users_post(request):
            return self._change(request)
        response = self.get_response(request)
        if key := getattr(request, "submission_key", ""):
            if led_to := response.get("Location") or response.get("Content-Location"):
                done = {"led_to": led_to, "is_finished": True, "expires_at": timezone.now() + LIFE}
                with taking_turns():
                    Submission.objects.update_or_create(key=key, defaults=done)
            else:
                # It was refused, and may be tried again.
                Submission.objects.filter(key=key).delete()
        return response

    def _change(self, request: HttpRequest) -> HttpResponse:
        key = _digest(request.user.pk, request.path, change_key(request))
        expiry = {"expires_at": timezone.now() + _CHANGE_LIFE}
        # A repeat waits here until the first has been committed or rolled back.
        with taking_turns(), transaction.atomic():
            submission, is_first = Submission.objects.get_or_create(key=key, defaults=expiry)
            if not is_first:
                return Notice(submission.notice)
            response = self.get_response(request)
            if response.status_code >= HTTPStatus.BAD_REQUEST:
                transaction.set_rollback(True)
            elif isinstance(response, Notice) and response.content:
                submission.notice = response.text
                submission.save(update_fields=["notice"])
            return response

    def process_view(self, request: Any, *view: object) -> HttpResponse | None:
        if "HX-Request" in request.headers or not _is_a_users_post(request):
            return None
        if "page" not in request.POST:
            return None
        key = _form_key(request)
        begun = {"is_finished": False, "expires_at": timezone.now() + _UNFINISHED_LIFE}
        submission, is_first = Submission.objects.get_or_create(key=key, defaults=begun)
        if not is_first:
            led_to = submission.led_to
            return HttpResponseRedirect(led_to) if led_to else redirect("sent", key)
        request.submission_key = key
        # After Back and another choice, making the first choice again is no second click.
        Submission.objects.filter(key__startswith=key[:_HALF]).exclude(key=key).delete()
        return None


def _is_a_users_post(request: HttpRequest) -> bool:
    # A visitor's second click could not be given the login that the first one made.
    is_a_page = request.method == "POST" and not request.path.startswith("/api/")
    return is_a_page and request.user.is_authenticated


def _form_key(request: HttpRequest) -> str:
    """A digest of the form, and then one of its contents."""
    files = []
    for _, uploads in request.FILES.lists():
        for upload in uploads:
            files.append(hashlib.file_digest(upload.file, "sha256").hexdigest())  # type: ignore[call-overload]
            upload.seek(0)
    form = _digest(request.user.pk, request.get_full_path(), request.POST["page"])
    return form + _digest(sorted(request.POST.lists()), files)


def _digest(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:_HALF]
