"""Garbage collection on the UI thread alone: Qt crashes if a job's thread frees a widget."""

import gc
import time

from PySide6.QtCore import QObject, Qt, QTimer
from PySide6.QtGui import QGuiApplication

from ictus_app.playback.player import Player
from ictus_app.state.session import Session

_MILLISECONDS = 250
_MOST_SEARCHED = 20_000  # objects; more would be a pause
_SECONDS_BETWEEN_FULL_SEARCHES = 600


class Collector(QObject):
    """Only recent objects are searched while the window is in use. The rest are set aside."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.runner = session.runner
        gc.disable()
        self._set_aside()
        self._searched_all_at = time.monotonic()
        timer = QTimer(self, interval=_MILLISECONDS)
        timer.timeout.connect(self.collect)
        timer.start()

    def collect(self) -> None:
        new = gc.get_count()[0]
        if self._may_search_all():
            gc.unfreeze()
            gc.collect()
            self._searched_all_at = time.monotonic()
            self._set_aside()
        elif new > _MOST_SEARCHED:
            self._set_aside()
        elif self._recent + new > _MOST_SEARCHED:
            gc.collect(1)
            self._set_aside()
        elif new > gc.get_threshold()[0]:
            self._recent += new
            gc.collect(0)

    def _may_search_all(self) -> bool:
        """That can take 0.2 s, so it waits until another application is in front."""
        is_due = time.monotonic() - self._searched_all_at > _SECONDS_BETWEEN_FULL_SEARCHES
        in_front = QGuiApplication.applicationState() == Qt.ApplicationState.ApplicationActive
        return is_due and not (in_front or self.runner.tasks or Player.shared().rendition)

    def _set_aside(self) -> None:
        gc.freeze()
        self._recent = 0
