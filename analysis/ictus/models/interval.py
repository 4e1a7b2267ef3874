"""Temperley's Models 2 and 6, and their second-order form, which choose where the next note falls.

The choice is made one slot at a time, from the chance of a note there given none since the last.
That is the same distribution as the paper's table of intervals, and it also sums to 1 through
changes of meter and at the end of a piece.
"""

from typing import ClassVar

import numpy as np

from ictus.arrays import Ints
from ictus.courtesy import give_way
from ictus.grid import Grid
from ictus.lattice import UNITS, places, units
from ictus.models.counted import CountedModel, grid_keys
from ictus.models.counts import FAMILY, LEVEL, PLACE, ROLE, SECOND, STATE
from ictus.wording import slot_name, value_name

# A slot's state is the gap since the last note, in lattice units, and above it the gap before.
# No gap is as short as the two values that stand for there being no note yet.
GAP_BITS = 10
GAP = (1 << GAP_BITS) - 1
_FIRST_SLOT, _WAITING = 0, 1
_LONGEST_DURATION = 8 * UNITS


class _IntervalModel(CountedModel):
    by_interval = True
    remembers_two: ClassVar[bool] = False

    @classmethod
    def _longest(cls, grid: Grid) -> Ints:
        """For each row of ``grid.places``, the longest gap that is told from longer ones."""
        bars = [min(units(meter.quarters), GAP - 1) for meter in grid.meters]
        return np.repeat(np.array(bars, np.int64), np.diff(grid.meter_place))

    @classmethod
    def _state(cls, gap: Ints, gap_before: Ints | None, longest: Ints) -> Ints:
        state: Ints = np.minimum(gap, longest + 1)
        if gap_before is not None:
            state |= (np.minimum(gap_before, longest + 1) * (gap <= longest)) << GAP_BITS
        return state

    @classmethod
    def states(cls, grid: Grid) -> Ints:
        starts, first_notes = grid.piece_start[:-1], grid.piece_note[:-1]
        bounds: Ints = np.insert(grid.notes + 1, first_notes, starts)
        sizes = np.diff(bounds, append=grid.size)
        onsets = grid.time[grid.notes]
        gap = grid.time[:-1] - np.repeat(np.insert(onsets, first_notes, 0), sizes)
        gap[np.repeat(np.insert(np.zeros(len(onsets), bool), first_notes, True), sizes)] = _WAITING
        gap[starts[starts < grid.size]] = _FIRST_SLOT
        gap_before = None
        if cls.remembers_two:
            arrivals = np.where(gap[grid.notes] > _WAITING, gap[grid.notes], 0)
            gap_before = np.repeat(np.insert(arrivals, first_notes, 0), sizes)
        return cls._state(gap, gap_before, cls._longest(grid)[grid.place])

    def sample(self, grid: Grid, rng: np.random.Generator, temperature: float = 1.0) -> Grid:
        keys, longest = grid_keys(grid), self._longest(grid)
        struck = np.zeros(grid.size, np.bool_)
        starts, ends = grid.piece_start[:-1], grid.piece_start[1:]
        cursor, last = starts.copy(), np.full(len(grid), -1)
        gap_before = np.zeros(len(grid), np.int64)
        ahead = np.arange(16)  # slots tried at once, of which the first with a note is kept
        while len(live := np.flatnonzero(cursor < ends)):
            give_way()
            slots = cursor[live, None] + ahead
            inside = slots < ends[live, None]
            slots = np.minimum(slots, grid.size - 1)
            since = grid.time[slots] - grid.time[last[live, None]]
            waiting = np.where(slots == starts[live, None], _FIRST_SLOT, _WAITING)
            gap = np.where(last[live, None] < 0, waiting, since)
            place = grid.place[slots]
            before = gap_before[live, None] if self.remembers_two else None
            kinds = keys[place] | self._state(gap, before, longest[place])
            chance = self.tempered(kinds.ravel(), temperature).reshape(slots.shape)
            drawn = (rng.random(slots.shape) < chance) & inside
            found = np.flatnonzero(drawn.any(axis=1))
            pieces, first = live[found], drawn[found].argmax(axis=1)
            gap_before[pieces] = np.where(last[pieces] < 0, 0, gap[found, first])
            last[pieces] = slots[found, first]
            struck[last[pieces]] = True
            cursor[live] += len(ahead)
            cursor[pieces] = last[pieces] + 1
        return grid.with_notes(np.flatnonzero(struck))


class Duration(_IntervalModel):
    backoff = (0, STATE)

    @classmethod
    def _longest(cls, grid: Grid) -> Ints:
        return np.full(len(grid.places), _LONGEST_DURATION)

    def situation(self, grid: Grid, slot: int, state: int) -> str:
        length = value_name(state) if state <= _LONGEST_DURATION else "over 8 quarters"
        return f"The next note comes after this long: {length}"

    @property
    def parameters(self) -> int:
        if self.lattice.triplets:
            return super().parameters
        # As the paper counts them: intervals of up to two bars, the longest taking what is left.
        return _LONGEST_DURATION // self.lattice.shortest - 1


class FirstOrder(_IntervalModel):
    backoff: ClassVar[tuple[int, ...]] = (
        FAMILY,
        LEVEL,
        LEVEL | GAP,
        ROLE | SECOND | GAP,
        ROLE | PLACE | GAP,
    )

    def situation(self, grid: Grid, slot: int, state: int) -> str:
        text = f"The next note falls on {slot_name(grid, slot)}"
        if state & GAP > self._longest(grid)[grid.place[slot]]:
            return f"{text}, more than a bar later"
        note = int(np.searchsorted(grid.notes, slot))
        before = grid.notes[max(note - 1 - self.remembers_two, 0) : note].tolist()
        return f"{text}, straight after {' and '.join(slot_name(grid, each) for each in before)}"

    @property
    def parameters(self) -> int:
        if self.lattice.triplets:
            return super().parameters
        # As the paper counts them: a row of next positions, summing to 1, for each history.
        sizes = [len(places(meter, self.lattice)) for meter in self.meters]
        return sum(size ** (1 + self.remembers_two) * (size - 1) for size in sizes)


class SecondOrder(FirstOrder):
    backoff = (*FirstOrder.backoff, ROLE | PLACE | STATE)
    remembers_two = True
