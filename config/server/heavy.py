"""Finds the routes whose views are marked with `pacing.heavy`.

Their patterns are gathered once, which spares every request from being resolved twice.
"""

import re
from collections.abc import Iterator
from inspect import getclosurevars, isfunction
from typing import Any

from django.urls import URLResolver, get_resolver
from ninja.operation import PathView

from characters.web.pacing import Heavy


class HeavyRoutes:
    def __init__(self) -> None:
        self.routes = list(_marked(get_resolver()))

    def mark_for(self, scope: dict) -> Heavy | None:
        method = scope["method"].replace("HEAD", "GET")
        for path, mark in self.routes:
            if mark.method == method and path.match(scope["path"]):
                return mark
        return None


def _marked(route: Any, prefix: str = "") -> Iterator[tuple[re.Pattern[str], Heavy]]:
    path = prefix + route.pattern.regex.pattern.removeprefix("^")
    if isinstance(route, URLResolver):
        for inner in route.url_patterns:
            yield from _marked(inner, path)
    else:
        for view in _views(route.callback):
            if mark := getattr(view, "heavy", None):
                yield re.compile(path), mark


def _views(callback: Any) -> list[Any]:
    """A page's view or, since Ninja hides them in a closure, the API's operations on one path."""
    hidden = getclosurevars(callback).nonlocals.get("self") if isfunction(callback) else None
    if isinstance(hidden, PathView):
        return [operation.view_func for operation in hidden.operations]
    return [callback]
