"""Sequences from text and CSV files, and data from any mixture of paths."""

import os
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import partial
from itertools import chain
from operator import countOf
from pathlib import Path
from typing import TypeAlias

from msgspec.structs import replace

from ictus.courtesy import giving_way
from ictus.errors import IctusError, ReadError, unreadable
from ictus.hmm.dataset import JOINER, Dataset, Origin
from ictus.hmm.extraction import Recipe, cut, gather
from ictus.hmm.viewpoints import VIEWPOINTS
from ictus.jobs import Job, Progress
from ictus.reading import find_scores, limits
from ictus.reading.batch import read_many
from ictus.spreadsheet import SHEET_SUFFIXES, Row, Sheet, column_key, read_rows, read_sheet
from ictus.storage import file_checksum
from ictus.text import decode, split_lines

Named: TypeAlias = Iterator[tuple[str, list[str]]]

# What the numbers in a file may count, in quarter notes.
NOTE_VALUES = {"quarters": Fraction(1), "eighths": Fraction(1, 2), "sixteenths": Fraction(1, 4)}

_NAME_COLUMNS = ("id", "name", "piece", "title", "label")
_SEQUENCE_COLUMNS = ("sequence", "symbols")
_NOTE_COLUMNS = ("symbol", *VIEWPOINTS)
_MOST_NAMED = 3
_HEADER_WITHIN = 50  # rows
_TOO_MANY_FOR_CHANCE = 5
_LENGTH = re.compile(r"[0-9]{1,6}(?:[.,][0-9]{1,20}|/[1-9][0-9]{0,5})?")
_FINEST = 10_000  # a spreadsheet's 0.333333 is a third
_MARK_OF_NUMBERS = {"duration": "", "position": "@"}


def is_sequence_file(path: Path) -> bool:
    return path.suffix.lower() in SHEET_SUFFIXES and not path.is_dir()


def sequence_files(paths: Sequence[Path]) -> list[Path]:
    """The files of sequences that were named, or that are in folders with no scores."""
    others = [path for path in giving_way(paths) if not is_sequence_file(path)]
    if find_scores(others):
        if len(others) < len(paths):
            raise IctusError("give either scores or files of sequences, not both")
        return []
    found = (
        file
        for path in paths
        for file in (sorted(path.rglob("[!.]*")) if path in others else [path])
        if is_sequence_file(file)
    )
    return list({os.path.realpath(file): file for file in found}.values())


def title_of(paths: Sequence[Path]) -> str:
    first = paths[0].absolute().name
    return first if len(paths) == 1 else f"{first} and {len(paths) - 1:,} more"


def load_scores(paths: Sequence[Path], recipe: Recipe, failures: list[ReadError]) -> Job[Dataset]:
    """Sequences from the scores under some paths. Unreadable files are added to ``failures``."""
    recipe.check()
    batch = yield from read_many(paths, partial(cut, recipe))
    failures += batch.failures
    if failures and not batch.pieces:
        raise failures.pop()
    return noting_unread(gather(batch.pieces, recipe, title_of(paths)), batch.failures)


def noting_unread(dataset: Dataset, unread: Sequence[ReadError]) -> Dataset:
    """With a record of the files that could not be read."""
    if not unread:
        return dataset
    names = ", ".join(Path(fault.file).name for fault in unread[:_MOST_NAMED])
    note = f"unreadable files ({len(unread):,}: {names}{'…' * (len(unread) > _MOST_NAMED)})"
    return replace(dataset, left_out=(*dataset.left_out, note))


