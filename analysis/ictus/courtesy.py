"""Letting a window go first. One that shares the interpreter with a job is several times slower.

Whoever runs a job may say how its threads are to wait. Long work calls ``give_way`` every few
milliseconds, holding no lock; with no window, that does nothing.
"""

from collections.abc import Callable, Iterable, Iterator
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")

waiting: ContextVar[Callable[[], None]] = ContextVar("waiting", default=lambda: None)


def give_way() -> None:
    waiting.get()()


def giving_way(items: Iterable[T]) -> Iterator[T]:
    """For a long loop with no progress to report."""
    wait = waiting.get()
    for item in items:
        wait()
        yield item
