"""A table of results, and its CSV and XLSX forms."""

import csv
import io
import math
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import accumulate
from pathlib import Path
from typing import Any, TextIO, TypeAlias

from ictus.courtesy import giving_way
from ictus.jobs import Job, Progress
from ictus.storage import Inputs, write_file

Cell: TypeAlias = str | int | float | Fraction | None  # None and NaN are blank
RowMaker: TypeAlias = Callable[[int], Sequence[Cell]]

ROWS_IN_A_STEP = 200
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


@dataclass(frozen=True, slots=True)
class Table:
    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]

    def in_order(self, order: Sequence[int]) -> "Table":
        """Only these rows, in this order."""
        rows = LazyRows(len(order), lambda place: self.rows[order[place]])
        return Table(self.title, self.columns, rows)


class LazyRows(Sequence[Sequence[Cell]]):
    """Rows that are made only when they are read, so that a long table costs nothing."""

    def __init__(self, count: int, make: RowMaker) -> None:
        self._places, self._make = range(count), make

    @staticmethod
    def joined(runs: Sequence[tuple[int, RowMaker]]) -> "LazyRows":
        starts = [0, *accumulate(count for count, _ in runs)]

        def make(place: int) -> Sequence[Cell]:
            run = bisect_right(starts, place) - 1
            return runs[run][1](place - starts[run])

        return LazyRows(starts[-1], make)

    def __len__(self) -> int:
        return len(self._places)

    def __iter__(self) -> Iterator[Sequence[Cell]]:
        return map(self._make, self._places)

    def __getitem__(self, place: Any) -> Any:
        found = self._places[place]
        return [*map(self._make, found)] if isinstance(found, range) else self._make(found)


def is_blank(cell: Cell) -> bool:
    return cell is None or (isinstance(cell, float) and math.isnan(cell))


def write_csv_rows(stream: TextIO, rows: Iterable[Sequence[Cell]], separator: str = ",") -> None:
    writer = csv.writer(stream, delimiter=separator, lineterminator="\n")
    writer.writerows(map(_csv_cell, row) for row in giving_way(rows))


def tab_separated(table: Table) -> Job[str]:
    """For the clipboard, from which spreadsheets paste columns."""
    text = io.StringIO()
    write_csv_rows(text, [table.columns], "\t")
    for start in range(0, len(table.rows), ROWS_IN_A_STEP):
        if start:
            yield Progress(start, len(table.rows))
        write_csv_rows(text, table.rows[start : start + ROWS_IN_A_STEP], "\t")
    return text.getvalue()


def save_table(table: Table, path: Path, *, inputs: Inputs = ()) -> None:
    """Write XLSX if the name ends so, and otherwise CSV."""
    content = _xlsx(table) if path.suffix.lower() == ".xlsx" else _csv(table)
    write_file(path, content, inputs=inputs)


def _csv_cell(cell: Cell) -> Cell:
    if isinstance(cell, float):
        return None if math.isnan(cell) else round(float(cell), 6) + 0.0
    # The apostrophe keeps a spreadsheet from running a title as a formula.
    if isinstance(cell, str) and cell.startswith(_FORMULA_STARTS):
        return "'" + cell
    return cell


def _csv(table: Table) -> bytes:
    text = io.StringIO()
    write_csv_rows(text, [table.columns, *table.rows])
    # Excel reads UTF-8 only after a byte-order mark.
    return text.getvalue().encode("utf-8-sig", errors="replace")


def _xlsx(table: Table) -> bytes:
    import xlsxwriter

    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        sheet.freeze_panes(1, 0)
        sheet.set_row(0, None, book.add_format({"bold": True}))
        for row, cells in enumerate(giving_way([table.columns, *table.rows])):
            for column, cell in enumerate(cells):
                if isinstance(cell, str):
                    sheet.write_string(row, column, cell)
                elif cell is not None and not is_blank(cell):
                    sheet.write_number(row, column, float(cell))
        sheet.autofit()
    return content.getvalue()
