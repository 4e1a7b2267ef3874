"""Holding a job's threads back while the window is busy."""

import math
import threading
import time

from ictus.courtesy import Cancelled
from ictus_app.state.ui_thread import post

_SECONDS_BETWEEN_CHECKS = 0.005
_LONGEST_COURTESY = 0.25  # seconds that a job waits for a busy window


class Gate:
    """It refers to no widget, since a job's threads may be the last to hold it."""

    def __init__(self) -> None:
        self.is_cancelled = False
        self.is_awaited = False  # by the UI thread, which then cannot answer
        self._is_open = threading.Event()
        self._is_open.set()
        self._checked_at = -math.inf

    def give_way(self) -> None:
        """One thread asks if the window is idle, and all wait for the answer."""
        now = time.perf_counter()
        if self._is_open.is_set() and now - self._checked_at > _SECONDS_BETWEEN_CHECKS:
            self._checked_at = now
            self._is_open.clear()
            post(self.open)
        if not (self._is_open.is_set() or self.is_awaited):
            left = self._checked_at + _LONGEST_COURTESY - now
            if left > 0:
                self._is_open.wait(left)
        if self.is_cancelled:
            raise Cancelled

    def open(self) -> None:
        self._checked_at = time.perf_counter()
        self._is_open.set()
