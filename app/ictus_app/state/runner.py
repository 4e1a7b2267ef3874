"""Runs any job off the UI thread, with progress, cancel and error reporting."""

import logging
import math
import threading
import time
from collections.abc import Callable
from contextlib import closing
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from ictus.courtesy import Cancelled, give_way, waiting
from ictus.errors import IctusError
from ictus.jobs import Job, Progress
from ictus_app.state.gate import Gate
from ictus_app.state.priority import put_this_thread_last

T = TypeVar("T")

_SECONDS_BETWEEN_REPORTS = 0.05
_SECONDS_TO_BUSY = 0.1


class Task:
    """One running job. Once cancelled, it calls back no more, apart from ``ended``."""

    thread: threading.Thread

    def __init__(
        self,
        title: str,
        done: Callable[[Any], object],
        progressed: Callable[[Progress], object] | None,
        failed: Callable[[str], object],
        ended: Callable[[], object] | None,
    ) -> None:
        self.title = title
        self.progress = Progress()
        self.gate = Gate()
        self.done, self.progressed, self.failed, self.ended = done, progressed, failed, ended
        self.result: Any = None
        self.error: str | None = None

    @property
    def cancelled(self) -> bool:
        return self.gate.is_cancelled

    def cancel(self) -> None:
        self.gate.is_cancelled = True

    def wait(self, seconds: float | None = None) -> bool:
        """Hold the UI thread until the job stops. Meanwhile the job does not wait for it."""
        self.gate.is_awaited = True
        self.gate.open()
        try:
            self.thread.join(seconds)
            return not self.thread.is_alive()
        finally:
            self.gate.is_awaited = False


class Runner(QObject):
    changed = Signal()  # a task started, progressed or ended
    failed = Signal(str)

    _reported = Signal(object, object)
    _stopped = Signal(object)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.tasks: list[Task] = []
        self._turn_began: float | None = None
        self._reported.connect(self._report, Qt.ConnectionType.QueuedConnection)
        self._stopped.connect(self._settle, Qt.ConnectionType.QueuedConnection)

    def start(
        self,
        title: str,
        job: Job[T],
        done: Callable[[T], object],
        *,
        progressed: Callable[[Progress], object] | None = None,
        failed: Callable[[str], object] | None = None,
        ended: Callable[[], object] | None = None,
        patience: float = 0.0,
    ) -> Task:
        """Start a job; every callback runs on the UI thread, ``ended`` last whatever happened.

        A job that finishes within ``patience`` seconds calls back before this returns, so
        quick work never flickers. The jobs of one turn of the event loop share those seconds.
        A task with no title is not shown in the status bar.
        """
        task = Task(title, done, progressed, failed or self.failed.emit, ended)
        if any(task.gate.began - other.gate.began > _SECONDS_TO_BUSY for other in self.tasks):
            patience = 0.0  # beside long work, the wait would only add to a slow turn
        self.tasks.append(task)
        task.thread = threading.Thread(target=self._work, args=(task, job), daemon=True)
        task.thread.start()
        turn_began = self._begin_turn()
        patience -= time.perf_counter() - turn_began
        if patience > 0 and task.wait(patience):
            self._settle(task)
        else:
            self.changed.emit()
        return task

    def hurry(self) -> None:
        """Wait for no job in this turn of the event loop, which has much else to do."""
        self._begin_turn()
        self._turn_began = -math.inf

    def stop(self) -> None:
        """Cancel everything and wait for it, so that nothing outlives the window."""
        tasks, self.tasks = self.tasks, []
        for task in tasks:
            task.cancel()
        for task in tasks:
            task.wait()

    def _begin_turn(self) -> float:
        """When this turn of the event loop began, which is now if none is under way."""
        if self._turn_began is None:
            self._turn_began = time.perf_counter()
            QTimer.singleShot(0, self, self._end_turn)
        return self._turn_began

    def _end_turn(self) -> None:
        self._turn_began = None

    def _work(self, task: Task, job: Job[Any]) -> None:
        put_this_thread_last()
        waiting.set(task.gate.give_way)
        last_report = 0.0
        try:
            with closing(job):
                while not task.cancelled:
                    progress = next(job)
                    now = time.perf_counter()
                    if progress.partial is not None or now - last_report > _SECONDS_BETWEEN_REPORTS:
                        last_report = now
                        self._reported.emit(task, progress)
                    give_way()
        except StopIteration as end:
            task.result = end.value
        except IctusError as error:
            task.error = str(error)
        except (Exception, Cancelled) as error:
            if not (task.cancelled and isinstance(error, Cancelled)):
                logging.getLogger(__name__).exception("%s failed", task.title or "A job")
                task.error = describe_bug(error)
        finally:
            if task in self.tasks:
                self._stopped.emit(task)

    def _report(self, task: Task, progress: Progress) -> None:
        if task.cancelled or task not in self.tasks:
            return
        task.progress = progress
        if task.progressed:
            task.progressed(progress)
        self.changed.emit()

    def _settle(self, task: Task) -> None:
        if task not in self.tasks:
            return
        task.wait()  # its thread must not outlive the Runner, nor be the last to hold a widget
        self.tasks.remove(task)
        task.gate.retire()
        self._begin_turn()
        self.changed.emit()
        result, task.result = task.result, None
        if not task.cancelled:
            try:
                task.done(result) if task.error is None else task.failed(task.error)
            except IctusError as error:
                task.failed(str(error))
        if task.ended:
            task.ended()


def describe_bug(error: BaseException) -> str:
    return (
        "Ictus met a fault of its own, and your open work is untouched. "
        f"({type(error).__name__}: {error})"
    )
