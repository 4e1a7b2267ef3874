"""Holding a job's threads back while the window is busy, or newer jobs fill every core."""

import math
import threading
import time
from weakref import WeakSet

from PySide6.QtCore import QTimer

from ictus.courtesy import Cancelled
from ictus.workers import cores
from ictus_app.state.ui_thread import post

_SECONDS_BETWEEN_CHECKS = 0.005
_LONGEST_COURTESY = 0.5  # seconds that a job waits for a busy window
_LONGEST_QUEUE, _SHORTEST_TURN = 0.2, 0.05  # its wait for newer jobs, and its run after that
_SECONDS_TO_IDLE = 0.03  # a job that has not asked for so long may only be waiting for something
_SECONDS_STILL_BUSY = 0.1
_MILLISECONDS_TO_RECONSIDER = 25

_gates: WeakSet["Gate"] = WeakSet()


class Gate:
    """It refers to no widget, since a job's threads may be the last to hold it."""

    def __init__(self) -> None:
        self.is_cancelled = False
        self.is_awaited = False  # by the UI thread, which then cannot answer
        self.began = time.perf_counter()
        self._is_open = threading.Event()
        self._is_open.set()
        self._checked_at = self._busy_at = self._turn_ends = -math.inf
        _gates.add(self)

    def give_way(self) -> None:
        """One thread asks if it may go on, and all wait for the answer."""
        now = time.perf_counter()
        if self._is_open.is_set() and now - self._checked_at > _SECONDS_BETWEEN_CHECKS:
            if now - self._checked_at < _SECONDS_TO_IDLE:
                self._busy_at = now
            self._checked_at = now
            self._is_open.clear()
            post(self._answer)
        if not (self._is_open.is_set() or self.is_awaited):
            left = self._checked_at + _LONGEST_COURTESY - now
            if left > 0:
                self._is_open.wait(left)
        if self.is_cancelled:
            raise Cancelled

    def open(self) -> None:
        self._checked_at = time.perf_counter()
        self._is_open.set()

    def retire(self) -> None:
        _gates.discard(self)

    def _answer(self) -> None:
        """With more threads than cores, one is often set aside while it has the interpreter."""
        now = time.perf_counter()
        ahead = sum(
            gate.began > self.began and now - gate._busy_at < _SECONDS_STILL_BUSY for gate in _gates
        )
        if now - self._checked_at > _LONGEST_QUEUE:
            self._turn_ends = now + _SHORTEST_TURN
        if ahead < cores() or self.is_cancelled or now < self._turn_ends:
            self.open()
        elif not self._is_open.is_set():
            QTimer.singleShot(_MILLISECONDS_TO_RECONSIDER, self._answer)
