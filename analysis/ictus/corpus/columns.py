"""The columns of a corpus: those that describe its pieces and parts, and those that measure."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ictus.arrays import Flags, Floats, Ints
from ictus.corpus.dates import parse_date
from ictus.corpus.spelling import natural_key
from ictus.courtesy import giving_way
from ictus.prose import fold

BLANK = "(none)"
PLAIN_NUMBER = re.compile(r"[+-]?[0-9]{1,15}(?:\.[0-9]+)?")
_MOST_RANGES = 8
_MOST_NUMBERED_GROUPS = 30


@dataclass(frozen=True, eq=False)
class Column:
    """Text, held as an index into its distinct values, so that sorting is arithmetic."""

    name: str
    title: str
    labels: Sequence[str]  # in order; the last is "", for a blank
    folded: Sequence[str]
    codes: Ints  # for each line, an index into labels
    numbers: Floats | None = None  # for each label, if they are numbers or dates
    of_parts: bool = False  # whether the lines of one piece may differ
    is_date: bool = False

    @staticmethod
    def of(
        name: str, title: str, texts: Sequence[str], lines: Ints | None, *, is_date: bool = False
    ) -> "Column":
        """From a text for each line, or for each piece with the piece of each of the ``lines``."""
        folded = {text: fold(text) for text in giving_way(dict.fromkeys(texts)) if text}
        keys = {text: natural_key(plain) for text, plain in giving_way(folded.items())}
        labels = sorted(keys, key=keys.__getitem__)
        numbers = None
        if is_date:
            dates = {label: parse_date(label) for label in giving_way(labels)}
            labels.sort(key=lambda label: (math.inf,) if _undated(dates[label]) else dates[label])
            numbers = np.array([*(dates[label].year for label in labels), math.nan])
        elif labels and all(map(PLAIN_NUMBER.fullmatch, labels)):
            labels.sort(key=float)
            numbers = np.array([*map(float, labels), math.nan])
        labels.append("")
        code = {label: index for index, label in enumerate(labels)}
        codes = np.array([code[text] for text in texts], np.int64)
        return Column(
            name,
            title,
            tuple(labels),
            tuple(folded.get(label, "") for label in labels),
            codes if lines is None else codes[lines],
            numbers,
            lines is None,
            is_date,
        )

    @property
    def blank(self) -> int:
        return len(self.labels) - 1

    @property
    def values(self) -> Floats:
        """For each line, its number or year, or NaN."""
        if self.numbers is None:
            return np.full(len(self.codes), math.nan)
        return self.numbers[self.codes]

    def text(self, line: int) -> str:
        return self.labels[int(self.codes[line])]

    def containing(self, folded: str) -> Flags:
        """For each label, whether it holds this text."""
        return np.array([folded in label for label in self.folded], np.bool_)

    def among(self, labels: Sequence[str]) -> Flags:
        wanted = set(labels)
        return np.array([label in wanted for label in self.labels], np.bool_)

    @cached_property
    def grouped(self) -> "Column":
        """Itself, unless it holds dates or many numbers: those are grouped in round ranges."""
        if self.numbers is None or not (self.is_date or self.blank > _MOST_NUMBERED_GROUPS):
            return self
        values = np.floor(self.values) if self.is_date else self.values
        return replace(in_ranges(self.name, self.title, values), of_parts=self.of_parts)


@dataclass(frozen=True, eq=False)
class Amount:
    """A number for each line that pools over the parts of a piece, as total over size."""

    name: str
    title: str
    unit: str
    explanation: str
    totals: Floats  # NaN where there is no value
    sizes: Floats | None  # None for a count, which is simply added up
    reasons: Sequence[str] = ()  # for each line, why it has no value

    @property
    def heading(self) -> str:
        return f"{self.title} ({self.unit})" if self.unit else self.title

    def pooled(self, lines: Ints, owners: Ints, count: int) -> Floats:
        """The value of each of ``count`` owners, given the owner of each line; NaN if none."""
        known = ~np.isnan(self.totals[lines])
        lines, owners = lines[known], owners[known]
        totals = np.bincount(owners, self.totals[lines], count)
        if self.sizes is None:
            return np.asarray(totals, np.float64)
        sizes = np.bincount(owners, self.sizes[lines], count)
        values: Floats = totals / np.where(sizes > 0, sizes, math.nan)
        return values


def in_ranges(name: str, title: str, values: Floats) -> Column:
    """A column that puts each line's value in one of a few round ranges."""
    known = ~np.isnan(values)
    whole = bool((values[known] % 1 == 0).all())
    least = (float(np.ptp(values[known])) if known.any() else 0) / _MOST_RANGES or 1
    least = max(least, 1) if whole else least
    power = 10.0 ** math.floor(math.log10(least))
    step = next(power * times for times in (1, 2, 5, 10) if power * times >= least)
    starts, index = np.unique(np.floor(values[known] / step + 1e-9) * step, return_inverse=True)
    labels = (*(_range_name(start, step, whole) for start in starts.tolist()), "")
    codes = np.full(len(values), len(starts))
    codes[known] = index
    return Column(name, title, labels, labels, codes, np.append(starts, math.nan))


def _range_name(start: float, step: float, whole: bool) -> str:
    if whole:
        return f"{start:.0f}" if step == 1 else f"{start:.0f}–{start + step - 1:.0f}"
    return f"{start:g} to {start + step:g}"


def _undated(date: tuple[float, int, int]) -> bool:
    return math.isnan(date[0])
