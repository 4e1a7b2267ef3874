"""A user's CSV, TSV or XLSX file, as people really save it. Cells stay text, so zeros survive."""

import csv
import io
import math
import re
import unicodedata
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ictus.arrays import Floats
from ictus.courtesy import giving_way
from ictus.errors import ReadError, unreadable
from ictus.text import decode
from ictus.workbook import Uncalculated, Worksheet, read_workbook

SHEET_SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx")
MAX_BYTES = 50_000_000
MAX_ROWS = 500_000
_SEPARATORS = "\t;,"  # on a tie the first wins, as a comma may be a decimal mark
_OPENING_ROWS = 50  # how far down the header may be
_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_NUMBER = re.compile(
    r"""[+-]? (?=[.,]?[0-9])
    (?: [0-9]* | [1-9][0-9]{0,2} (?P<thousands>[.,]) [0-9]{3} (?:(?P=thousands)[0-9]{3})* )
    (?: (?!(?P=thousands)) (?P<decimal>[.,]) [0-9]* )? (?: [eE][+-]?[0-9]+ )?""",
    re.VERBOSE,
)
_EITHER = re.compile(r"[+-]?[1-9][0-9]{0,2}[.,][0-9]{3}")  # a decimal mark, or thousands
_OTHER_MARK = {".": ",", ",": "."}
_STATED_SEPARATOR = re.compile(r'"?sep=([\t;,|])"?(?=[\r\n])', re.IGNORECASE)  # a line for Excel


class Row(NamedTuple):
    number: int  # as a spreadsheet shows it, from 1
    cells: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Sheet:
    path: Path
    header: tuple[str, ...]  # as written; "" over a column without a name
    rows: tuple[Row, ...]  # none empty, each as wide as the header, cells stripped
    separator: str
    uncalculated: tuple[Uncalculated, ...] = ()  # a fault only in a column that is asked for

    def column(self, *names: str) -> int | None:
        """The column with the first of these names that the header has, in any letter case."""
        keys = [column_key(title) for title in self.header]
        for name in map(column_key, names):
            if keys.count(name) > 1:
                raise ReadError(f"two columns are named '{name}'; rename one", file=str(self.path))
            if name in keys:
                return self.calculated(keys.index(name))
        return None

    def calculated(self, column: int) -> int:
        """The same column, unless it holds a formula with no value."""
        for cell in self.uncalculated:
            if cell.column == column:
                raise cell.fault(str(self.path))
        return column

    def numbers(self, column: int) -> Floats:
        """A column of numbers with decimal points or commas; NaN where a cell is no number."""
        cells = [_plain_digits(row.cells[column]) for row in giving_way(self.rows)]
        marks = {_decimal_mark(cell) for cell in giving_way(cells)}
        # 1,250 and 1.250 take the mark that the rest of the column, or of the table, implies.
        if self.separator == ";" and not any(marks) and any(map(_EITHER.fullmatch, cells)):
            table = (_plain_digits(cell) for row in giving_way(self.rows) for cell in row.cells)
            marks = {","}.intersection(map(_decimal_mark, table))
        if "," in marks:
            usual = "" if "." in marks else ","
        else:
            commas = any(_EITHER.fullmatch(cell) and "," in cell for cell in cells)
            usual = "," if commas and self.separator == ";" and "." not in marks else "."
        for row, cell in zip(self.rows, cells, strict=True):
            if _EITHER.fullmatch(cell) and cell[-4] != usual:
                whole, part = cell[:-4], cell[-3:]
                raise ReadError(
                    f"'{cell}' could be {whole}{part} or {whole}.{part}; "
                    "use decimal points and no thousands marks in this table",
                    f"row {row.number}",
                    str(self.path),
                )
        return np.array([_number(cell) for cell in giving_way(cells)], np.float64)


def column_key(name: str) -> str:
    """``File_Name`` and ``file name`` are one column."""
    return " ".join(name.casefold().replace("_", " ").split())


def read_sheet(path: Path, expected: Collection[str] = ()) -> Sheet:
    """Read a table. Column names that the caller ``expected`` help to tell header from title."""
    with _faults_of(path):
        return _parse(path, _load(path), {column_key(name) for name in expected})


def read_rows(path: Path) -> list[Row]:
    """The non-empty rows of a table that has no header, each as long as it was written."""
    with _faults_of(path):
        source = _load(path)
        if isinstance(source, Worksheet) and source.uncalculated:
            raise source.uncalculated[0].fault()
        text, separators = _text(source)
        separator = max(
            separators, key=lambda mark: sum(len(row.cells) > 1 for row in _opening(text, mark))
        )
        return list(_rows(text, separator, strict=True))


