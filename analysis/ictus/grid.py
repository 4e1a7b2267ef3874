"""Rhythms laid on a lattice: what every model is fitted on, scores and samples.

A grid holds any number of pieces end to end, so that a corpus or a thousand candidate bars
cost one pass. A *slot* is one place in one bar. Unmetered bars have no slots, and an overfull
bar counts on into further bars of its meter.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import pairwise

import numpy as np

from ictus.arrays import Flags, Floats, Ints, Records
from ictus.bars import Bars
from ictus.courtesy import give_way, giving_way
from ictus.lattice import FULL, NOWHERE, PLACE, UNITS, Lattice, places, units
from ictus.meter import Meter
from ictus.rhythm import Rhythm

_EXACT = 1e-6  # units
_SLOTS_IN_A_CHUNK = 400_000
_OF_THE_BARS = ("piece_start", "places", "meter_place", "place", "time")  # cached, and note-free


@dataclass(frozen=True, eq=False)
class Grid:
    lattice: Lattice
    meters: tuple[Meter, ...]
    bar_meter: Ints  # index into meters
    bar_first: Ints  # the place that the bar starts on; above 0 in a pickup
    bar_start: Ints  # its first slot, and lastly the number of slots
    leads_to_downbeat: Flags  # for each bar: a downbeat of the same piece follows at once
    piece_bar: Ints  # each piece's first bar, and lastly the number of bars
    notes: Ints  # the slots that hold an onset, rising

    @staticmethod
    def of(rhythms: Sequence[Rhythm], lattice: Lattice = FULL) -> "Grid":
        """One piece for each rhythm."""
        return lay(rhythms, lattice).grid

    def __len__(self) -> int:
        return len(self.piece_bar) - 1

    @property
    def size(self) -> int:
        return int(self.bar_start[-1])

    @cached_property
    def piece_start(self) -> Ints:
        """Each piece's first slot, and lastly the number of slots."""
        return self.bar_start[self.piece_bar]

    @cached_property
    def piece_note(self) -> Ints:
        """Each piece's first note, and lastly the number of notes."""
        return np.searchsorted(self.notes, self.piece_start)

    @cached_property
    def note_piece(self) -> Ints:
        return np.repeat(np.arange(len(self)), np.diff(self.piece_note))

    @cached_property
    def note_end(self) -> Ints:
        """For each note, the slot of the next, or the end of its piece."""
        following = np.append(self.notes, self.size)[1:]
        ends: Ints = np.minimum(following, self.piece_start[self.note_piece + 1])
        return ends

    @cached_property
    def places(self) -> Records:
        """The PLACE tables of all the meters, end to end."""
        tables = [places(meter, self.lattice) for meter in self.meters]
        return np.concatenate(tables) if tables else np.zeros(0, PLACE)

    @cached_property
    def meter_place(self) -> Ints:
        """Each meter's first row in ``places``, and lastly the number of rows."""
        return offsets([len(places(meter, self.lattice)) for meter in self.meters])

    @cached_property
    def place(self) -> Ints:
        """For each slot, its row in ``places``."""
        return ranges(self.meter_place[self.bar_meter] + self.bar_first, np.diff(self.bar_start))

    @cached_property
    def time(self) -> Ints:
        """For each slot, and lastly for the end, lattice units since the grid's first slot."""
        ends = np.roll(self.places["position"], -1)
        ends[self.meter_place[1:] - 1] = [units(meter.quarters) for meter in self.meters]
        return offsets((ends - self.places["position"])[self.place])

    @cached_property
    def struck(self) -> Flags:
        struck = np.zeros(self.size, np.bool_)
        struck[self.notes] = True
        return struck

    def bar(self, slots: Ints) -> Ints:
        return np.searchsorted(self.bar_start, slots, side="right") - 1

    def stronger(self, slots: Ints) -> Ints:
        """The first stronger slot after each of these, or NOWHERE."""
        bar, place = self.bar(slots), self.place[slots]
        right = self.places["right"][place]
        target = slots + right - (place - self.meter_place[self.bar_meter[bar]])
        end = self.bar_start[bar + 1]
        found = (right != NOWHERE) & ((target < end) | self.leads_to_downbeat[bar])
        return np.where(found, np.minimum(target, end), NOWHERE)

    def with_notes(self, notes: Ints) -> "Grid":
        grid = replace(self, notes=notes)
        vars(grid).update({name: vars(self)[name] for name in _OF_THE_BARS if name in vars(self)})
        return grid

    def select(self, pieces: Ints) -> "Grid":
        """These pieces in this order; a piece may be named many times."""
        bar_counts, note_counts = np.diff(self.piece_bar)[pieces], np.diff(self.piece_note)[pieces]
        bars = ranges(self.piece_bar[pieces], bar_counts)
        bar_start = offsets(self.bar_start[bars + 1] - self.bar_start[bars])
        piece_bar = offsets(bar_counts)
        shift = np.repeat(bar_start[piece_bar[:-1]] - self.piece_start[pieces], note_counts)
        notes = self.notes[ranges(self.piece_note[pieces], note_counts)] + shift
        used, bar_meter = np.unique(self.bar_meter[bars], return_inverse=True)
        meters = tuple(self.meters[index] for index in used)
        first, leads = self.bar_first[bars], self.leads_to_downbeat[bars]
        return Grid(self.lattice, meters, bar_meter, first, bar_start, leads, piece_bar, notes)

    def chunks(self) -> Iterator["Grid"]:
        """The pieces in order, in grids small enough to keep memory low."""
        cuts = np.flatnonzero(np.diff(self.piece_start[:-1] // _SLOTS_IN_A_CHUNK)) + 1
        if not len(cuts):
            yield self
            return
        for first, last in pairwise([0, *cuts.tolist(), len(self)]):
            yield self.select(np.arange(first, last))

    def onsets(self, piece: int) -> Ints:
        """A piece's notes, in lattice units from its first slot."""
        notes = self.notes[self.piece_note[piece] : self.piece_note[piece + 1]]
        onsets: Ints = self.time[notes] - self.time[self.piece_start[piece]]
        return onsets


@dataclass(frozen=True, slots=True)
class Laid:
    """A grid, and where each onset of the rhythms went, all rhythms end to end."""

    grid: Grid
    note: Ints  # index into grid.notes, or NOWHERE in an unmetered bar
    moved: Flags  # it lay between slots, or shares its slot with another onset
    late: Floats  # lattice units from its slot to where it lay


def lay(rhythms: Sequence[Rhythm], lattice: Lattice = FULL) -> Laid:
    """Put each onset on the nearest slot."""
    if len(rhythms) == 1:
        return _shared_frame(rhythms[0].bars, lattice).lay(rhythms)
    return _Frame([rhythm.bars for rhythm in rhythms], lattice).lay(rhythms)


@lru_cache(maxsize=4)
def _shared_frame(bars: Bars, lattice: Lattice) -> "_Frame":
    """The parts of a score share their slots, as do its analyses under each model."""
    frame = _Frame([bars], lattice)
    for name in _OF_THE_BARS:
        getattr(frame.blank, name)
    return frame


class _Frame:
    """The written bars of some pieces, end to end, and their slots.

    A bar's places are counted from its downbeat, and on through any overfull part.
    """

    def __init__(self, tables: Sequence[Bars], lattice: Lattice) -> None:
        known: dict[Meter, int] = {}
        meters = []
        for bars in giving_way(tables):
            index = [known.setdefault(m, len(known)) if m else NOWHERE for m in bars.meters]
            meters.append(np.array(index)[bars.rows["meter"]])
        self._edges = [np.append(places(m, lattice)["position"], units(m.quarters)) for m in known]
        self._first_bar = first_bar = offsets([len(bars) for bars in tables])
        self._meter = meter = _joined(meters)
        offset = _joined([bars.offset for bars in tables])
        reach = offset + _joined([bars.length for bars in tables])
        self._downbeat = _joined([bars.start for bars in tables]) - offset
        scale = np.repeat([UNITS / bars.ticks_per_quarter for bars in tables], np.diff(first_bar))

        first, end, size = np.zeros((3, len(meter)), np.int64)
        for which, edges in enumerate(self._edges):
            here = meter == which
            size[here] = len(edges) - 1
            end[here] = np.maximum(_count_before(reach[here] * scale[here], edges), 1)
            first[here] = np.minimum(
                _count_before(offset[here] * scale[here], edges), end[here] - 1
            )
        self._scale, self._first, self._start = scale, first, offsets(end - first)
        self._piece_end = np.repeat(self._start[first_bar[1:]], np.diff(first_bar))

        give_way()
        lap_counts = -(-end // np.maximum(size, 1))
        written = np.repeat(np.arange(len(meter)), lap_counts)
        lap = ranges(np.zeros_like(lap_counts), lap_counts)
        bar_first = np.where(lap == 0, first[written], 0)
        sizes = np.minimum(end[written] - lap * size[written], size[written]) - bar_first
        piece_bar = offsets(lap_counts)[first_bar]
        continues = np.append((bar_first == 0) & (np.diff(written, prepend=0) <= 1), False)
        continues[piece_bar] = False
        bar_columns = meter[written], bar_first, offsets(sizes), continues[1:]
        self.blank = Grid(lattice, tuple(known), *bar_columns, piece_bar, _joined([]))

    def lay(self, rhythms: Sequence[Rhythm]) -> Laid:
        bar = _joined([rhythm.bars.index(rhythm.onsets) for rhythm in giving_way(rhythms)])
        bar += np.repeat(self._first_bar[:-1], [len(rhythm) for rhythm in rhythms])
        ticks = _joined([rhythm.onsets for rhythm in rhythms]) - self._downbeat[bar]
        position, meter = ticks * self._scale[bar] + _EXACT, self._meter[bar]
        nearest, late = np.zeros(len(bar), np.int64), np.zeros(len(bar))
        for which, edges in enumerate(self._edges):
            here = meter == which
            laps = (position[here] / edges[-1]).astype(np.int64)
            inside = position[here] - laps * edges[-1]
            place = np.searchsorted((edges[1:] + edges[:-1]) / 2 + 2 * _EXACT, inside)
            nearest[here] = laps * (len(edges) - 1) + place
            late[here] = inside - edges[place] - _EXACT

        give_way()
        moved = np.abs(late) > _EXACT
        metered = meter != NOWHERE
        slots = self._start[bar] + np.maximum(nearest - self._first[bar], 0)
        slots = np.minimum(slots, self._piece_end[bar] - 1)[metered]
        fresh = np.diff(slots, prepend=-1) > 0
        note = np.full(len(bar), NOWHERE)
        note[metered] = np.cumsum(fresh) - 1
        moved[metered] |= ~fresh | ~np.roll(fresh, -1)
        return Laid(self.blank.with_notes(slots[fresh]), note, moved, late)


def offsets(sizes: Ints | Sequence[int]) -> Ints:
    """Where each of these runs starts when they are laid end to end, and lastly their end."""
    starts = np.zeros(len(sizes) + 1, np.int64)
    np.cumsum(np.asarray(sizes, np.int64), out=starts[1:])
    return starts


def ranges(starts: Ints, sizes: Ints) -> Ints:
    """``arange(start, start + size)`` for each pair, end to end."""
    bounds = offsets(sizes)
    counted = np.repeat(starts - bounds[:-1], sizes)
    counted += np.arange(bounds[-1])
    return counted


def _joined(arrays: list[Ints]) -> Ints:
    return np.concatenate([np.zeros(0, np.int64), *arrays])


def _count_before(positions: Floats, edges: Ints) -> Ints:
    laps, inside = np.divmod(positions + _EXACT, edges[-1])
    before: Ints = laps.astype(np.int64) * (len(edges) - 1)
    return before + np.searchsorted(edges, inside - 2 * _EXACT)
