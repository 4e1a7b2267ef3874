"""What Ictus remembers between launches. Writing waits for the disk, so a thread does it."""

from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

from PySide6.QtCore import QSettings

_writer = ThreadPoolExecutor(1, "ictus-settings")
_latest: dict[str, tuple[object, Future[None]]] = {}


def recall(key: str, default: object) -> Any:
    """It has the type of the default."""
    if key in _latest and not _latest[key][1].done():
        return _latest[key][0]
    return QSettings().value(key, default, type(default))


def keep(key: str, value: object) -> None:
    _latest[key] = value, _writer.submit(_write, key, value)


def finish_writing() -> None:
    for _, written in _latest.values():
        written.result()


def _write(key: str, value: object) -> None:
    QSettings().setValue(key, value)  # its end writes it; ``sync`` would hold the interpreter
