"""Which requests take the heavy lane, and which may be large."""

import asyncio
import re
from unittest.mock import AsyncMock

import pytest
from django.urls import URLResolver, get_resolver, path, resolve
from ninja import NinjaAPI

from characters.web.pacing import heavy
from config.server.heavy import HeavyRoutes
from config.server.lanes import Lanes
from config.server.limits import BodyLimit

METHODS = ("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS")
DOWNLOADS = ("log-csv", "cast-csv", "export-campaign", "api:export_rolls", "api:export_campaign")
DOWNLOADS += ("admin-backup", "admin-daily-backup")
IMPORTS = {("POST", "import-campaign"), ("POST", "api:import_campaign")}
IMPORTS |= {("POST", "upload"), ("POST", "api:upload_cast")}
IMPORTS |= {("POST", name) for name in ("new-entry", "new-handout", "edit-entry")}
IMPORTS |= {("PUT", "api:set_picture"), ("POST", "edit-looks"), ("PUT", "api:set_portrait")}


def paths(patterns, prefix="/"):
    for pattern in patterns:
        route = prefix + str(pattern.pattern)
        if isinstance(pattern, URLResolver):
            yield from paths(pattern.url_patterns, route)
        elif "^" not in route and "(" not in route:
            yield re.sub("<[^>]+>", "1", route)


def requests_that(happens, headers=()):
    """Tries every route by every method."""

    async def run():
        return {
            (method, resolve(where).view_name)
            for where in paths(get_resolver().url_patterns)
            for method in METHODS
            if await happens(
                {"type": "http", "method": method, "path": where, "headers": list(headers)}
            )
        }

    return asyncio.run(run())


def test_only_downloads_imports_and_deletes_take_the_heavy_lane():
    async def is_heavy(scope):
        before = lanes._run.call_count
        await lanes(scope, None, None)
        return lanes._run.call_count > before

    lanes = Lanes(None)
    lanes.quick, lanes._run = AsyncMock(), AsyncMock()
    downloads = {(method, name) for method in ("GET", "HEAD") for name in DOWNLOADS}
    others = {("POST", name) for name in ("purge-campaign", "bring-over", "start-from")}
    # Creating a character shares its path, and so its name, with listing them.
    others |= {("POST", "api:list_characters")}
    assert requests_that(is_heavy) == downloads | IMPORTS | others


def test_only_an_import_may_be_large(monkeypatch, settings):
    async def is_let_in(scope):
        before = limit.application.call_count
        await limit(scope, receive, None)
        return limit.application.call_count > before

    limit, receive = BodyLimit(AsyncMock()), AsyncMock(return_value={"type": "http.request"})
    monkeypatch.setattr("config.server.limits.refuse", AsyncMock())
    length = (b"content-length", b"%d" % (settings.REQUEST_BYTES + 1))
    assert requests_that(is_let_in, [length]) == IMPORTS


api = NinjaAPI(urls_namespace="lanes")


@api.get("/things/{int:id}")
def read_thing(request, id: int): ...


@api.post("/things/{int:id}")
@heavy("POST")
def rebuild_thing(request, id: int): ...


urlpatterns = [path("api/", api.urls)]


@pytest.mark.urls(__name__)
def test_a_mark_holds_for_one_operation_on_a_path_of_any_shape():
    def is_heavy(method, where):
        return bool(HeavyRoutes().mark_for({"method": method, "path": where}))

    assert is_heavy("POST", "/api/things/1")
    assert not is_heavy("GET", "/api/things/1")
    assert not is_heavy("POST", "/api/things/1/more")
    assert not is_heavy("POST", "/more/api/things/1")
