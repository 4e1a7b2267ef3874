"""Handing work from a job's thread to the window's."""

from collections.abc import Callable

from PySide6.QtCore import QObject, Qt, Signal


class _Courier(QObject):
    sent = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.sent.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def _deliver(self, work: Callable[[], object]) -> None:
        work()


_courier = _Courier()  # made on the UI thread, before any job can need it


def post(work: Callable[[], object]) -> None:
    """It is done when the UI thread is next free."""
    _courier.sent.emit(work)
