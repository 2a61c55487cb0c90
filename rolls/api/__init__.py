"""The JSON API: the same access checks, actions and visibility rule as the pages."""

from functools import cached_property
from typing import Any

from csp.constants import SELF, UNSAFE_INLINE
from csp.decorators import csp_update
from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse
from ninja import NinjaAPI
from ninja.errors import AuthenticationError, HttpError, ValidationError
from ninja.openapi.schema import OpenAPISchema
from ninja.parser import Parser
from ninja.security import HttpBearer

from characters.actions.accounts import token_user
from characters.errors import BadInput, Refused
from characters.models import User
from characters.sheets.schema import parse_json
from characters.sheets.wording import explain
from characters.web.failures import failure
from rolls.api import campaigns, encounters, links, rolls, scenes, story


class TokenAuth(HttpBearer):
    def authenticate(self, request: HttpRequest, token: str) -> User | None:
        return token_user(token)


class FileParser(Parser):
    def parse_body(self, request: HttpRequest) -> Any:
        return parse_json(request.body)


class _Api(NinjaAPI):
    """Describes itself once, since that takes half a second and anyone may ask."""

    def get_openapi_schema(self, *, path_prefix: str | None = None, **others: Any) -> OpenAPISchema:
        if path_prefix is None:
            return self._described
        return super().get_openapi_schema(path_prefix=path_prefix, **others)

    @cached_property
    def _described(self) -> OpenAPISchema:
        return super().get_openapi_schema()


api = _Api(
    title="Fivefold API",
    version="1",
    urls_namespace="api",
    auth=TokenAuth(),
    parser=FileParser(),
    # Swagger UI styles its elements inline, and draws icons from data addresses.
    docs_decorator=csp_update({"style-src": [SELF, UNSAFE_INLINE], "img-src": [SELF, "data:"]}),
)
api.add_router("", campaigns.router)
api.add_router("", rolls.router)
api.add_router("", scenes.router)
api.add_router("", story.router)
api.add_router("", encounters.router)
api.add_router("", links.router)


def api_urls() -> tuple[list, str, str]:
    patterns, app_name, namespace = api.urls
    pattern: Any
    for pattern in patterns:
        # Tokens stand in for the site's sign-in.
        login_not_required(pattern.callback)
    return patterns, app_name, namespace


def refuse(request: HttpRequest, error: Any) -> HttpResponse:
    match error:
        case Refused():
            status, detail = error.status, str(error)
        case AuthenticationError():
            status, detail = 401, "Send a valid token, as Authorization: Bearer TOKEN."
        case PermissionDenied():
            status, detail = 403, str(error)
        case ValidationError():
            # Ninja puts "body" and our argument's name before the place that the caller knows.
            places = [
                e | {"loc": e["loc"][2 if e["loc"][0] == "body" else 1 :]} for e in error.errors
            ]
            status, detail = BadInput.status, explain(places)
        case HttpError():
            status, detail = BadInput.status, str(error.__cause__ or error)
        case _:
            status, detail = 404, "This does not exist, or is in a campaign that you are not in."
    return failure(request, status, detail)


for kind in (Refused, PermissionDenied, Http404, ValidationError, HttpError, AuthenticationError):
    api.add_exception_handler(kind, refuse)
