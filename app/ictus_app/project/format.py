"""The ``.ictus`` file: JSON, with every path relative to the file's own folder."""

import os
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path, PurePath
from typing import Any, TypeVar

import msgspec

from ictus import __version__
from ictus.corrections import Corrections
from ictus.courtesy import give_way
from ictus.errors import IctusError, ReadError, unreadable
from ictus.reading.limits import MEGABYTE, check_size
from ictus.storage import check_version
from ictus_app.state.document import Remark
from ictus_app.state.view import View

T = TypeVar("T")

SUFFIX = ".ictus"
FORMAT = "ictus-project"
VERSION = 1
MAX_BYTES = 1024 * MEGABYTE
_HOME = "~/"


class Piece(msgspec.Struct, frozen=True):
    """What the analyst did to one piece of a file."""

    number: int
    corrections: Corrections = Corrections()
    remarks: tuple[Remark, ...] = ()
    hidden_parts: tuple[int, ...] = ()
    is_current: bool = False


class ScoreFile(msgspec.Struct, frozen=True):
    path: Path | None  # None for a generated score, whose content is then MusicXML
    checksum: str
    content: bytes | None  # the embedded copy
    pieces: tuple[Piece, ...] = ()


class _Header(msgspec.Struct, frozen=True):
    format: str = ""
    format_version: int = 0


class Project(_Header, frozen=True):
    format: str = FORMAT
    format_version: int = VERSION
    saved_by: str = __version__
    view: View = View()
    embeds_scores: bool = True
    files: tuple[ScoreFile, ...] = ()
    profiles: tuple[msgspec.Raw, ...] = ()
    workspaces: dict[str, msgspec.Raw] = {}
    front: str = "score"
    recovers: Path | None = None  # in a recovery copy, the project that it is a copy of


def encode(value: object, path: Path) -> bytes:
    """JSON for a project saved at ``path``, or for any part of one."""
    folder = path.resolve().parent
    way_to = cache(partial(_way, cache(_real), folder))

    def relative(target: object) -> str:
        if not isinstance(target, Path):
            raise NotImplementedError(f"a project cannot hold {type(target).__name__}")
        give_way()
        return way_to(target)

    try:
        return msgspec.json.encode(value, enc_hook=relative)
    except UnicodeEncodeError as error:
        raise IctusError(f"cannot save: rename {error.object!a}, which is not valid text") from None


def decode(content: bytes | msgspec.Raw, kind: type[T], path: Path) -> T:
    folder = path.resolve().parent

    def absolute(wanted: type, stored: Any) -> Path:
        if not isinstance(stored, str) or "\0" in stored:
            raise ValueError("this is not a path")
        return end_of(stored)

    @cache
    def end_of(stored: str) -> Path:
        start = Path.home() if stored.startswith(_HOME) else folder
        target = Path(os.path.normpath(start / stored.removeprefix(_HOME)))
        return folder / target.name if is_on_another_server(target, start) else target

    try:
        return msgspec.json.decode(content, type=kind, dec_hook=absolute)
    except (ValueError, msgspec.DecodeError, RecursionError, IctusError) as error:
        cause = f"not an Ictus project, or a damaged one ({error})"
        raise ReadError(cause, file=str(path)) from error


def is_on_another_server(target: PurePath, start: PurePath) -> bool:
    """Windows logs in to whatever server a path names, which a project must not bring about."""
    return target.drive.startswith("\\\\") and target.drive.casefold() != start.drive.casefold()


def read_project(path: Path) -> Project:
    try:
        check_size(path.stat().st_size, MAX_BYTES, str(path))
        content = path.read_bytes()
    except OSError as error:
        raise unreadable(error, path) from error
    header = decode(content, _Header, path)
    if header.format != FORMAT:
        raise ReadError("not an Ictus project", file=str(path))
    check_version(header.format_version, VERSION, "project", path)
    return decode(content, Project, path)


def _real(place: Path) -> Path:
    return Path(os.path.realpath(place))


def _way(resolve: Callable[[Path], Path], folder: Path, target: Path) -> str:
    """From a folder with no links in its path. Links beyond where the two part are kept."""
    target = Path(os.path.abspath(target))  # noqa: PTH100 (links are kept)
    real = {place: resolve(place) for place in (target, *target.parents)}
    shared = [place for place in real if folder.is_relative_to(real[place])]
    fork = max(shared, key=lambda place: len(real[place].parts), default=None)
    home = resolve(Path.home())
    if not (fork and real[fork].is_relative_to(home)):
        # The way would lead through the user's name.
        for place in real:
            if real[place] == home:
                return _HOME + target.relative_to(place).as_posix()
    if fork is None:  # on another Windows drive
        return target.as_posix()
    way = Path(os.path.relpath(real[fork] / target.relative_to(fork), folder)).as_posix()
    return f"./{way}" if way.startswith(_HOME) else way
