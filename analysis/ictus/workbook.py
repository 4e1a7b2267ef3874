"""An Excel workbook's table as tab-separated text, so that it reads as its CSV would."""

import csv
import io
import warnings
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element, fromstring, iterparse

from ictus.courtesy import giving_way
from ictus.errors import ReadError

MAX_UNPACKED_BYTES = 200_000_000
_MOST_CELLS = 10_000_000
_ROUNDED_FROM = 10**15  # Excel keeps 15 digits, which spoils a pattern typed as a number
_TAG = "{http://schemas.openxmlformats.org/spreadsheetml/2006/main}"


class Merge(NamedTuple):
    """A merged cell's edges, from 1."""

    left: int
    top: int
    right: int
    bottom: int


class Uncalculated(NamedTuple):
    """A formula whose value the file does not hold."""

    row: int  # from 1
    column: int  # from 0

    def fault(self, file: str = "") -> ReadError:
        from openpyxl.utils import get_column_letter

        return ReadError(
            "this formula was saved without its value; open the workbook in a spreadsheet "
            "program, recalculate it and save it",
            f"cell {get_column_letter(self.column + 1)}{self.row}",
            file,
        )


@dataclass(frozen=True, slots=True)
class Worksheet:
    rows: list[list[str]]  # a merged cell has its value in its top left corner only
    merges: list[Merge]
    uncalculated: list[Uncalculated]

    def text(self, below: int = 0) -> str:
        """A merged cell that starts ``below`` this row is repeated down its first column."""
        rows = [list(row) for row in giving_way(self.rows)]
        for left, top, _, bottom in self.merges:
            for value in self.rows[top - 1][left - 1 : left] if top > below else ():
                # A row with nothing of its own only makes the one above it taller.
                for row in filter(_has_text, rows[top:bottom]):
                    row += [""] * (left - len(row))
                    row[left - 1] = value
        text = io.StringIO()
        csv.writer(text, delimiter="\t", lineterminator="\n").writerows(giving_way(rows))
        return text.getvalue()


def read_workbook(content: bytes) -> Worksheet:
    """The one visible sheet that has cells."""
    import openpyxl

    try:
        with zipfile.ZipFile(io.BytesIO(content)) as packed:
            if sum(each.file_size for each in packed.infolist()) > MAX_UNPACKED_BYTES:
                raise ReadError(f"this workbook unpacks to over {MAX_UNPACKED_BYTES // 10**6} MB")
            # openpyxl reports this flag as set wherever it is absent.
            settings = fromstring(packed.read("xl/workbook.xml")).iter(f"{_TAG}calcPr")
            stale = any(each.get("fullCalcOnLoad") in ("1", "true") for each in settings)
        with warnings.catch_warnings(action="ignore"):  # about styles and the like
            book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
            shown = (sheet for sheet in book.worksheets if sheet.sheet_state == "visible")
            sheets = {sheet.title: _worksheet(sheet, stale=stale) for sheet in shown}
    except ReadError:
        raise
    except Exception as error:  # the library raises whatever its parsers do
        raise ReadError("this is not an .xlsx workbook; save the sheet as CSV") from error
    used = [title for title, sheet in sheets.items() if any(map(_has_text, sheet.rows))]
    if len(used) > 1:
        raise ReadError(f"the sheets {', '.join(used)} all have cells; save one by itself")
    return sheets[used[0]] if used else Worksheet([], [], [])


def _has_text(row: list[str]) -> bool:
    return any(map(str.strip, row))


def _worksheet(sheet: Any, *, stale: bool) -> Worksheet:
    from openpyxl.utils import range_boundaries

    sheet.reset_dimensions()  # many programs state them wrongly
    rows, merges, cells = [], [], 0
    uncalculated: list[Uncalculated] = []
    for row in giving_way(sheet.iter_rows()):
        cells += len(row) + 1
        _check_cells(cells)
        rows.append(list(map(_shown, row)))
    number = 0
    # Streaming a sheet, openpyxl tells neither of merges nor of which cells are formulas.
    with sheet._get_source() as source:
        for _, element in giving_way(iterparse(source)):
            if element.tag == f"{_TAG}row":
                number = int(element.get("r", number + 1))
                uncalculated += _uncalculated(element, number, stale=stale)
                element.clear()
            elif element.tag == f"{_TAG}mergeCell":
                merges.append(Merge(*range_boundaries(element.get("ref"))))
    merges = [merge for merge in merges if merge.top <= len(rows)]
    _check_cells(
        sum((min(m.bottom, len(rows)) - m.top + 1) * (m.right - m.left + 1) for m in merges)
    )
    for merge in merges:
        _clear_covered(rows, merge)
    return Worksheet(rows, merges, uncalculated)


def _check_cells(count: int) -> None:
    if count > _MOST_CELLS:
        raise ReadError(f"more than the {_MOST_CELLS:,} cells that a sheet may have")


def _uncalculated(row: Element, number: int, *, stale: bool) -> Iterator[Uncalculated]:
    """``stale`` is a workbook that asks to be recalculated, as those written by scripts do."""
    from openpyxl.utils import coordinate_to_tuple

    column = 0
    for cell in row:
        column = coordinate_to_tuple(cell.get("r"))[1] if cell.get("r") else column + 1
        if cell.find(f"{_TAG}f") is not None:
            value = cell.findtext(f"{_TAG}v")
            is_empty_text = value == "" and cell.get("t") == "str"
            # XlsxWriter, and so pandas, stores 0 for every formula.
            if not (value or is_empty_text) or (stale and value == "0"):
                yield Uncalculated(number, column - 1)


def _clear_covered(rows: list[list[str]], merge: Merge) -> None:
    """A merge may keep the values that it hides."""
    for number, row in enumerate(rows[merge.top - 1 : merge.bottom], merge.top):
        covered = slice(merge.left - (number > merge.top), merge.right)
        row[covered] = [""] * len(row[covered])


def _shown(cell: Any) -> str:
    value = cell.value
    if isinstance(value, datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    if type(value) not in (int, float):
        return "" if value is None else str(value)
    if abs(value) >= _ROUNDED_FROM:
        return f"{value:.14E}"
    digits = f"{value:.15g}"
    return digits.zfill(len(cell.number_format)) if set(cell.number_format) == {"0"} else digits
