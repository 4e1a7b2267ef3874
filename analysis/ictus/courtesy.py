"""Places in long work where it may wait for a window, or be cancelled.

A window that shares the interpreter with a job is several times slower. So long work calls
``give_way`` every few milliseconds, holding no lock. Unless whoever runs the job has set
``waiting``, that does nothing.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")


class Cancelled(BaseException):
    """Raised by ``give_way`` in work that is no longer wanted."""


waiting: ContextVar[Callable[[], None]] = ContextVar("waiting", default=lambda: None)


def give_way() -> None:
    waiting.get()()


def giving_way(items: Iterable[T]) -> Iterator[T]:
    """For a long loop with no progress to report."""
    wait = waiting.get()
    for item in items:
        wait()
        yield item


@contextmanager
def uninterrupted() -> Iterator[None]:
    """Within this, work still gives way but is not cancelled."""
    wait = waiting.get()

    def only_wait() -> None:
        with suppress(Cancelled):
            wait()

    token = waiting.set(only_wait)
    try:
        yield
    finally:
        waiting.reset(token)
