"""Settings of the interpreter and the system that put the window before its jobs."""

import ctypes
import os
import sys
import threading
from contextlib import suppress
from pathlib import Path
from typing import Any

from ictus.courtesy import give_way, uninterrupted

_SWITCH_SECONDS = 0.00002
_NICENESS = 8
_PR_SET_TIMERSLACK, _SLACK_NANOSECONDS = 29, 2_000_000
_M_MXFAST = 1
# Only jobs import these. To wait inside another import could hold up the window's own.
_SLOW_TO_IMPORT = ("numba", "llvmlite", "scipy", "openpyxl")

if sys.platform == "linux":
    _libc = ctypes.CDLL(None)


def put_the_window_first() -> None:
    # A job that holds the interpreter must hand it back promptly.
    sys.setswitchinterval(_SWITCH_SECONDS)
    sys.addaudithook(_watch_loading)
    if sys.platform == "linux":
        # Or glibc saves up small freed blocks, and merges those of a whole XML tree at once.
        _libc.mallopt(_M_MXFAST, 0)


def put_this_thread_last() -> None:
    """With every core busy, the window goes first. Only Linux does this for a single thread."""
    if sys.platform == "linux":
        os.nice(_NICENESS)
        # Its waits then run late, so it takes the interpreter back less often than the window does.
        _libc.prctl(_PR_SET_TIMERSLACK, ctypes.c_ulong(_SLACK_NANOSECONDS))


def _watch_loading(event: str, arguments: tuple[Any, ...]) -> None:
    if event == "import" and arguments[0].startswith(_SLOW_TO_IMPORT):
        with uninterrupted():  # or a library would be left half imported
            give_way()
    elif event == "ctypes.dlopen" and threading.current_thread() is not threading.main_thread():
        # Loading holds the interpreter while it waits for the disk, and reading does not.
        with suppress(OSError, TypeError), Path(arguments[0]).open("rb", buffering=0) as library:
            while library.read(1 << 20):
                pass
