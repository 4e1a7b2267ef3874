"""Asking for files, starting in the folder that was last used."""

from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from ictus.spreadsheet import SHEET_SUFFIXES
from ictus_app.state import settings

TABLE_FILES = f"Tables ({' '.join(f'*{suffix}' for suffix in SHEET_SUFFIXES)});;All files (*)"
_LAST_FOLDER = "last_folder"


def ask_files(parent: QWidget, title: str, filters: str) -> list[Path]:
    return _ask(parent, title, filters, QFileDialog.FileMode.ExistingFiles)


def ask_file(parent: QWidget, title: str, filters: str) -> Path | None:
    return next(iter(_ask(parent, title, filters, QFileDialog.FileMode.ExistingFile)), None)


def ask_folder(parent: QWidget, title: str) -> Path | None:
    return next(iter(_ask(parent, title, "", QFileDialog.FileMode.Directory)), None)


def ask_save_path(parent: QWidget, title: str, name: str, filters: str) -> Path | None:
    """``name`` is a suggestion with no suffix; ``filters`` are as ``PDF (*.pdf);;SVG (*.svg)``."""
    safe = "".join(" " if letter in '/\\:*?"<>|.' else letter for letter in name)
    paths = _ask(parent, title, filters, QFileDialog.FileMode.AnyFile, " ".join(safe.split())[:80])
    return next(iter(paths), None)


def _ask(
    parent: QWidget, title: str, filters: str, mode: QFileDialog.FileMode, name: str = ""
) -> list[Path]:
    dialog = QFileDialog(parent, title, settings.recall(_LAST_FOLDER, ""), filters)
    dialog.setFileMode(mode)
    if mode == QFileDialog.FileMode.AnyFile:
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        # The dialog adds the suffix itself, so that it asks before replacing that very file.
        dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(_suffix(chosen)))
        dialog.setDefaultSuffix(_suffix(filters))
        dialog.selectFile(name)
    paths = [Path(path) for path in dialog.selectedFiles()] if dialog.exec() else []
    dialog.deleteLater()
    if paths:
        settings.keep(_LAST_FOLDER, str(paths[0].parent))
    return paths


def _suffix(name_filter: str) -> str:
    return name_filter.partition("*.")[2].replace(")", " ").partition(" ")[0]
