"""Handing work from a job's thread to the window's."""

from collections.abc import Callable
from functools import cache

from PySide6.QtCore import QCoreApplication, QObject, Qt, Signal


class _Courier(QObject):
    sent = Signal(object)

    def deliver(self, work: Callable[[], object]) -> None:
        work()


@cache
def _courier(application: QCoreApplication) -> _Courier:
    courier = _Courier()
    courier.moveToThread(application.thread())
    courier.sent.connect(courier.deliver, Qt.ConnectionType.QueuedConnection)
    return courier


def post(work: Callable[[], object]) -> None:
    """It is done when the UI thread is next free."""
    _courier(QCoreApplication.instance()).sent.emit(work)
