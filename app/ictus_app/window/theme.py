"""Light and dark, following the desktop unless the user chooses."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QGuiApplication, QPalette
from PySide6.QtWidgets import QApplication

from ictus_app.state import settings

THEMES = {"system": "As the &Desktop", "light": "&Light", "dark": "Dar&k"}

_Role = QPalette.ColorRole
_COLOURS = {  # light, dark
    _Role.Base: ("#ffffff", "#1c1e22"),
    _Role.AlternateBase: ("#f6f7f9", "#23262b"),
    _Role.PlaceholderText: ("#666666", "#b4b4b4"),
    _Role.Highlight: ("#0a6fd6", "#2f7fc8"),
    _Role.HighlightedText: ("#ffffff", "#ffffff"),
    _Role.Link: ("#0a5fb8", "#6cc6ff"),
}


def chosen_theme() -> str:
    return str(settings.recall("theme", "system"))


def choose_theme(theme: str) -> None:
    settings.keep("theme", theme)
    apply_theme()


def apply_theme() -> None:
    desktop_is_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
    dark = {"light": False, "dark": True}.get(chosen_theme(), desktop_is_dark)
    window = QColor("#33373e" if dark else "#f0f1f3")
    palette = QPalette(QColor("#474c56") if dark else window, window)
    for role, colours in _COLOURS.items():
        palette.setColor(role, QColor(colours[dark]))
    for role in (_Role.WindowText, _Role.Text, _Role.ButtonText):
        palette.setColor(role, QColor("#e6e6e6" if dark else "#1e1e1e"))
        palette.setColor(QPalette.ColorGroup.Disabled, role, QColor("#8a8a8a"))
    QApplication.setPalette(palette)
    # Fusion outlines a tick box in a shade of the window's colour, which in the dark is lost.
    outlined = QPalette(palette)
    outlined.setColor(_Role.Window, QColor("#a8adb8") if dark else window)
    for kind in ("QCheckBox", "QRadioButton", "QAbstractItemView"):
        QApplication.setPalette(outlined, kind)  # type: ignore[arg-type]
    QApplication.setPalette(palette, "QHeaderView")  # type: ignore[arg-type]
