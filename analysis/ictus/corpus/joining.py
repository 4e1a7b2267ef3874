"""Adding the columns of a user's table to the pieces that its rows name."""

import math
import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ictus.corpus.catalogue import FILE, TITLE, Catalogue, Edits, holds_dates, is_editable
from ictus.corpus.columns import PLAIN_NUMBER
from ictus.courtesy import giving_way
from ictus.errors import ReadError
from ictus.prose import fold
from ictus.spreadsheet import Row, Sheet, read_sheet

_FILE_HEADINGS = ("file", "filename", "file name", "path")
_LATEST_YEAR, _MOST_DAYS = 2100, 100_000
_NO_NUMBER = re.compile(r"n/?a|nan|null|[-–?]|#[a-z/0]+[!?]?", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Joined:
    edits: Edits
    key: str  # the heading of the column that named the pieces
    pieces: int
    unmatched: list[tuple[int, str, str]]  # row number, its key, and why


def join_table(catalogue: Catalogue, path: Path) -> Joined:
    """Rows name pieces by file, or else by title, or else by any column that the corpus has.

    An empty cell changes nothing. A row that could mean several files or titles is not used.
    """
    sheet = read_sheet(path, (*_FILE_HEADINGS, "title", "composer", "folder", "date", "year"))
    key, name = _key_column(catalogue, sheet)
    number = sheet.column("piece") if name == FILE else None
    targets = _targets(catalogue, sheet, {key, number})
    find = _by_file(catalogue) if name == FILE else _by_text(catalogue, name)
    pieces = catalogue.corpus.pieces
    claims: dict[int, list[int]] = defaultdict(list)
    faults: dict[int, str] = {}
    for index, row in enumerate(giving_way(sheet.rows)):
        found = find(row.cells[key])
        if number is not None and row.cells[number].isdecimal():
            found = [each for each in found if pieces[each].number == int(row.cells[number])]
        files = len({pieces[each].path for each in found})
        if not found:
            faults[index] = "no such piece in the corpus"
        elif (name == FILE and files > 1) or (name == TITLE and len(found) > 1):
            faults[index] = f"{len(found)} pieces have this name; give folder and file name"
        else:
            for each in found:
                claims[each].append(index)
    edits: dict[str, dict[str, str]] = {target: {} for target in targets}
    changed = set()
    for piece, rows in giving_way(claims.items()):
        for target, cells in targets.items():
            given = {cells[row] for row in rows} - {""}
            if len(given) > 1:
                faults |= dict.fromkeys(rows, f"its rows disagree about {target}")
            elif given:
                edits[target][pieces[piece].key] = given.pop()
                changed.add(piece)
    unmatched = [_unmatched(sheet.rows[index], key, why) for index, why in sorted(faults.items())]
    if not changed:
        example = "; row {}, '{}': {}".format(*unmatched[0]) if unmatched else ""
        raise ReadError(f"no row adds anything to a piece{example}", file=str(path))
    return Joined(edits, sheet.header[key], len(changed), unmatched)


def _unmatched(row: Row, key: int, why: str) -> tuple[int, str, str]:
    return row.number, row.cells[key], why


def _key_column(catalogue: Catalogue, sheet: Sheet) -> tuple[int, str]:
    for headings, name in ((_FILE_HEADINGS, FILE), (("title",), TITLE)):
        if (index := sheet.column(*headings)) is not None:
            return index, name
    first = catalogue.find(sheet.header[0]) or ""
    if first in catalogue.columns and not catalogue.columns[first].of_parts:
        return 0, first
    raise ReadError("no column says which piece a row is; name one 'file'", file=str(sheet.path))


def _targets(catalogue: Catalogue, sheet: Sheet, keys: set[int | None]) -> dict[str, list[str]]:
    """The cells of each column that is to be added, by its name in the catalogue."""
    targets = {}
    for index, heading in enumerate(sheet.header):
        name = heading.lstrip(".")
        if index in keys or not name:
            continue
        sheet.column(heading)  # refuses two of one name
        name = catalogue.find(name) or name
        if not is_editable(name) or (
            name in catalogue.columns and catalogue.columns[name].of_parts
        ):
            name = f"{heading.lstrip('.')} ({sheet.path.stem})"
        targets[name] = _cells(sheet, index)
        if holds_dates(name):
            _refuse_day_counts(sheet, heading, targets[name])
    return targets


def _refuse_day_counts(sheet: Sheet, heading: str, cells: list[str]) -> None:
    """Excel counts days from 1900, so its 1903 is a day in 1905. One sure case gives it away."""
    for row, cell in zip(sheet.rows, cells, strict=True):
        if PLAIN_NUMBER.fullmatch(cell) and _LATEST_YEAR < float(cell) < _MOST_DAYS:
            raise ReadError(
                f"'{cell}' under '{heading}' is no year, and may be a spreadsheet's count of "
                "days; format the column as dates, or rename it if it holds none",
                f"row {row.number}",
                str(sheet.path),
            )


def _cells(sheet: Sheet, index: int) -> list[str]:
    """As written, but in a column of numbers each is spelled plainly and "n/a" is blank."""
    cells = [" ".join(row.cells[index].split()) for row in giving_way(sheet.rows)]
    given = ["" if _NO_NUMBER.fullmatch(cell) else cell for cell in cells]
    if not any(given) or any(c.isalpha() and c not in "eE" for cell in given for c in cell):
        return cells
    numbers = sheet.numbers(index).tolist()
    if any(cell and math.isnan(number) for cell, number in zip(given, numbers, strict=True)):
        return cells
    return [
        cell
        if not cell or PLAIN_NUMBER.fullmatch(cell)
        else np.format_float_positional(number, trim="-")
        for cell, number in zip(given, numbers, strict=True)
    ]


def _by_file(catalogue: Catalogue) -> Callable[[str], list[int]]:
    """Matches a name with or without its suffix, and as many folders as the row gives."""
    named: dict[str, list[tuple[int, list[str]]]] = defaultdict(list)
    for index, piece in enumerate(giving_way(catalogue.corpus.pieces)):
        *folders, name = _steps(piece.path)
        for spelling in {name, name.rpartition(".")[0]}:
            named[spelling].append((index, folders))

    def find(cell: str) -> list[int]:
        *folders, name = _steps(cell)
        shared = {index: _shared_end(folders, own) for index, own in named.get(name, [])}
        # A whole path from another machine can agree only in its last folders.
        is_whole = cell.startswith(("/", "\\", "~")) or cell[1:2] == ":"
        needed = max([*shared.values(), 1]) if is_whole else len(folders)
        return [index for index, depth in shared.items() if depth >= needed]

    return find


def _steps(path: str) -> list[str]:
    steps = fold(path).replace("\\", "/").split("/")
    return [step for step in steps if step not in ("", ".", "..")] or [""]


def _shared_end(first: list[str], second: list[str]) -> int:
    pairs = list(zip(reversed(first), reversed(second), strict=False))
    return next((depth for depth, (a, b) in enumerate(pairs) if a != b), len(pairs))


def _by_text(catalogue: Catalogue, name: str) -> Callable[[str], list[int]]:
    column, corpus = catalogue.columns[name], catalogue.corpus
    named = defaultdict(list)
    for piece, line in zip(corpus.line_piece.tolist(), column.codes.tolist(), strict=True):
        named[" ".join(column.folded[line].split())].append(piece)
    return lambda cell: sorted(set(named.get(" ".join(fold(cell).split()), []))) if cell else []
