"""All that the finder is shown of a piece: its notes, with every trace of the bars taken out.

Time counts from the first onset and stops at the last. Opening rests would give the pickup away,
and so would the last note's length, which is written to fill its bar.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ictus.arrays import Flags, Floats, Ints
from ictus.courtesy import give_way
from ictus.errors import IctusError
from ictus.lattice import UNITS
from ictus.meterfinding.candidates import STEP
from ictus.score import Score

MOST_ONSETS = 512  # heard at once
_USUAL_INTERVAL = 0.68  # quarters; about the geometric mean in folk song


@dataclass(frozen=True, eq=False)
class Notes:
    start: Ints  # lattice units from the first onset, in order
    end: Ints
    pitch: Ints
    velocity: Ints
    is_drum: Flags
    values_known: bool = True  # whether a quarter here is a quarter of the music

    @staticmethod
    def of(score: Score) -> "Notes":
        parts = [part for part in score.parts if len(part.notes)]
        if not parts:
            raise IctusError("there are no notes to find a meter in")
        notes = np.concatenate([part.notes for part in parts])
        is_drum = np.repeat([part.is_drums for part in parts], [len(part.notes) for part in parts])
        give_way()
        order = np.lexsort((notes["pitch"], notes["onset"]))
        notes = notes[order]
        ticks = notes["onset"] - notes["onset"][0]
        times = np.array([ticks, ticks + notes["duration"]]) * (UNITS / score.ticks_per_quarter)
        start, end = np.rint(times).astype(np.int64)
        pitch, velocity = notes["pitch"].astype(np.int64), notes["velocity"].astype(np.int64)
        return Notes(start, end, pitch, velocity, is_drum[order])

    @staticmethod
    def at_any_tempo(starts: Floats, ends: Floats, pitches: Ints) -> tuple["Notes", float]:
        """Notes timed at a steady but unknown tempo, and the time that was taken as a quarter."""
        if not 0 < len(starts) == len(ends) == len(pitches):
            raise IctusError("give a start, an end and a pitch for each of one or more notes")
        order = np.lexsort((pitches, starts))
        starts, ends = starts[order], ends[order]
        quarter = _likely_quarter(np.diff(np.unique(starts)))
        times = (np.array([starts, ends]) - starts[0]) * (UNITS / quarter)
        start, end = np.rint(times).astype(np.int64)
        level = np.zeros_like(start)
        return Notes(start, end, pitches[order], level, level > 0, values_known=False), quarter

    @cached_property
    def firsts(self) -> Ints:
        """The first note of each onset."""
        return np.flatnonzero(np.diff(self.start, prepend=-1))

    @cached_property
    def onsets(self) -> Ints:
        return self.start[self.firsts]

    @property
    def has_chords(self) -> bool:
        return len(self.start) > 1.1 * len(self.firsts)

    @cached_property
    def anchor(self) -> int:
        """Where the sixteenths start: 0, unless the piece opens on a 32nd or inside a triplet."""
        lengths = np.minimum(np.minimum(self.end, self.start[-1]) - self.start, UNITS) + 1
        weight = np.bincount(self.start % STEP, lengths, STEP)
        weight[0] *= 1.2
        return int(weight.argmax())

    def excerpt(self, first: int = 0, count: int = MOST_ONSETS) -> "Notes":
        """Some of the onsets, as if they were the whole piece."""
        edges = np.append(self.firsts, len(self.start))
        rows = slice(edges[first], edges[min(first + count, len(self.firsts))])
        start = self.start[rows]
        return replace(
            self,
            start=start - start[0],
            end=np.minimum(self.end[rows], start[-1]) - start[0],
            pitch=self.pitch[rows],
            velocity=self.velocity[rows],
            is_drum=self.is_drum[rows],
        )


def _likely_quarter(intervals: Floats) -> float:
    """Take the commonest family of halves and doubles to be plain, not dotted or triplets."""
    if not len(intervals):
        return 1.0
    octaves = np.log2(intervals)
    family = np.rint((octaves - octaves[0]) * UNITS).astype(np.int64) % UNITS
    plain = octaves[family == np.bincount(family).argmax()][0]
    return float(2 ** (plain + np.rint(octaves.mean() - np.log2(_USUAL_INTERVAL) - plain)))
