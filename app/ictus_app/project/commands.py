"""The File menu's project commands, and the questions that guard unsaved work."""

from collections.abc import Callable
from datetime import datetime
from pathlib import Path

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QMessageBox, QWidget

from ictus_app.project.format import SUFFIX
from ictus_app.project.keeper import Keeper
from ictus_app.project.links_dialog import LinksDialog
from ictus_app.project.recovery import RecoveryCopy
from ictus_app.project.sources import Condition
from ictus_app.widgets.actions import action
from ictus_app.widgets.file_dialogs import ask_file, ask_save_path
from ictus_app.widgets.text import message_box

_FILTER = f"Ictus projects (*{SUFFIX})"
_Button = QMessageBox.StandardButton


class ProjectCommands:
    def __init__(self, window: QWidget, keeper: Keeper) -> None:
        self.window, self.keeper = window, keeper
        self.embed = action(
            window,
            "E&mbed Scores in Project",
            self._toggle_embedding,
            tip="Keep a copy of each open score inside the project, so that it opens anywhere",
        )
        self.embed.setCheckable(True)
        self.actions = [
            action(window, "&New Project", self.start_afresh, QKeySequence.StandardKey.New),
            action(window, "Open &Project…", self._ask_project, "Ctrl+Shift+P"),
            action(window, "&Save Project", self.save, QKeySequence.StandardKey.Save),
            action(window, "Save Project &As…", self.save_as, "Ctrl+Shift+S"),
            self.embed,
            action(window, "Re&link Scores…", self._show_links),
        ]
        keeper.changed.connect(self._show_state)
        keeper.opened.connect(self._report_links)
        self._show_state()

    def open(self, path: Path, then: Callable[[], object] | None = None) -> None:
        self.after_saving(lambda: self.keeper.open(path, lambda: self.open(path, then), then))

    def start_afresh(self) -> None:
        self.after_saving(self.keeper.start_afresh)

    def save(self, then: Callable[[], object] | None = None) -> None:
        self.keeper.stay()
        self.keeper.save_in_turn(lambda: self._save(then))

    def _save(self, then: Callable[[], object] | None) -> None:
        if (path := self.keeper.path) is None:
            self._ask_and_save(then)
        elif self.keeper.was_saved_elsewhere:
            box = message_box(self.window, f"{path.name} has been saved from somewhere else.")
            box.setInformativeText("Replacing it loses the work that was saved there.")
            box.setStandardButtons(_Button.Save | _Button.Yes | _Button.Cancel)
            box.button(_Button.Save).setText("Save &As…")
            box.button(_Button.Yes).setText("&Replace")
            box.setDefaultButton(_Button.Save)
            answers = {
                _Button.Save.value: lambda: self._ask_and_save(then),
                _Button.Yes.value: lambda: self.keeper.save(path, then),
            }
            box.finished.connect(lambda answer: answers.get(answer, lambda: None)())
            box.open()
        else:
            self.keeper.save(path, then)

    def save_as(self) -> None:
        self.keeper.stay()
        self._ask_and_save(None)

    def _ask_and_save(self, then: Callable[[], object] | None) -> None:
        name = self.keeper.path.stem if self.keeper.path else "Untitled"
        if path := ask_save_path(self.window, "Save Project", name, _FILTER):
            self.keeper.save_in_turn(lambda: self.keeper.save(path, then))

    def before_closing(self, close: Callable[[], object]) -> None:
        if not self.keeper.is_exporting:
            self.after_saving(close)
            return
        box = message_box(self.window, "A file is still being written.")
        box.setInformativeText("If Ictus closes now, that file will not be saved.")
        box.setStandardButtons(_Button.Close | _Button.Cancel)
        box.button(_Button.Close).setText("&Close Anyway")
        box.setDefaultButton(_Button.Cancel)
        box.setEscapeButton(_Button.Cancel)
        box.finished.connect(
            lambda answer: self.after_saving(close) if answer == _Button.Close.value else None
        )
        box.open()

    def after_saving(self, go_on: Callable[[], object]) -> None:
        """Go on once unsaved work is saved or given up; a failed save stops here."""
        self.keeper.once_saved(lambda: self._ask_about_saving(go_on))

    def _ask_about_saving(self, go_on: Callable[[], object]) -> None:
        if not self.keeper.is_unsaved:
            go_on()
            return
        box = message_box(self.window, "Save your work in a project first?")
        box.setInformativeText(
            "Corrections, remarks, corpora, profiles, Lab runs and generated sets "
            "since the last save are otherwise lost."
        )
        box.setStandardButtons(_Button.Save | _Button.Discard | _Button.Cancel)
        box.setDefaultButton(_Button.Save)
        answers = {
            # More may be done while a long save runs.
            _Button.Save.value: lambda: self.save(lambda: self.after_saving(go_on)),
            _Button.Discard.value: go_on,
        }
        box.finished.connect(lambda answer: answers.get(answer, lambda: None)())
        box.open()

    def offer_recovery(self, passed_over: tuple[Path, ...] = ()) -> None:
        """Each window that stopped left a copy; they are offered in turn until one is taken."""
        left_over = RecoveryCopy.abandoned(passed_over)
        if left_over is None:
            return

        def pass_over() -> None:
            left_over.release()
            self.offer_recovery((*passed_over, left_over.path))

        def discard() -> None:
            left_over.discard()
            pass_over()

        def failed(cause: str) -> None:
            pass_over()
            self.keeper.session.failed.emit(cause)

        def recover() -> None:
            self.after_saving(lambda: self.keeper.recover(left_over, recover, failed))

        when = datetime.fromtimestamp(left_over.path.stat().st_mtime).strftime("%d %B at %H:%M")
        box = message_box(self.window, f"Ictus stopped with unsaved work on {when}. Recover it?")
        box.setStandardButtons(_Button.Yes | _Button.Discard | _Button.Cancel)
        box.button(_Button.Yes).setText("&Recover")
        box.button(_Button.Cancel).setText("&Later")
        box.setDefaultButton(_Button.Yes)
        answers = {_Button.Yes.value: recover, _Button.Discard.value: discard}
        box.finished.connect(lambda answer: answers.get(answer, pass_over)())
        box.open()

    def _ask_project(self) -> None:
        if path := ask_file(self.window, "Open Project", _FILTER):
            self.open(path)

    def _toggle_embedding(self) -> None:
        self.keeper.embeds_scores = self.embed.isChecked()
        self.keeper.note_edit()

    def _show_links(self) -> None:
        LinksDialog(self.window, self.keeper).open()

    def _report_links(self) -> None:
        links = self.keeper.links
        if any(link.needs_attention for link in links):
            self._show_links()
        elif any(link.condition is Condition.MISSING for link in links):
            self.keeper.session.noticed.emit(
                "Some score files were not found, so the project's own copies are open "
                "(File > Relink Scores)."
            )

    def _show_state(self) -> None:
        path = self.keeper.path
        self.window.setWindowTitle(f"{path.stem}[*] – Ictus" if path else "Ictus[*]")
        self.window.setWindowModified(self.keeper.is_unsaved)
        self.embed.setChecked(self.keeper.embeds_scores)
