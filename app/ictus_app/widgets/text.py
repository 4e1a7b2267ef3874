"""Showing text as it is. Qt would otherwise read a title such as ``<b>`` as markup."""

import html
from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QMessageBox, QWidget

_MOST_DETAILS = 2000  # lines; Qt lays them all out at once


def plain_label(text: str = "", *, wrap: bool = True, faint: bool = False) -> QLabel:
    label = QLabel()
    label.setTextFormat(Qt.TextFormat.PlainText)
    label.setWordWrap(wrap)
    label.setText(text)
    if faint:
        label.setForegroundRole(label.palette().ColorRole.PlaceholderText)
    return label


def plain_tip(text: str) -> str:
    """For tooltips, which have no plain-text mode."""
    return f'<p style="white-space: pre-wrap">{html.escape(text)}</p>' if text else ""


def plain_caption(text: str) -> str:
    """For tabs, menus and buttons, where ``&`` would mark a shortcut."""
    return text.replace("&", "&&")


def message_box(parent: QWidget | None, text: str) -> QMessageBox:
    """Call ``open()`` on it, so that playback and running jobs carry on behind."""
    box = QMessageBox(QMessageBox.Icon.Warning, "Ictus", "", parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(text)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return box


def set_details(box: QMessageBox, lines: Sequence[str]) -> None:
    more = [f"and {len(lines) - _MOST_DETAILS:,} more"] if len(lines) > _MOST_DETAILS else []
    box.setDetailedText("\n".join([*lines[:_MOST_DETAILS], *more]))