def load_sequences(
    paths: Sequence[Path], *, lengths_in: str = "", failures: list[ReadError] | None = None
) -> Job[Dataset]:
    """Sequences from files. ``lengths_in``, a key of NOTE_VALUES, reads symbols as durations.

    Given ``failures``, an unreadable file is added to it and the rest go on.
    """
    sequences, origins, meanings, files = [], [], set(), []
    for done, path in enumerate(paths):
        yield Progress(done, len(paths), path.name)
        try:
            viewpoints, named = _read(path, lengths_in)
        except ReadError as error:
            fault = ReadError(error.cause, error.place, str(path))
            if failures is None:
                raise fault from error
            failures.append(fault)
            continue
        meanings.add(viewpoints)
        files.append(file_checksum(path))
        for name, symbols in named:
            sequences.append(symbols)
            origins.append(Origin(f"{path.name}, {name}" if len(paths) > 1 else name))
    if failures and not sequences:
        raise failures.pop()
    if len(meanings) > 1:
        raise IctusError(f"{title_of(paths)}: these files do not have the same columns")
    return Dataset.of(
        sequences,
        title_of(paths),
        origins=origins,
        viewpoints=min(meanings, default=()),
        files=files,
    )


def _read(path: Path, lengths_in: str) -> tuple[tuple[str, ...], list[tuple[str, list[str]]]]:
    viewpoints, named = ((), _lines(path)) if path.suffix.lower() == ".txt" else _table(path)
    if lengths_in and viewpoints not in ((), ("duration",)):
        raise ReadError("these symbols are not durations alone")
    spellings: dict[str, str] = {}
    sequences = []
    for name, symbols in named:
        for symbol in symbols:
            if symbol not in spellings:
                plain = unicodedata.normalize("NFC", symbol)
                spellings[symbol] = _duration(plain, lengths_in, name) if lengths_in else plain
        if symbols:
            sequences.append((name, [spellings[symbol] for symbol in symbols]))
    if not sequences:
        raise ReadError("the file holds no sequences")
    return ("duration",) if lengths_in else viewpoints, sequences


def _length(text: str) -> Fraction | None:
    if not _LENGTH.fullmatch(text):
        return None
    return Fraction(text.replace(",", ".")).limit_denominator(_FINEST)


def _duration(symbol: str, lengths_in: str, place: str) -> str:
    if not (length := _length(symbol)):
        raise ReadError(f"'{symbol[:20]}' is not a number of {lengths_in}", place)
    return str(length * NOTE_VALUES[lengths_in])


def _lines(path: Path) -> Named:
    try:
        limits.check_size(path.stat().st_size, limits.MAX_PLAIN_BYTES)
        text = decode(path.read_bytes())
    except OSError as error:
        raise unreadable(error) from error
    if "\0" in text:
        raise ReadError("this is not a text file")
    lines = split_lines(text.replace("\ufeff", "").rstrip("\x1a"))
    if not any(len(line.split()) > 1 for line in lines) and re.search(r"\S[,;]\S", text):
        raise ReadError("put spaces between the symbols, or name the file .csv")
    filled = {
        f"line {number}": line.split() for number, line in enumerate(lines, 1) if line.strip()
    }
    if _opens_with_heading([*filled.values()]):
        advice = "remove it, or if it is a sequence, move it down"
        raise ReadError(f"this looks like a title; {advice}", next(iter(filled)))
    return iter(filled.items())


def _table(path: Path) -> tuple[tuple[str, ...], Named]:
    rows = read_rows(path)
    known = {*_SEQUENCE_COLUMNS, *_NOTE_COLUMNS}
    if not any(known.intersection(map(column_key, row.cells)) for row in rows[:_HEADER_WITHIN]):
        return (), _bare_rows(rows)
    sheet = read_sheet(path, (*known, *_NAME_COLUMNS))
    columns = {name: at for name in _NOTE_COLUMNS if (at := sheet.column(name)) is not None}
    if columns:
        viewpoints = () if "symbol" in columns else tuple(columns)
        return viewpoints, _note_rows(sheet, columns if viewpoints else {"": columns["symbol"]})
    column = sheet.column("symbols", "sequence")
    if column is None:
        raise ReadError("put the names of the columns in the first row")
    names = sheet.column(*_NAME_COLUMNS)
    return (), (
        (
            (row.cells[names] if names is not None else "") or f"row {row.number}",
            row.cells[column].split(),
        )
        for row in sheet.rows
    )


