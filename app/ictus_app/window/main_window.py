"""The main window: four workspaces over one session."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QByteArray, QEvent, QSize
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QUndoGroup
from PySide6.QtWidgets import QHBoxLayout, QLabel, QMainWindow, QMessageBox, QWidget

from ictus.profile import SUFFIX as PROFILE_SUFFIX
from ictus.reading import SUFFIXES as SCORE_SUFFIXES
from ictus_app.playback.player import Player
from ictus_app.project.commands import ProjectCommands
from ictus_app.project.format import SUFFIX as PROJECT_SUFFIX
from ictus_app.project.keeper import Keeper
from ictus_app.state import settings
from ictus_app.state.session import Session
from ictus_app.widgets.choices import ModelChoice, ProfileChoice
from ictus_app.widgets.text import message_box, set_details
from ictus_app.window.menus import Menus
from ictus_app.window.progress import JobProgress
from ictus_app.window.tabs import WorkspaceTabs

_NOTICE_MILLISECONDS = 8000
_MOST_FAULT_LINES = 12
_USUAL_SIZE = QSize(1440, 900)


class MainWindow(QMainWindow):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.setAcceptDrops(True)
        self._may_close = False
        self.fault_box: QMessageBox | None = None
        self._faults: list[str] = []
        self.histories = QUndoGroup(self)
        self.tabs = WorkspaceTabs(session)
        self.model_choice, self.profile_choice = ModelChoice(session), ProfileChoice(session)
        self.tabs.setCornerWidget(self._shared_choices())
        self.setCentralWidget(self.tabs)
        self.progress = JobProgress(session.runner)
        self.statusBar().addPermanentWidget(self.progress)
        # Or it would grow for each job, and the whole window be laid out again.
        self.statusBar().setMinimumHeight(self.progress.sizeHint().height() + 6)
        self.progress.hide()
        self.keeper = Keeper(self.tabs)
        self.project = ProjectCommands(self, self.keeper)
        self.menus = Menus(self)
        session.failed.connect(self.show_fault)
        session.noticed.connect(self._show_notice)
        session.score_changed.connect(self._follow_history)
        self.tabs.front_changed.connect(self._follow_history)
        geometry = settings.recall("geometry", QByteArray())
        if not (isinstance(geometry, QByteArray) and self.restoreGeometry(geometry)):
            self.resize(self.screen().availableSize().boundedTo(_USUAL_SIZE))

    def open_paths(self, paths: Sequence[Path]) -> None:
        """Send each file to the workspace that reads it."""
        if projects := [path for path in paths if _is_project(path)]:
            others = [path for path in paths if path not in projects]
            self.project.open(projects[-1], lambda: self.open_paths(others))
            return
        for name in ("corpus", "lab"):
            if its_own := [path for path in paths if _home(path) == name]:
                self.tabs.show_workspace(name)
                self.tabs.front.open_paths(its_own)
        if scores := [path for path in paths if _home(path) == "score"]:
            self.session.library.open(scores, then=lambda _: self.tabs.show_workspace("score"))

    def show_fault(self, cause: str) -> None:
        """Faults that come while one is on show join it, and never stack up."""
        lines = self._faults = list(dict.fromkeys([*self._faults, *cause.splitlines()]))
        if self.fault_box is None:
            self.fault_box = message_box(self, "")
            self.fault_box.finished.connect(self._forget_fault)
        self.fault_box.setText("\n".join(lines[:_MOST_FAULT_LINES]))
        if len(lines) > _MOST_FAULT_LINES:
            set_details(self.fault_box, lines)
        self.fault_box.open()

    def event(self, event: QEvent) -> bool:
        """Called from Python, a repaint keeps the interpreter instead of queueing for each cell."""
        return super().event(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        if any(map(_is_project, paths)) or not self.tabs.front.open_paths(paths):
            self.open_paths(paths)

    def close_without_asking(self) -> None:
        self._may_close = True
        self.close()

    def closeEvent(self, event: QCloseEvent) -> None:
        keeper = self.keeper
        if (keeper.is_unsaved or keeper.is_saving or keeper.is_exporting) and not self._may_close:
            event.ignore()
            self.project.before_closing(self.close_without_asking)
            return
        keeper.close()
        settings.keep("geometry", self.saveGeometry())
        Player.shared().stop()
        for workspace in self.tabs.built.values():
            workspace.close()
        self.session.runner.stop()
        settings.finish_writing()

    def _shared_choices(self) -> QWidget:
        corner = QWidget()
        layout = QHBoxLayout(corner)
        layout.setContentsMargins(0, 0, 6, 1)
        for caption, choice in (("&Model", self.model_choice), ("&Profile", self.profile_choice)):
            label = QLabel(caption)
            label.setBuddy(choice)
            layout.addSpacing(8)
            layout.addWidget(label)
            layout.addWidget(choice)
        return corner

    def _show_notice(self, notice: str) -> None:
        self.statusBar().showMessage(notice, _NOTICE_MILLISECONDS)

    def _forget_fault(self) -> None:
        self.fault_box, self._faults = None, []

    def _follow_history(self) -> None:
        history = self.tabs.front.history()
        if history is not None:
            self.histories.addStack(history)
        self.histories.setActiveStack(history)  # type: ignore[arg-type]


def _home(path: Path) -> str:
    suffix = path.suffix.lower()
    if path.is_dir() or suffix in (PROFILE_SUFFIX, ".csv", ".xlsx"):
        return "corpus"
    if suffix in SCORE_SUFFIXES:
        return "score"
    from ictus.hmm.grammar import SUFFIX as GRAMMAR_SUFFIX

    return "lab" if suffix in (GRAMMAR_SUFFIX, ".txt") else "score"


def _is_project(path: Path) -> bool:
    return path.suffix.lower() == PROJECT_SUFFIX
