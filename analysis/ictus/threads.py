"""Jobs side by side on threads, for work that is mostly numpy and numba."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing
from threading import Event
from typing import TypeVar

from ictus.courtesy import Cancelled, waiting
from ictus.jobs import Job, Progress, finish
from ictus.workers import cores

T = TypeVar("T")

_MOST_THREADS = 6  # each may hold a few hundred megabytes
_POLL_SECONDS = 0.05


def thread_pool(threads: int) -> ThreadPoolExecutor:
    """Threads that give way as this one does."""
    return ThreadPoolExecutor(threads, initializer=waiting.set, initargs=(waiting.get(),))


def together(steps: Sequence[tuple[Progress, Job[T]]]) -> Job[list[T]]:
    """The results in order. It reports the progress paired with the first job not yet ended."""
    stopping = Event()

    def watch(_: Progress) -> None:
        if stopping.is_set():
            raise Cancelled

    def run(job: Job[T]) -> T:
        with closing(job):
            return finish(job, watch)

    pool = thread_pool(min(cores(), _MOST_THREADS))
    try:
        results = []
        for progress, future in [(progress, pool.submit(run, job)) for progress, job in steps]:
            yield progress
            while not wait([future], _POLL_SECONDS).done:
                yield progress
            results.append(future.result())
        return results
    finally:
        stopping.set()
        pool.shutdown(cancel_futures=True)
