"""The ways, other than Ctrl-C, in which a process is asked to stop."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

# From a service manager, and from a terminal whose window is closed. Windows lacks the second.
_STOPS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]


@contextmanager
def when_told_to_stop(handler: Callable[[int], object]) -> Iterator[None]:
    """Calls this with the signal's number, where Python would die at once and tidy nothing."""
    with ExitStack() as afterwards:
        # Only the main thread gets signals.
        if threading.current_thread() is threading.main_thread():
            for number in _STOPS:
                # One that is ignored, as under `nohup`, stays ignored.
                if signal.getsignal(number) == signal.SIG_DFL:
                    signal.signal(number, lambda number, frame: handler(number))
                    afterwards.callback(signal.signal, number, signal.SIG_DFL)
        yield
