"""Getting a figure ready to be painted on a job's thread."""

from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import TypeVar

from PySide6.QtCore import QCoreApplication, QThread
from PySide6.QtGui import QPainter, QPicture

from ictus.jobs import Job, Progress
from ictus_app.figures.figure import Figure
from ictus_app.figures.style import Style
from ictus_app.notation.figure import ScoreFigure
from ictus_app.state.ui_thread import post

T = TypeVar("T")

_SECONDS_BETWEEN_YIELDS = 0.05


def prepared(figure: Figure, width: float, style: Style) -> Job[Figure]:
    """The figure, or a stand-in for it at this width and in this style."""
    from ictus_app.figures.plot import Plot

    yield Progress(message=figure.title)
    if isinstance(figure, ScoreFigure):
        yield from figure.prepare(width)
    elif isinstance(figure, Plot):
        return (yield from _on_ui_thread(lambda: _Recording(figure, width, style)))
    return figure


class _Recording(Figure):
    """The strokes of a chart, which pyqtgraph can make only on the UI thread."""

    def __init__(self, figure: Figure, width: float, style: Style) -> None:
        self.title, self._height, self._picture = figure.title, figure.height(width), QPicture()
        with QPainter(self._picture) as painter:
            figure.paint(painter, width, style)

    def height(self, width: float) -> float:
        return self._height

    def paint(self, painter: QPainter, width: float, style: Style) -> None:
        picture, device = self._picture, painter.device()
        painter.save()
        # Qt scales a picture by the ratio of the two resolutions.
        painter.scale(
            picture.logicalDpiX() / device.logicalDpiX(),
            picture.logicalDpiY() / device.logicalDpiY(),
        )
        painter.drawPicture(0, 0, picture)
        painter.restore()


def _on_ui_thread(work: Callable[[], T]) -> Job[T]:
    """It yields while it waits, since a closing window waits for the job in turn."""
    if QCoreApplication.instance() is None or QThread.isMainThread():
        return work()
    future: Future[T] = Future()

    def deliver() -> None:
        if future.set_running_or_notify_cancel():
            try:
                future.set_result(work())
            except Exception as error:
                future.set_exception(error)

    post(deliver)
    try:
        while not wait([future], _SECONDS_BETWEEN_YIELDS).done:
            yield Progress(message="Drawing a chart")
    finally:
        future.cancel()
    return future.result()
