"""Files to scores. The end of a file's name says which format it is in."""

import io
import os
import stat
from collections.abc import Iterable, Iterator
from dataclasses import replace
from importlib import import_module
from pathlib import Path

from ictus.courtesy import giving_way
from ictus.errors import IctusError, ReadError, unreadable
from ictus.grouping import regrouped
from ictus.reading import limits
from ictus.score import Score, Source
from ictus.storage import checksum_of

# Each format is the module of that name, whose ``parse`` takes a file's bytes.
FORMATS = {
    ".krn": "kern",
    ".kern": "kern",
    ".musicxml": "musicxml",
    ".mxl": "musicxml",
    ".xml": "musicxml",
    ".abc": "abc",
    ".mid": "midi",
    ".midi": "midi",
    ".kar": "midi",
    ".rmi": "midi",
    ".gabc": "gabc",
}
SUFFIXES = tuple(FORMATS)

_LONGEST_CAUSE = 300


def read(path: str | os.PathLike[str]) -> list[Score]:
    """Every piece in a file, or a ``ReadError`` that names the file, the place and the cause.

    If only some pieces are faulty, the rest are returned and the first one's warnings say so.
    """
    path = path if isinstance(path, Path) else Path(path)
    return read_bytes(load_bytes(path), path)


def read_bytes(data: bytes, path: Path) -> list[Score]:
    """As ``read``; the path only names the format and fills ``Score.source``."""
    scores, faults = read_pieces(data, path)
    if not scores:
        raise faults[0]
    if faults:
        skipped = (f"A piece was left out: {ReadError(f.cause, f.place)}" for f in faults)
        scores[0] = replace(scores[0], warnings=(*scores[0].warnings, *skipped))
    return scores


def read_pieces(data: bytes, path: Path) -> tuple[list[Score], list[ReadError]]:
    """The pieces that could be read, and why the others could not. One list is not empty."""
    name = _format(path)
    pieces: list[Score | IctusError]
    try:
        limits.check_size(len(data), _size_limit(name))
        if not data or data.isspace():
            raise ReadError("the file is empty")
        pieces = import_module(f"{__name__}.{name}").parse(data)
    except IctusError as error:
        pieces = [error]
    checksum = checksum_of(data)
    scores, faults = [], []
    for number, piece in enumerate(pieces or [ReadError("the file holds no music")], 1):
        if isinstance(piece, Score):
            scores.append(replace(regrouped(piece), source=Source(path, name, number, checksum)))
        else:
            faults.append(in_file(piece, path))
    return scores, faults


def load_bytes(path: Path) -> bytes:
    """The bytes of a score file that is within the limit on size."""
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise ReadError("this is a folder, not a file" if path.is_dir() else "not a file")
        limits.check_size(status.st_size, _size_limit(_format(path)))
        with io.FileIO(path) as file:
            return file.readall()
    except FileNotFoundError:
        raise ReadError("no such file or folder", file=str(path)) from None
    except OSError as error:
        raise unreadable(error, path) from error
    except ReadError as error:
        raise in_file(error, path) from None


def find_scores(paths: Iterable[str | os.PathLike[str]]) -> list[Path]:
    """Each named file, and the scores under each named folder in order of name, once each."""
    found: dict[str, Path] = {}
    for path in map(Path, paths):
        if not os.path.exists(path):  # noqa: PTH110 (Path.exists raises on a forbidden folder)
            raise ReadError("no such file or folder", file=str(path))
        for file in giving_way(_by_name(_scores_under(path)) if path.is_dir() else [path]):
            found.setdefault(os.path.abspath(file), file)  # noqa: PTH100 (resolve is slow)
    return list(found.values())


def _by_name(files: Iterable[Path]) -> list[Path]:
    """In the order of the paths themselves, which are slow to compare."""
    steps = {file: os.path.normcase(file).split(os.sep) for file in files}  # noqa: PTH206
    return sorted(steps, key=steps.__getitem__)


def _scores_under(top: Path) -> Iterator[Path]:
    def refuse(error: OSError) -> None:
        raise ReadError(f"cannot read: {error.strerror}", file=error.filename)

    visited = set()
    for folder, folders, files in os.walk(top, onerror=refuse, followlinks=True):
        here = Path(folder)
        real = here.resolve()
        if real in visited:
            folders.clear()
            continue
        visited.add(real)
        # Hidden names include the "._song.krn" files that macOS leaves in archives.
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        for name in giving_way(files):
            if name.lower().endswith(SUFFIXES) and not name.startswith("."):
                yield here / name


def _format(path: Path) -> str:
    name = FORMATS.get(path.suffix.lower())
    if not name:
        cause = f"not a kind of score that Ictus reads ({', '.join(SUFFIXES)})"
        raise ReadError(cause, file=str(path))
    return name


def _size_limit(format_name: str) -> int:
    return limits.MAX_FILE_BYTES if format_name == "musicxml" else limits.MAX_PLAIN_BYTES


def in_file(error: IctusError, path: Path) -> ReadError:
    """The error as one short line that names the file, whatever text of the file it quotes."""
    cause, place = (error.cause, error.place) if isinstance(error, ReadError) else (str(error), "")
    return ReadError(_one_line(cause), _one_line(place), str(path))


def _one_line(text: str) -> str:
    shown = "".join(char if char.isprintable() else " " for char in text[:_LONGEST_CAUSE])
    return shown + "…" * (len(text) > _LONGEST_CAUSE)
