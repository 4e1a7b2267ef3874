"""Long work is a generator that yields progress and returns its result.

Closing the generator cancels the work, so clean up in ``finally``.
"""

from collections.abc import Callable, Generator
from dataclasses import dataclass
from typing import Any, TypeAlias, TypeVar

from ictus.courtesy import give_way

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Progress:
    done: int = 0
    total: int = 0  # 0 when the end is not known
    message: str = ""
    partial: Any = None  # something worth showing before the end


Job: TypeAlias = Generator[Progress, None, T]


def finish(job: Job[T], watch: Callable[[Progress], None] | None = None) -> T:
    """Run a job to its end on this thread and return its result."""
    while True:
        give_way()
        try:
            progress = next(job)
        except StopIteration as end:
            result: T = end.value
            return result
        if watch:
            watch(progress)


def as_job(work: Callable[[], T]) -> Job[T]:
    """Wrap one uninterruptible call as a job."""
    yield Progress()
    return work()
