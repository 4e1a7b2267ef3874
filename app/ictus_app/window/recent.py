"""The Open Recent menu."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QMenu, QWidget

from ictus_app.state import settings
from ictus_app.widgets.actions import action
from ictus_app.widgets.text import plain_caption

_KEY = "recent_files"
_REMEMBERED = 12


class RecentMenu(QMenu):
    def __init__(self, parent: QWidget, open_path: Callable[[Path], object]) -> None:
        super().__init__("Open &Recent", parent)
        self._open_path = open_path
        self.aboutToShow.connect(self._fill)

    @staticmethod
    def paths() -> list[Path]:
        return [Path(name) for name in settings.recall(_KEY, [])]

    def remember(self, path: Path) -> None:
        paths = dict.fromkeys([path.absolute(), *self.paths()])
        settings.keep(_KEY, [str(path) for path in paths][:_REMEMBERED])

    def _fill(self) -> None:
        self.clear()
        for path in self.paths():
            caption = plain_caption(f"{path.name}  ({path.parent.name})")
            self.addAction(action(self, caption, partial(self._open_path, path)))
        self.addSeparator()
        clear = action(self, "&Clear This List", lambda: settings.keep(_KEY, []))
        clear.setEnabled(bool(self.paths()))
        self.addAction(clear)
