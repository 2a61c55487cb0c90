"""Lets long work give way to play, which shares one interpreter and perhaps one lock with it."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Literal, TypeVar

from characters.errors import Busy

# On a server that is never idle, long work takes one step in each such stretch.
LONGEST_WAIT_SECONDS = 0.2

stopping = threading.Event()
_idle = threading.Condition()
_requests = 0
_View = TypeVar("_View", bound=Callable)


@dataclass(frozen=True)
class Heavy:
    method: str
    most_bytes: int | None


def heavy(
    method: Literal["GET", "POST", "PUT"], *, most_bytes: int | None = None
) -> Callable[[_View], _View]:
    """Marks a view or API operation as long work by this method, to be run in the heavy lane.

    One that takes a file says how large a request it may be sent.
    """

    def mark(view: _View) -> _View:
        vars(view)["heavy"] = Heavy(method, most_bytes)
        return view

    return mark


@contextmanager
def quick_request() -> Iterator[None]:
    global _requests
    with _idle:
        _requests += 1
    try:
        yield
    finally:
        with _idle:
            _requests -= 1
            if not _requests:
                _idle.notify_all()


def give_way() -> None:
    """Call this between short steps, and outside any transaction that writes."""
    if stopping.is_set():
        raise Busy("The server is stopping. Try again when it is back.")
    with _idle:
        if _requests:
            _idle.wait(LONGEST_WAIT_SECONDS)
