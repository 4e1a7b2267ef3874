"""Stored files: checksums, versions, and writing that a crash or a full disk cannot spoil."""

import hashlib
import os
import secrets
import shutil
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import TypeAlias

from ictus.courtesy import giving_way
from ictus.errors import IctusError, ReadError

Inputs: TypeAlias = Iterable[Path | str]

_SCRATCH = ".ictus-"
_SCRATCH_DIGITS = 12
_SECONDS_TO_STRAY = 24 * 3600  # no write takes so long


def checksum_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def file_checksum(path: Path) -> tuple[str, str]:
    """With the name alone, since a path is private."""
    return path.name, checksum_of(path.read_bytes())


def check_version(found: int, known: int, kind: str, file: object = "") -> None:
    if found > known:
        cause = f"this {kind} was saved by a newer Ictus; update Ictus to open it"
        raise ReadError(cause, file=str(file))


@contextmanager
def replacing(path: Path, *, inputs: Inputs = ()) -> Iterator[Path]:
    """Yield a scratch path beside ``path``; it becomes ``path`` only if the block succeeds.

    ``inputs`` are the files that the result was made from, which are never overwritten.
    """
    target = path.resolve()
    scratch = target.with_name(
        f"{_SCRATCH}{secrets.token_hex(_SCRATCH_DIGITS // 2)}{target.suffix}"
    )
    try:
        present = filter(Path.exists, map(Path, giving_way(inputs)))
        if target.exists() and any(map(target.samefile, present)):
            raise IctusError(f"{path}: this file is one of the inputs; choose another name")
        # Renaming over a file would ignore its protection, and would replace a device or a pipe.
        if target.exists() and not os.access(target, os.W_OK):
            raise IctusError(f"{path}: cannot write: the file is read-only")
        if target.exists() and not (target.is_file() or target.is_dir()):
            raise IctusError(f"{path}: cannot write: this is not an ordinary file")
        _sweep(target.parent)
        yield scratch
        with scratch.open("rb+") as written:
            os.fsync(written.fileno())
        if target.exists():
            shutil.copymode(target, scratch)
        scratch.replace(target)
    except OSError as error:
        raise IctusError(f"{path}: cannot write: {error.strerror or error}") from error
    finally:
        with suppress(OSError):
            scratch.unlink()


def write_file(path: Path, content: bytes, *, inputs: Inputs = ()) -> None:
    with replacing(path, inputs=inputs) as scratch:
        scratch.write_bytes(content)


@cache
def _sweep(folder: Path) -> None:
    """Remove the hidden scratch files that killed processes left here."""
    name = _SCRATCH + "[0-9a-f]" * _SCRATCH_DIGITS
    with suppress(OSError):
        for stray in folder.glob(f"{name}.*"):
            if time.time() - stray.lstat().st_mtime > _SECONDS_TO_STRAY:
                stray.unlink()
