"""A score while it is being read: what the kern, MusicXML and ABC readers all fill in.

Times count from the start of the first measure, in the units of ``values.QUARTER``.
"""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from math import gcd
from operator import itemgetter
from typing import TypeAlias, TypeVar

import numpy as np

from ictus.bar_names import bar_span
from ictus.barring import Measure, lay_bars
from ictus.bars import BarKind, Bars
from ictus.courtesy import giving_way
from ictus.errors import IctusError, ReadError
from ictus.meter import Meter
from ictus.prose import plural
from ictus.reading import limits
from ictus.reading.bar_rests import filled_times
from ictus.reading.hidden_notes import drop_covered
from ictus.reading.lyrics import with_accents
from ictus.reading.other_meters import other_meter_spans
from ictus.reading.padding import unpadded_times
from ictus.reading.staff import ONSET, Note, Staff, TiedNote, join_ties
from ictus.reading.tremolos import Tremolos
from ictus.reading.values import QUARTER, bar_length
from ictus.score import DEFAULT_VELOCITY, NO_TIES, NOTE, TIE, Key, Part, Score, Syllable

T = TypeVar("T")
Meters: TypeAlias = list[tuple[int, Meter | None]]

POLYMETER = "The parts have different time signatures; the top staff's is used for all."

_SLOWEST, _FASTEST = 1.0, 2000.0  # quarters a minute
_MOST_NAMED = 8
_MOST_BARS_TO_A_NOTE = 200


@dataclass(slots=True)
class Barline:
    """What a file says about the measure that starts here."""

    number: int | None = None
    opens_section: bool = False
    opens_ending: bool = False
    may_be_upbeat: bool = False
    only_bar_rests: bool = False


