"""All the classic measures of one rhythm. Music repeats its bars, so each is worked out once."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise

import numpy as np

from ictus.arrays import Flags, Floats
from ictus.bars import BarKind
from ictus.courtesy import giving_way
from ictus.measures import clock, hierarchy, placement
from ictus.measures.bar import Bar, Blank, Figure, Grid, Value, grid_of
from ictus.measures.registry import MEASURES
from ictus.rhythm import Rhythm

_OF_FIGURE = {
    "metric-complexity": hierarchy.metric_complexity,
    "off-beatness": placement.off_beatness,
    "sioros-guedes": hierarchy.sioros_guedes,
    "clock": clock.clock_score,
}
_OF_BAR = {
    "lhl": hierarchy.longuet_higgins_lee,
    "pressing": hierarchy.pressing,
    "keith": placement.keith,
    "wnbd": placement.note_to_beat_distance,
}
_METRICAL = (*_OF_FIGURE, *_OF_BAR)
_IRREGULAR = (int(BarKind.SHORT), int(BarKind.OVERFULL))
_NOTHING_MISSED = (Blank.NO_NOTES, Blank.INCOMPLETE)
_REMEMBERED_BARS = 1 << 15


@dataclass(frozen=True, slots=True)
class Measured:
    """One measure of one rhythm. Where it is undefined, a ``Blank`` says why."""

    bars: tuple[Value, ...]  # one for each row of the bar table
    piece: Value

    @property
    def by_bar(self) -> Floats:
        """NaN where blank."""
        return np.array([number(value) for value in self.bars], np.float64)


def number(value: Value) -> float:
    return math.nan if isinstance(value, Blank) else float(value)


def measure(
    rhythm: Rhythm,
    *,
    looped: bool = False,
    unit: Fraction | None = None,
    counted: Flags | None = None,
) -> dict[str, Measured]:
    """Every measure in ``MEASURES``, for each bar and for the whole.

    In a ``looped`` rhythm the first bar follows the last. ``unit`` is the slot of a typed
    pattern, in quarters; the whole pattern is then the period of the clock score. Bars that
    are not ``counted``, as an analysis flags them, are blank wherever beats matter.
    """
    onsets = rhythm.onsets.tolist()
    edges = [*np.searchsorted(rhythm.onsets, rhythm.bars.start).tolist(), len(onsets)]
    if looped and onsets:
        onsets.append(onsets[0] + rhythm.bars.end - int(rhythm.bars.start[0]))
    figures = _figures(rhythm, onsets, edges, unit)
    if counted is not None:
        for row in np.flatnonzero(~counted).tolist():
            if not isinstance(figures[row], Blank):
                figures[row] = Blank.UNSURE
    rows = [
        (bar,) * len(_METRICAL) if isinstance(bar, Blank) else _measure_bar(bar)
        for bar in giving_way(_in_context(rhythm, figures, onsets, edges, looped))
    ]
    columns = dict(zip(_METRICAL, zip(*rows, strict=True), strict=True))
    if unit is not None and onsets:
        columns["clock"] = _pattern_clock(rhythm, unit, looped)
    notes = [after - first for first, after in pairwise(edges)]
    # WNBD is a mean over notes. The others are totals, which a part of a bar has less room for.
    by_bar = [1] * len(notes), rhythm.bars.shares.tolist()
    found = {
        name: Measured(values, _average(values, *((notes, notes) if name == "wnbd" else by_bar)))
        for name, values in columns.items()
    }
    found["npvi"] = _pairwise_variability(onsets, edges)
    return {name: found[name] for name in MEASURES}


_figure = lru_cache(_REMEMBERED_BARS)(Figure)


@lru_cache(_REMEMBERED_BARS)
def _measure_figure(figure: Figure) -> tuple[Value, ...]:
    return tuple(of(figure) for of in _OF_FIGURE.values())


@lru_cache(_REMEMBERED_BARS)
def _measure_bar(bar: Bar) -> tuple[Value, ...]:
    return *_measure_figure(bar.figure), *(of(bar) for of in _OF_BAR.values())


def _figures(
    rhythm: Rhythm, onsets: list[int], edges: list[int], unit: Fraction | None
) -> list[Figure | Blank]:
    bars = rhythm.bars
    grids = [meter and grid_of(meter, bars.ticks_per_quarter) for meter in bars.meters]
    slots = [(meter.quarters / unit).numerator if meter and unit else 0 for meter in bars.meters]
    figures: list[Figure | Blank] = []
    for row, (start, length, offset, _, meter, kind) in enumerate(giving_way(bars.rows.tolist())):
        if not (grid := grids[meter]):
            figures.append(Blank.NO_METER)
        elif kind in _IRREGULAR or offset < 0:
            figures.append(Blank.IRREGULAR)
        else:
            notes = tuple([onset - start + offset for onset in onsets[edges[row] : edges[row + 1]]])
            figures.append(_figure(grid, notes, offset, offset + length, slots[meter]))
    return figures


def _in_context(
    rhythm: Rhythm, figures: list[Figure | Blank], onsets: list[int], edges: list[int], looped: bool
) -> list[Bar | Blank]:
    downbeats = (rhythm.bars.start - rhythm.bars.offset).tolist()
    positions = rhythm.bars.position(rhythm.onsets).tolist()
    positions += positions[:1]
    count = len(figures)
    bars: list[Bar | Blank] = []
    for row, figure in giving_way(enumerate(figures)):
        if isinstance(figure, Blank):
            bars.append(figure)
            continue
        grid, following = figure.grid, edges[row + 1]
        before = None
        if figure.start == 0 and figure.notes[:1] != (0,) and (row or looped):
            previous = (row - 1) % count
            if edges[previous] < edges[previous + 1]:
                before = _last_depth(figures[previous])
        if following < len(onsets):
            release, landing = onsets[following] - downbeats[row], positions[following]
        else:
            # The last note rings to the end of a whole bar, whatever the pickup took from it.
            release, landing = max(rhythm.bars.end - downbeats[row], grid.size), 0
        leads_on = following < len(onsets) and release == grid.size
        next_beat = _second_beat(figures[(row + 1) % count], grid)
        bars.append(Bar(figure, before, release, landing, grid.size + next_beat, leads_on))
    return bars


def _last_depth(figure: Figure | Blank) -> int | Blank:
    if isinstance(figure, Blank):
        return Blank.UNPLACED
    return figure.grid.depth.get(figure.notes[-1], Blank.UNPLACED)


def _second_beat(figure: Figure | Blank, otherwise: Grid) -> float:
    return (otherwise if isinstance(figure, Blank) else figure.grid).beats[1]


def _pattern_clock(rhythm: Rhythm, unit: Fraction, looped: bool) -> tuple[Value, ...]:
    """One clock runs through the pattern, and each bar has the ticks that fall in it."""
    bars = rhythm.bars
    slot = unit * bars.ticks_per_quarter

    def slots_until(tick: int) -> int:
        return -((int(bars.start[0]) - tick) // slot)

    edges = [slots_until(tick) for tick in (*bars.start.tolist(), bars.end)]
    notes = [slots_until(tick) for tick in rhythm.onsets.tolist()]
    evidence = clock.counterevidence(notes, edges[-1], looped=looped)
    if evidence is None:
        return (Blank.ONE_SLOT,) * len(bars)
    return tuple(sum(evidence[first:after]) for first, after in pairwise(edges))


def _average(values: Sequence[Value], weights: Sequence[int], sizes: Sequence[float]) -> Value:
    """The mean of the bars with a value, unless as many bars were beyond the measure."""
    total, room, measured = 0.0, 0.0, 0
    blanks: list[Blank] = []
    for value, weight, size in zip(values, weights, sizes, strict=True):
        if isinstance(value, Blank):
            blanks.append(value)
        else:
            total, room, measured = total + value * weight, room + size, measured + 1
    missed = [blank for blank in blanks if blank not in _NOTHING_MISSED]
    if measured > len(missed):
        return total / room
    return Counter(missed or blanks).most_common(1)[0][0]


def _pairwise_variability(onsets: list[int], edges: list[int]) -> Measured:
    """The nPVI of the intervals begun in each bar, and of all intervals across the barlines."""
    lengths = [after - onset for onset, after in pairwise(onsets)]
    contrasts = [
        200 * abs(first - second) / (first + second) for first, second in pairwise(lengths)
    ]

    def mean(chosen: list[float]) -> Value:
        return sum(chosen) / len(chosen) if chosen else Blank.FEW_INTERVALS

    by_bar = (mean(contrasts[first : max(first, after - 1)]) for first, after in pairwise(edges))
    return Measured(tuple(by_bar), mean(contrasts))
