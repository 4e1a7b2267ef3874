"""A seeded user who presses, types and clicks at random on whatever the window offers."""

import random
import traceback
from unittest import mock

from PySide6.QtCore import QEvent, QPoint, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractScrollArea,
    QAbstractSlider,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QDialog,
    QFileDialog,
    QLineEdit,
    QTabBar,
    QTextBrowser,
    QToolButton,
    QWidget,
)
from shiboken6 import isValid

from ictus_app.widgets import file_dialogs
from ictus_app.window.tabs import WORKSPACES

TEXTS = ("x..x..x.", "3 3 2", "6/8", "1/2", "", "<b>&", "0", "rag", "xx x- xx x-", "7/8", "-1")
KEYS = ("Left", "Right", "Up", "Down", "N", "Space", "Return", "Escape", "PageDown", "Delete")
NOT_PRESSED = ("&Quit",)


def _handles_clicks(kind):
    return kind.__module__.startswith("ictus_app") and "mousePressEvent" in vars(kind)


class RandomWalk:
    """``faults`` gathers bugs and stale results; a message about bad input is neither."""

    def __init__(self, window, files, folder, seed):
        self.window, self.session = window, window.session
        self.files, self.folder = files, folder
        self.rng = random.Random(seed)
        self.log, self.faults = [], []
        self._stuck = QTimer(singleShot=True, interval=0)
        self._stuck.timeout.connect(self._answer_blocking_dialog)
        self.session.failed.connect(self._note_message)

    def run(self, steps):
        with (
            mock.patch.object(file_dialogs, "_ask", self._choose_files),
            mock.patch("sys.excepthook", self._note_exception),
        ):
            for _ in range(steps):
                self._stuck.start()
                self.step()
                self._stuck.stop()
                self.rest()
                QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
                self._check_freshness()

    def begin(self, description):
        self.log.append(description)

    def rest(self):
        QTest.qWait(5)

    def after_key(self):
        QApplication.processEvents()

    def step(self):
        dialogs = [box for box in self.window.findChildren(QDialog) if box.isVisible()]
        roll = self.rng.random()
        if dialogs and roll < 0.3:
            self._do("dismiss a dialog", dialogs[-1].reject)
        elif dialogs:
            self._use_widget(dialogs[-1])
        elif roll < 0.04:
            name = self.rng.choice(list(WORKSPACES))
            self._do(f"show {name}", lambda: self.window.tabs.show_workspace(name))
        elif roll < 0.09:
            self._drop(self.rng.choice(self.files))
        elif roll < 0.24:
            self._use_menu(self.window.menuBar())
        else:
            self._use_widget(self.window)

    def _answer_blocking_dialog(self):
        if dialog := QApplication.activeModalWidget():
            self._stuck.start()
            for field in dialog.findChildren(QLineEdit):
                field.setText(self.rng.choice(TEXTS))
            dialog.done(self.rng.choice((0, 1)))

    def _do(self, description, act):
        self.begin(description)
        act()

    def _drop(self, path):
        self.begin(f"drop {path.name}")
        if not self.window.tabs.front.open_paths([path]):
            self.window.open_paths([path])

    def _use_menu(self, menu):
        if hasattr(menu, "aboutToShow"):
            menu.aboutToShow.emit()
        entries = [
            entry
            for entry in menu.actions()
            if entry.isEnabled() and not entry.isSeparator() and entry.text() not in NOT_PRESSED
        ]
        if entries:
            entry = self.rng.choice(entries)
            if entry.menu():
                self._use_menu(entry.menu())
            else:
                self._do(f"menu {entry.text()}", entry.trigger)

    def _use_widget(self, parent):
        kinds = (QAbstractButton, QComboBox, QAbstractSpinBox, QLineEdit, QTabBar, QAbstractSlider)
        widgets = [
            widget
            for widget in parent.findChildren(QWidget)
            if widget.isEnabled()
            and not widget.visibleRegion().isEmpty()
            and not widget.objectName().startswith("qt_dockwidget")
            and (
                isinstance(widget, (*kinds, QAbstractScrollArea))
                or any(_handles_clicks(kind) for kind in type(widget).__mro__)
            )
        ]
        if widgets:
            widget = self.rng.choice(widgets)
            caption = widget.text() if isinstance(widget, QAbstractButton) else ""
            self.begin(f"{type(widget).__name__} {caption or widget.accessibleName()}")
            self._use(widget)

    def _use(self, widget):
        rng = self.rng
        if isinstance(widget, QTextBrowser):
            widget.setOpenLinks(not widget.openExternalLinks())  # so that no browser starts
        if isinstance(widget, QAbstractButton):
            menu = widget.menu() if hasattr(widget, "menu") else None
            if isinstance(widget, QToolButton) and widget.defaultAction():
                menu = menu or widget.defaultAction().menu()
            self._use_menu(menu) if menu else widget.click()
        elif isinstance(widget, QComboBox):
            if widget.count():
                widget.setCurrentIndex(index := rng.randrange(widget.count()))
                widget.activated.emit(index)
        elif isinstance(widget, QAbstractSpinBox):
            widget.stepBy(rng.choice((-3, -1, 1, 3)))
        elif isinstance(widget, QLineEdit):
            widget.selectAll()
            for letter in rng.choice(TEXTS):
                QTest.keyClicks(widget, letter)
                self.after_key()
                if not isValid(widget):  # its dialog has gone
                    return
            QTest.keyClick(widget, Qt.Key.Key_Return)
        elif isinstance(widget, QAbstractSlider):
            widget.setValue(rng.randint(widget.minimum(), widget.maximum()))
        elif rng.random() < 0.3:
            QTest.keyClick(widget, getattr(Qt.Key, f"Key_{rng.choice(KEYS)}"))
        else:
            target = widget.viewport() if isinstance(widget, QAbstractScrollArea) else widget
            point = QPoint(rng.randint(1, target.width() + 1), rng.randint(1, target.height() + 1))
            QTest.mouseClick(target, Qt.MouseButton.LeftButton, pos=point)
            if rng.random() < 0.15:
                QTest.mouseDClick(target, Qt.MouseButton.LeftButton, pos=point)

    def _choose_files(self, parent, title, filters, mode, name=""):
        if mode == QFileDialog.FileMode.Directory:
            return [self.folder if "Open" not in title else self.rng.choice(self.files).parent]
        if mode == QFileDialog.FileMode.AnyFile:
            suffix = file_dialogs._suffix(self.rng.choice(filters.split(";;")))
            return [self.folder / f"saved.{suffix}"]
        candidates = [*self.files, *self.folder.glob("saved.*")]
        fitting = [path for path in candidates if f"*{path.suffix}" in filters]
        return [self.rng.choice(fitting if fitting and self.rng.random() < 0.8 else candidates)]

    def _check_freshness(self):
        session, grid = self.session, self.window.tabs.workspace("score").grid.grid
        analysis = session.analysis
        if analysis and (analysis.score, analysis.model) != (session.score, session.view.model):
            self._note("the analysis is stale")
        if (grid.score if grid else None) is not session.score:
            self._note("the grid shows another score")

    def _note_message(self, message):
        if "fault of its own" in message:
            self._note(message)

    def _note_exception(self, kind, error, trace):
        self._note("".join(traceback.format_exception(error)[-4:]))

    def _note(self, fault):
        self.faults.append(f"{fault}\nafter {self.log[-4:]}")