@dataclass(slots=True)
class Draft:
    staves: list[Staff] = field(default_factory=list)  # from the top down
    tied: list[TiedNote] = field(default_factory=list)
    tied_graces: set[tuple[Staff, int]] = field(default_factory=set)  # staff and time
    hidden_notes: set[int] = field(default_factory=set)  # by source
    # By the end of a measure, the time from which every part has only hidden rests.
    hidden_tails: dict[int, int] = field(default_factory=dict)
    tremolos: Tremolos = field(default_factory=Tremolos)
    barlines: dict[int, Barline] = field(default_factory=dict)
    meters: dict[int, Meter | None] = field(default_factory=dict)
    tempos: dict[int, float] = field(default_factory=dict)
    keys: dict[int, tuple[int, int | None, str]] = field(default_factory=dict)
    metadata: dict[str, str] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
    faults: dict[str, list[int]] = field(default_factory=dict)  # with their lines

    def barline(self, time: int) -> Barline:
        """The barline at this time, made if there is none yet."""
        line = self.barlines.get(time)
        if line is None:
            line = self.barlines[time] = Barline()
        return line

    def meter(self, beats: str, unit: int, wholes: int = 1) -> Meter | None:
        """``beats`` (3, or 2+3) notes of ``wholes / unit``; None, with a warning, if unusable."""
        try:
            if wholes > 1:
                beats = "+".join(str(int(group) * wholes) for group in beats.split("+"))
            return Meter.parse(f"{beats}/{unit}")
        except IctusError as error:
            self.warnings.append(f"{error}, so its bars have no meter.")
            return None

    def warn(self, fault: str, line: int) -> None:
        """Note a fault that may recur on many lines."""
        self.faults.setdefault(fault, []).append(line)

    def set_tempo(self, time: int, quarters_a_minute: float) -> None:
        if is_tempo(quarters_a_minute):
            self.tempos[time] = quarters_a_minute

    def finish(self, end: int) -> Score:
        limits.check(len(self.staves), limits.MAX_STAVES, "staves")
        if end <= 0:
            raise ReadError("there are no notes or rests")
        self.tremolos.join()
        if self.hidden_notes:
            self.tied_graces |= drop_covered(self.staves, self.tied, self.hidden_notes)
        end = self._fill_bar_rests(self._cut_padding(end))
        limits.check(end // QUARTER, limits.MAX_QUARTERS, "quarter notes of music")
        changes = _changes(self.meters)
        starts = self._starts(changes, end)
        edges = [*starts, end]
        endings = {time for time, line in self.barlines.items() if line.opens_ending}
        unstarted = join_ties(self.tied, endings, self.tied_graces) if self.tied else []
        limits.check(sum(len(staff.notes) for staff in self.staves), limits.MAX_NOTES, "notes")
        tick = self._tick(changes, edges)
        if QUARTER // tick > limits.MAX_TICKS_PER_QUARTER or end // tick > 1 << 55:
            raise ReadError("there are too many different tuplets to count time exactly")
        bars = lay_bars(self._measures(changes, edges, tick), QUARTER // tick)
        start = int(bars.start[0])
        faults = [_listed(fault, "line", lines) for fault, lines in self.faults.items()]
        if unstarted:
            rows = bars.index(np.array([time // tick + start for time in unstarted]))
            faults.append(
                _listed("A tie ends that has no start", "bar", bars.number[rows].tolist())
            )
        parts = tuple(
            _part(
                staff, tick, start, self.metadata, other_meter_spans(staff.meters, changes, edges)
            )
            for staff in self.staves
        )
        faults += [_other_meter_warning(part, bars) for part in parts if part.other_meter]
        return Score(
            parts,
            bars,
            self.metadata,
            tuple((time // tick + start, tempo) for time, tempo in _changes(self.tempos)),
            tuple(Key(time // tick + start, *key) for time, key in _changes(self.keys)),
            warnings=(*dict.fromkeys(self.warnings), *faults, *_bar_warnings(bars)),
        )

    def _cut_padding(self, end: int) -> int:
        """Take the hidden rests from the end of upbeats and closing bars; return the new end."""
        if not self.hidden_tails:
            return end
        changes, notes = _changes(self.meters), self._notes()
        measures = self._measures(changes, [*self._starts(changes, end), end], 1)
        return self._move(notes, unpadded_times(measures, self.hidden_tails, notes), end)

    def _fill_bar_rests(self, end: int) -> int:
        """Give each measure of whole-bar rests its meter's length, and return the new end."""
        if not any(line.only_bar_rests for line in self.barlines.values()):
            return end
        changes = _changes(self.meters)
        starts = self._starts(changes, end)
        resting = [index for index, time in enumerate(starts) if self.barlines[time].only_bar_rests]
        notes = self._notes()
        onsets = sorted(map(itemgetter(ONSET), notes))
        moved = filled_times(self._measures(changes, [*starts, end], 1), resting, onsets)
        return self._move(notes, moved, end)

    def _notes(self) -> list[Note]:
        untied = [note for staff in self.staves for note in staff.notes]
        return [head.note for head in self.tied] + untied

    def _move(self, notes: list[Note], moved: Callable[[int], int] | None, end: int) -> int:
        if moved is None:
            return end
        for note in notes:
            note[ONSET] = moved(note[ONSET])
        for staff in self.staves:
            staff.lyrics = [sung._replace(onset=moved(sung.onset)) for sung in staff.lyrics]
            staff.meters = {moved(time): meter for time, meter in staff.meters.items()}
        self.tied_graces = {(staff, moved(time)) for staff, time in self.tied_graces}
        self.barlines = {moved(time): line for time, line in self.barlines.items()}
        self.meters = {moved(time): meter for time, meter in self.meters.items()}
        self.tempos = {moved(time): tempo for time, tempo in self.tempos.items()}
        self.keys = {moved(time): key for time, key in self.keys.items()}
        return moved(end)

    def _starts(self, changes: Meters, end: int) -> list[int]:
        if not any(0 < time < end for time in self.barlines):
            self._supply_barlines(changes, end)
        self.barline(0)
        starts = sorted(self.barlines)
        del starts[bisect_left(starts, end) :]
        limits.check(len(starts), limits.MAX_BARS, "bars")
        return starts

    def _measures(self, changes: Meters, edges: list[int], tick: int) -> list[Measure]:
        measures = []
        meter, upcoming = None, changes[::-1]
        for start, stop in pairwise(edges):
            while upcoming and upcoming[-1][0] <= start:
                meter = upcoming.pop()[1]
            # A signature inside a measure belongs to it if the measure has that length.
            if upcoming and upcoming[-1][0] < stop:
                inside = upcoming[-1][1]
                if inside and bar_length(inside) == stop - start:
                    meter = inside
            line = self.barlines[start]
            measures.append(
                Measure(
                    (stop - start) // tick,
                    meter,
                    line.number,
                    line.opens_section,
                    line.opens_ending,
                    line.may_be_upbeat,
                )
            )
        return measures

    def _supply_barlines(self, changes: Meters, end: int) -> None:
        notes = len(self.tied) + sum(len(staff.notes) for staff in self.staves)
        stops = [*(time for time, _ in changes), end][1:]
        for (start, meter), stop in zip(changes, stops, strict=True):
            for time in range(start, stop, bar_length(meter) if meter else end):
                self.barline(time)
                limits.check(len(self.barlines) - 1, limits.MAX_BARS, "bars")
                if len(self.barlines) > _MOST_BARS_TO_A_NOTE * (notes + 1):
                    raise ReadError(
                        "there are no barlines, and the notes are far too long for the meter"
                    )
        if any(0 < time < end for time in self.barlines):
            self.warnings.append("There are no barlines, so the first note is taken as a downbeat.")

    def _tick(self, changes: Meters, edges: list[int]) -> int:
        """The longest unit of which every time and length is a multiple."""
        times = {*edges, *(bar_length(meter) for _, meter in changes if meter)}
        for staff in giving_way(self.staves):
            times.update(map(itemgetter(0), staff.notes), map(itemgetter(1), staff.notes))
            times.update(map(itemgetter(1), staff.ties))
        return gcd(QUARTER, *times)


def is_tempo(quarters_a_minute: float) -> bool:
    return _SLOWEST <= quarters_a_minute <= _FASTEST


def _changes(values: dict[int, T]) -> list[tuple[int, T]]:
    changes: list[tuple[int, T]] = []
    for time in sorted(values):
        if not changes or changes[-1][1] != values[time]:
            changes.append((time, values[time]))
    return changes


def _part(
    staff: Staff,
    tick: int,
    start: int,
    metadata: dict[str, str],
    other_meter: list[tuple[int, int]],
) -> Part:
    staff.notes.sort(key=itemgetter(0, 2))
    notes = [
        (onset // tick + start, length // tick, pitch, step, DEFAULT_VELOCITY, marks, source, 0.0)
        for onset, length, pitch, step, marks, source in giving_way(staff.notes)
    ]
    ties = [(a // tick + start, b // tick + start, source) for a, b, source in staff.ties]
    lyrics = [Syllable(sung.onset // tick + start, *sung[1:]) for sung in _in_order(staff.lyrics)]
    return Part(
        staff.name,
        np.array(notes, NOTE),
        np.array(ties, TIE) if ties else NO_TIES,
        with_accents(lyrics, metadata) if lyrics else (),
        staff.is_drums,
        tuple((a // tick + start, b // tick + start) for a, b in other_meter),
    )


def _other_meter_warning(part: Part, bars: Bars) -> str:
    spans = [bar_span(bars, start, stop) for start, stop in part.other_meter]
    fault = f"{part.name} is in a meter of its own, and is left out of the totals there"
    return _listed(fault, "bar", spans, several="–" in spans[0])


def _in_order(lyrics: Iterable[Syllable]) -> list[Syllable]:
    """One syllable to an onset: the first that was read."""
    first: dict[int, Syllable] = {}
    for syllable in lyrics:
        first.setdefault(syllable.onset, syllable)
    return [first[onset] for onset in sorted(first)]


def _bar_warnings(bars: Bars) -> list[str]:
    if not any(bars.meters):
        return ["This music has no meter."]
    kinds = bars.kind.tolist()
    warnings = []
    for kind, fault in (
        (BarKind.SHORT, "Shorter than the time signature"),
        (BarKind.OVERFULL, "Longer than the time signature"),
        (BarKind.UNMETERED, "Without a meter"),
    ):
        if kind in kinds:
            warnings.append(_listed(fault, "bar", bars.number[bars.kind == kind].tolist()))
    return warnings


def _listed(fault: str, place: str, numbers: Sequence[int | str], *, several: bool = False) -> str:
    numbers = list(dict.fromkeys(numbers))
    named = ", ".join(map(str, numbers[:_MOST_NAMED]))
    more = f" and {len(numbers) - _MOST_NAMED} more" if len(numbers) > _MOST_NAMED else ""
    return f"{fault}: {plural(place, len(numbers) + several)} {named}{more}."
