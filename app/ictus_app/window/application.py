"""Starting the application."""

import logging
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QEvent, QTimer, Signal
from PySide6.QtGui import QFileOpenEvent, QIcon
from PySide6.QtWidgets import QApplication

from ictus import __version__
from ictus.errors import IctusError
from ictus_app.state.priority import put_the_window_first
from ictus_app.state.runner import describe_bug
from ictus_app.state.session import Session
from ictus_app.window.collector import Collector
from ictus_app.window.main_window import MainWindow
from ictus_app.window.theme import apply_theme
from ictus_resources import ICON

_IDLE_MILLISECONDS = 100
# Each comes after what it builds on, so that no one step keeps the window waiting.
_USED_LATER = (
    "ictus.reading.kern",
    "ictus.reading.musicxml",
    "ictus.corpus",
    "ictus_app.corpus.store",
    "ictus_app.corpus.workspace",
    "ictus.writing",
    "ictus.generation",
    "ictus_app.generate.editor",
    "ictus_app.generate.workspace",
    "ictus.hmm.search",
    "ictus_app.lab.lab",
    "ictus_app.lab.results",
    "ictus_app.lab.workspace",
    "pygraphviz",
    "ictus.engraving.engrave",
    "ictus_app.notation.view",
    "ictus_app.corpus.music_page",
    "ictus_app.export.figure_dialog",
    "jinja2",
    "ictus_app.reports.dialog",
)


class _Application(QApplication):
    files_opened = Signal(list)

    def event(self, event: QEvent) -> bool:
        # macOS names a double-clicked file in an event, not on the command line.
        if isinstance(event, QFileOpenEvent) and event.file():
            self.files_opened.emit([Path(event.file())])
            return True
        return super().event(event)


def launch(paths: Sequence[Path]) -> MainWindow:
    """Show the main window; the caller runs the event loop."""
    application = _Application([sys.argv[0]])
    application.setOrganizationName("Ictus")
    application.setApplicationName("Ictus")
    application.setApplicationVersion(__version__)
    application.setDesktopFileName("ictus")
    application.setWindowIcon(QIcon(str(ICON)))
    application.setStyle("Fusion")
    apply_theme()
    application.styleHints().colorSchemeChanged.connect(apply_theme)
    put_the_window_first()
    session = Session(application)
    # pyqtgraph takes too long to import once the window must answer.
    import_module("ictus_app.figures.plot")
    Collector(session)
    window = MainWindow(session)

    def report(
        kind: type[BaseException], error: BaseException, trace: TracebackType | None
    ) -> None:
        if not isinstance(error, IctusError):
            logging.getLogger(__name__).error("Unexpected fault", exc_info=error)
        window.show_fault(str(error) if isinstance(error, IctusError) else describe_bug(error))

    sys.excepthook = report
    application.files_opened.connect(window.open_paths)
    window.open_paths(paths)
    window.show()
    window.project.offer_recovery()
    _import_while_idle(window, _USED_LATER)
    return window


def _import_while_idle(window: MainWindow, modules: Sequence[str]) -> None:
    """One at a time, so that first showing a workspace need not wait for its code."""

    def import_first() -> None:
        import_module(modules[0])
        _import_while_idle(window, modules[1:])

    if modules:
        QTimer.singleShot(_IDLE_MILLISECONDS, window, import_first)