@contextmanager
def _faults_of(path: Path) -> Iterator[None]:
    try:
        yield
    except ReadError as error:
        raise ReadError(error.cause, error.place, str(path)) from error


def _load(path: Path) -> Worksheet | str:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise unreadable(error) from error
    if len(content) > MAX_BYTES:
        raise ReadError(f"larger than the {MAX_BYTES // 10**6} MB that a table may be")
    if content.startswith(_WORKBOOK_STARTS):
        return read_workbook(content)
    return decode(content).rstrip("\x1a")  # the end mark that `copy a+b` leaves on Windows


def _text(source: Worksheet | str) -> tuple[str, str]:
    """With the separators that it may have."""
    if isinstance(source, Worksheet):
        return source.text(), "\t"
    if stated := _STATED_SEPARATOR.match(source):
        return source[stated.end() :], stated[1]
    return source, _SEPARATORS


def _parse(path: Path, source: Worksheet | str, expected: set[str]) -> Sheet:
    text, separators = _text(source)
    found = {mark: _find_header(text, mark, expected) for mark in separators}
    separator = max(found, key=lambda mark: found[mark][0])
    header = found[separator][1]
    if header is None:
        raise ReadError("the file is empty")
    uncalculated: tuple[Uncalculated, ...] = ()
    if isinstance(source, Worksheet):
        text = source.text(below=header.number)  # a heading two rows tall is no datum
        uncalculated = tuple(cell for cell in source.uncalculated if cell.row >= header.number)
        if uncalculated and uncalculated[0].row == header.number:
            raise uncalculated[0].fault()
    width = len(header.cells)
    rows: list[Row] = []
    for number, cells in _rows(text, separator, strict=True):
        if number <= header.number:
            continue
        if any(cells[width:]):
            raise ReadError(
                f"{len(cells)} cells under {width} column names; "
                f"put quotes around any cell that holds {separator!r}",
                f"row {number}",
            )
        rows.append(Row(number, (cells + ("",) * width)[:width]))
    return Sheet(path, header.cells, tuple(rows), separator, uncalculated)


def _rows(text: str, separator: str, *, strict: bool) -> Iterator[Row]:
    lines = io.StringIO(text, newline=None)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)
    number = 0
    try:
        for number, written in enumerate(giving_way(reader), 1):
            cells = tuple(map(str.strip, written))
            if any(cells):
                if number > MAX_ROWS:
                    raise ReadError(f"more than the {MAX_ROWS:,} rows that a table may have")
                yield Row(number, cells)
    except csv.Error as error:
        raise ReadError("a quotation mark is out of place", f"row {number + 1}") from error


def _opening(text: str, separator: str) -> list[Row]:
    return list(islice(_rows(text[:100_000], separator, strict=False), _OPENING_ROWS))


def _find_header(
    text: str, separator: str, expected: set[str]
) -> tuple[tuple[bool, int, int], Row | None]:
    """The likeliest header under this separator, and how well the table then fits."""
    rows = _opening(text, separator)
    if not rows:
        return (False, 0, 0), None

    def known(row: Row) -> int:
        return len(expected.intersection(map(column_key, row.cells)))

    def filled(row: Row) -> int:
        return sum(map(bool, row.cells))

    # A title fills fewer cells than the table does; a header may leave its corner blank.
    usual = sorted(map(filled, rows))[len(rows) // 2]
    header = max(
        rows,
        key=lambda row: (
            filled(row) > 1,
            known(row),
            filled(row) + (not row.cells[0]) >= usual,
        ),
    )
    fitting = sum(len(row.cells) == len(header.cells) for row in rows)
    return (filled(header) > 1, known(header), fitting), header


def _plain_digits(cell: str) -> str:
    plain = unicodedata.normalize("NFKC", cell).replace("−", "-")
    return re.sub(r"(?<=[0-9]) (?=[0-9]{3}(?![0-9]))", "", plain)


def _decimal_mark(cell: str) -> str:
    """The mark that this cell shows beyond doubt, if any."""
    match = None if _EITHER.fullmatch(cell) else _NUMBER.fullmatch(cell)
    return match["decimal"] or _OTHER_MARK.get(match["thousands"], "") if match else ""


def _number(cell: str) -> float:
    match = _NUMBER.fullmatch(cell)
    if not match:
        return math.nan
    digits = cell.replace(match["thousands"], "") if match["thousands"] else cell
    number = float(digits.replace(",", "."))
    return number if math.isfinite(number) else math.nan