def _note_rows(sheet: Sheet, columns: dict[str, int]) -> Named:
    """One note a row. Rows of one name are a sequence, in the order of the file."""
    names = _grouping_column(sheet)
    sequences: dict[str, list[str]] = {}
    spelt = [_spelt_alike(sheet, name, column) for name, column in columns.items()]
    for row, *cells in zip(sheet.rows, *spelt, strict=True):
        if not all(cells) or not row.cells[names]:
            raise ReadError("a cell is empty", f"row {row.number}")
        if len(cells) > 1 and any(JOINER in cell for cell in cells):
            raise ReadError(
                f"{JOINER} joins the columns of a symbol, so a cell cannot hold it",
                f"row {row.number}",
            )
        sequences.setdefault(row.cells[names], []).append(JOINER.join(cells))
    yield from sequences.items()


def _spelt_alike(sheet: Sheet, name: str, column: int) -> list[str]:
    """A column's cells. As durations or positions, 1.5, 1,5 and 3/2 are one symbol."""
    cells, mark = [row.cells[column] for row in sheet.rows], _MARK_OF_NUMBERS.get(name)
    lengths = {} if mark is None else {c: _length(c.removeprefix(mark)) for c in set(cells) if c}
    if set(lengths.values()) <= {None}:
        return cells
    for row, cell in zip(sheet.rows, cells, strict=True):
        if cell and lengths[cell] is None:
            raise ReadError(
                f"'{cell[:20]}' is not a number, as the other {name}s are", f"row {row.number}"
            )
    return [cell and f"{mark}{lengths[cell]}" for cell in cells]


def _grouping_column(sheet: Sheet) -> int:
    """A column that differs on every row numbers the notes, not their sequences."""
    if (stated := sheet.column("sequence")) is not None:
        return stated
    cuts: dict[tuple[int, ...], int] = {}
    for column in (at for name in _NAME_COLUMNS if (at := sheet.column(name)) is not None):
        seen: dict[str, int] = {}
        cut = tuple(seen.setdefault(row.cells[column], len(seen)) for row in sheet.rows)
        if len(seen) < len(sheet.rows):
            cuts.setdefault(cut, column)
    if len(cuts) != 1:
        raise ReadError("add a column 'sequence' that says which sequence each row belongs to")
    return next(iter(cuts.values()))


def _bare_rows(rows: list[Row]) -> Named:
    """One sequence a row. Headings and names would pass for symbols, so they are refused."""
    filled = [[cell for cell in row.cells if cell] for row in rows]
    if all(len(cells) == 1 for cells in filled):
        filled = [cells[0].split() for cells in filled]
    counts = Counter(cell for cells in filled for cell in cells)
    if len(filled) >= _TOO_MANY_FOR_CHANCE:
        advice = "remove it, or keep each sequence in one cell under the heading 'sequence'"
        if all(counts[cell] == 1 for cell in filled[0]) or _opens_with_heading(filled):
            raise ReadError(f"this looks like a heading; {advice}", f"row {rows[0].number}")
        if all(counts[cells[0]] == 1 for cells in filled[len(filled) // 2 :]):
            raise ReadError(f"the first column looks like names; {advice}")
    return ((f"row {row.number}", cells) for row, cells in zip(rows, filled, strict=True))


def _opens_with_heading(sequences: Sequence[list[str]]) -> bool:
    """Most symbols of the first occur nowhere else, while most of the rest recur."""
    if len(sequences) < _TOO_MANY_FOR_CHANCE:
        return False
    counts, first = Counter(chain.from_iterable(sequences)), sequences[0]
    lone_first = sum(counts[symbol] == 1 for symbol in first)
    lone_later = countOf(counts.values(), 1) - lone_first
    return 2 * lone_first > len(first) and 2 * lone_later < counts.total() - len(first)
