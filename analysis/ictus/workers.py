"""Processes that run a function on some inputs, to use every core or to spare the window."""

import os
import pickle
import queue
import subprocess
import threading
from collections.abc import Callable, Generator, Sequence
from contextlib import suppress
from contextvars import copy_context
from io import BufferedReader
from typing import IO, Any, TypeVar, cast

from ictus.children import start_child
from ictus.courtesy import Cancelled, give_way

Task = TypeVar("Task")
Result = TypeVar("Result")

_POLL_SECONDS = 0.05


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def spread(
    work: Callable[[Task], Result], tasks: Sequence[Task], children: int
) -> Generator[dict[int, Result], None, None]:
    """Do the tasks here and in ``children`` more processes, yielding the results so far by index.

    Whatever another process fails to do is done here, where its error can be seen. Closing the
    generator ends the processes.
    """
    waiting: queue.SimpleQueue[int] = queue.SimpleQueue()
    for index in range(len(tasks)):
        waiting.put(index)
    results: dict[int, Result] = {}
    started: list[tuple[subprocess.Popen[bytes], threading.Thread]] = []
    try:
        with suppress(pickle.PicklingError, AttributeError, TypeError, OSError):
            for _ in range(children):
                packed = pickle.dumps(work)
                process = start_child("worker")
                arguments = (_feed, process, packed, tasks, waiting, results)
                thread = threading.Thread(target=copy_context().run, args=arguments, daemon=True)
                started.append((process, thread))
                thread.start()
        while len(results) < len(tasks):
            with suppress(queue.Empty):
                index = waiting.get(timeout=_POLL_SECONDS)
                results[index] = work(tasks[index])
            yield results
    finally:
        for process, _ in started:
            process.kill()
        for process, thread in started:
            thread.join()
            with suppress(OSError), process:
                pass  # leaving the block closes its pipes and waits for it


def elsewhere(work: Callable[[None], object]) -> subprocess.Popen[bytes]:
    """Start a process that does one task for its side effects, and ends."""
    process = start_child("worker")
    assert process.stdin
    with process.stdin:
        _send(process.stdin, work)
        _send(process.stdin, None)
    return process


def serve(requests: IO[bytes], answers: IO[bytes]) -> None:
    """Be a worker until the parent closes the pipe."""
    work = pickle.load(requests)
    _send(answers, None)
    with suppress(EOFError):
        while True:
            _send(answers, work(pickle.load(requests)))


def _feed(
    process: subprocess.Popen[bytes],
    work: bytes,
    tasks: Sequence[Any],
    waiting: queue.SimpleQueue[int],
    results: dict[int, Any],
) -> None:
    assert process.stdin and process.stdout
    index = None
    try:
        process.stdin.write(work)
        process.stdin.flush()
        pickle.load(process.stdout)  # it takes no task until it has started up
        while True:
            index = waiting.get_nowait()
            _send(process.stdin, tasks[index])
            cast(BufferedReader, process.stdout).peek(1)  # until the answer comes
            give_way()
            results[index], index = pickle.load(process.stdout), None
    except (Exception, Cancelled):  # nothing left to do, or the process has gone
        if index is not None:
            waiting.put(index)


def _send(pipe: IO[bytes], message: object) -> None:
    pipe.write(pickle.dumps(message, pickle.HIGHEST_PROTOCOL))
    pipe.flush()
