"""Temperley's equation 11: P(grid | onsets) is proportional to P(onsets | grid) P(grid)."""

from collections.abc import Iterator, Sequence

import numpy as np

from ictus.arrays import Floats, Ints
from ictus.bars import BAR, BarKind, Bars
from ictus.courtesy import give_way
from ictus.errors import IctusError
from ictus.grid import Grid
from ictus.jobs import Job, Progress
from ictus.lattice import UNITS, units
from ictus.meter import Meter
from ictus.meterfinding.candidates import GRIDS, METERS, STEP, Candidate, ranked, rows_of
from ictus.meterfinding.network import shipped_weights
from ictus.meterfinding.notes import Notes
from ictus.models import Model, model_info
from ictus.performance.rebarring import first_onset
from ictus.profile import DEFAULT_PROFILE, Profile, load_profile
from ictus.rhythm import Rhythm
from ictus.score import Score

_LONGEST = 192 * UNITS  # of a piece's opening
_MOST_PARTS = 6
_QUARTERS_AT_ONCE = 20_000


def rank_with_model(
    score: Score,
    model: str,
    profile: Profile | str = DEFAULT_PROFILE,
    meters: Sequence[Meter] = METERS,
) -> Job[list[Candidate]]:
    """Every grid in these meters, likeliest first, by the onsets of each part alone."""
    fitted, rows = meter_model(model, profile), rows_of(meters)
    notes = Notes.of(score)
    end = int(notes.onsets[notes.onsets < _LONGEST][-1]) + 1
    lines = [line[line < end] for line in part_onsets(score, range(len(score.parts)))]
    lines = sorted(filter(len, lines), key=len, reverse=True)[:_MOST_PARTS]
    anchor = notes.excerpt().anchor
    bits = np.zeros(len(GRIDS))
    for done, line in enumerate(lines):
        for chosen in _batches(rows, end):
            yield Progress(done, len(lines), "Trying meters")
            tables = [bars_until(GRIDS[r][0], anchor + GRIDS[r][1] * STEP, end) for r in chosen]
            grid = Grid.of([Rhythm(line + bars.start[0], bars) for bars in tables])
            bits[chosen] += _bits(fitted, grid, opens_piece=not line[0])
    return ranked(np.log(shipped_weights()["prior"]) - np.log(2) * bits, anchor, rows)


def meter_model(model: str, profile: Profile | str) -> Model:
    if not model_info(model).knows_meter:
        raise IctusError(f"the {model} model knows nothing of meter, so it cannot find one")
    return load_profile(profile).model(model)


def part_onsets(score: Score, parts: Sequence[int]) -> list[Ints]:
    """In lattice units from the score's first onset."""
    scale, first = UNITS / score.ticks_per_quarter, first_onset(score)
    times = (np.rint((score.parts[part].onsets - first) * scale) for part in parts)
    return [np.unique(line).astype(np.int64) for line in times]


def bars_until(meter: Meter, pickup: int, end: int) -> Bars:
    """Bars that last exactly ``end`` units, so that every grid has the same time to explain."""
    give_way()
    full = units(meter.quarters)
    downbeats = np.arange(-full if pickup else 0, end - pickup, full)
    rows = np.zeros(len(downbeats), BAR)
    rows["start"] = np.maximum(downbeats, -pickup)
    rows["length"] = np.minimum(downbeats + full, end - pickup) - rows["start"]
    rows["offset"], rows["number"] = rows["start"] - downbeats, downbeats // full + 1
    rows["kind"] = np.where(rows["length"] < full, BarKind.CLOSING, BarKind.FULL)
    rows["kind"][rows["offset"] > 0] = BarKind.PICKUP
    return Bars(rows, (meter,), UNITS)


def _batches(rows: list[int], end: int) -> Iterator[list[int]]:
    size = max(1, _QUARTERS_AT_ONCE * UNITS // end)
    return (rows[first : first + size] for first in range(0, len(rows), size))


def _bits(model: Model, grid: Grid, *, opens_piece: bool) -> Floats:
    """The prior has already paid for where the piece's first note falls."""
    costs = model.costs(grid)
    totals = costs.totals(grid)
    if not opens_piece:
        return totals
    if costs.chance is None:
        return totals - costs.opening
    given: Floats = totals + np.log2(costs.chance[grid.piece_start[:-1]])
    return given
