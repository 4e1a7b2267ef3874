"""The immutable score that every format is read into.

Time is in whole ticks, with 0 at the first downbeat, so a pickup is negative. Repeats are
read once, as written. Grace notes take no time and are left out.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import IntFlag, StrEnum
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ictus.arrays import Flags, Floats, Ints, Records, frozen, merged
from ictus.bars import Bars
from ictus.meter import Meter
from ictus.rhythm import Rhythm

DEFAULT_TEMPO = 100.0
DEFAULT_VELOCITY = 80
NO_STEP = -1
NO_SOURCE = -1


class Mark(IntFlag):
    PHRASE_START = 1
    PHRASE_END = 2
    FERMATA = 4


NOTE = np.dtype(
    [
        ("onset", np.int64),
        ("duration", np.int64),  # through every tied continuation
        ("pitch", np.int16),  # MIDI key number
        ("step", np.int16),  # spelling in staff steps, 7 * octave + letter (C4 = 28), or NO_STEP
        ("velocity", np.uint8),
        ("marks", np.uint8),
        ("source", np.int64),  # its token in the file, as the format's reader numbers them
        ("moved", np.float32),  # quarters from where it was played to where it stands
    ]
)

# A notehead that continues a tied note, and so is no onset.
TIE = np.dtype([("note_onset", np.int64), ("onset", np.int64), ("source", np.int64)])
NO_TIES = frozen(np.zeros(0, TIE))

# A MIDI note as the file times it, in the file's own ticks. Its row is its NOTE's ``source``.
PLAYED = np.dtype(
    [
        ("start", np.int64),
        ("end", np.int64),  # equal to start if the key is never released
        ("pitch", np.int16),
        ("velocity", np.uint8),
        ("channel", np.int32),  # index into Recording.channels
    ]
)


class Syllable(NamedTuple):
    onset: int
    text: str
    starts_word: bool = True
    stressed: bool | None = None  # None where the file does not say


class Key(NamedTuple):
    onset: int
    sharps: int  # negative for flats
    tonic: int | None = None  # pitch class, where the file names it
    mode: str = ""


class Timing(StrEnum):
    WRITTEN = "written"  # exact note values
    QUANTISED = "quantised"  # played to a click, and moved to its grid
    FREE = "free"  # played freely; the bars mean nothing, and there is no meter
    TRACKED = "tracked"  # played freely, and laid on tracked or annotated beats


class Channel(NamedTuple):
    """One MIDI channel of one track."""

    name: str
    is_drums: bool = False
    lyrics: tuple[Syllable, ...] = ()


@dataclass(frozen=True, slots=True, eq=False)
class Recording:
    """What a MIDI file holds before any grid is laid on it, in the file's own ticks."""

    notes: Records  # PLAYED, sorted by start
    channels: tuple[Channel, ...]
    ticks_per_quarter: int
    meters: tuple[tuple[int, Meter], ...]  # empty where the file states none
    tempos: tuple[tuple[int, float], ...]  # tick, quarters a minute; the first is at 0
    keys: tuple[Key, ...] = ()
    metadata: Mapping[str, str] = field(default_factory=dict)
    warnings: tuple[str, ...] = ()
    from_ictus: bool = False  # exported by Ictus, so its bars and parts are as they were meant
    marks_pickup: bool = False  # such a file says whether its first bar is a pickup

    def __post_init__(self) -> None:
        frozen(self.notes)

    def seconds(self, ticks: Ints | Floats) -> Floats:
        """Clock time from the start of the file."""
        marks, tempos = np.array(self.tempos).T
        per_tick = 60 / (tempos * self.ticks_per_quarter)
        elapsed = np.concatenate([[0.0], np.cumsum(np.diff(marks) * per_tick[:-1])])
        span = np.maximum(np.searchsorted(marks, ticks, side="right") - 1, 0)
        return np.asarray(elapsed[span] + (ticks - marks[span]) * per_tick[span], np.float64)


@dataclass(frozen=True, slots=True)
class Beats:
    """The pulse of a free-time performance, in seconds from the start of its file."""

    times: tuple[float, ...]  # rising
    downbeats: tuple[int, ...] = ()  # indices into times
    unsure: tuple[tuple[float, float], ...] = ()


@dataclass(frozen=True, slots=True)
class Source:
    path: Path
    format: str  # kern, midi, musicxml, abc or gabc
    piece: int  # from 1, within the file
    checksum: str  # SHA-256 of the file


@dataclass(frozen=True, slots=True, eq=False)
class Part:
    """One staff, or one MIDI channel of one track."""

    name: str
    notes: Records  # NOTE, sorted by onset and then pitch
    ties: Records = field(default_factory=lambda: NO_TIES)
    lyrics: tuple[Syllable, ...] = ()
    is_drums: bool = False  # pitch is then a General MIDI drum key
    other_meter: tuple[tuple[int, int], ...] = ()  # tick ranges written in a meter of its own

    def __post_init__(self) -> None:
        frozen(self.notes)
        frozen(self.ties)

    @property
    def onsets(self) -> Ints:
        """Chords and voices collapse to one onset."""
        times: Ints = self.notes["onset"]
        return times[np.diff(times, prepend=times[:1] - 1) > 0]


@dataclass(frozen=True, slots=True, eq=False)
class Score:
    parts: tuple[Part, ...]  # from the top staff down
    bars: Bars
    # "title", "composer" and "date" in every format, and kern reference records by their codes
    metadata: Mapping[str, str] = field(default_factory=dict)
    tempos: tuple[tuple[int, float], ...] = ()  # tick, quarters a minute
    keys: tuple[Key, ...] = ()
    timing: Timing = Timing.WRITTEN
    unsure: tuple[tuple[int, int], ...] = ()  # tick ranges where the tracked beats are in doubt
    warnings: tuple[str, ...] = ()
    source: Source | None = None
    recording: Recording | None = None  # MIDI only: the notes as played
    feel: str = ""  # how played notes divide the beat: straight, triplets, swung eighths...
    beats: Beats | None = None  # where the timing is TRACKED
    as_read: "Score | None" = None  # what it was before a user's corrections, if it has any

    @property
    def has_kit(self) -> bool:
        """MIDI drums, which can be split by instrument."""
        return bool(self.recording) and any(part.is_drums for part in self.parts)

    @staticmethod
    def from_rhythm(rhythm: Rhythm, title: str = "", *, tempo: float = DEFAULT_TEMPO) -> "Score":
        """A one-part score on the treble staff's middle line, each note held until the next."""
        notes = plain_notes(rhythm.onsets, np.diff(rhythm.onsets, append=rhythm.bars.end), 71)
        start = int(rhythm.bars.start[0])
        return Score((Part("Rhythm", notes),), rhythm.bars, {"title": title}, ((start, tempo),))

    @property
    def ticks_per_quarter(self) -> int:
        return self.bars.ticks_per_quarter

    @property
    def title(self) -> str:
        return self.metadata.get("title") or (self.source.path.stem if self.source else "Untitled")

    @property
    def has_meter(self) -> bool:
        return any(self.bars.meters)

    def rhythm(self, parts: int | Iterable[int] | None = None) -> Rhythm:
        """The onsets of one part (from 0), or the composite rhythm of several or of all."""
        if isinstance(parts, int):
            return Rhythm(self.parts[parts].onsets, self.bars)
        chosen = self.parts if parts is None else [self.parts[index] for index in parts]
        times = [part.notes["onset"] for part in chosen]
        return Rhythm(merged(times), self.bars)

    def doubted_bars(self, parts: Iterable[int]) -> Flags:
        """Those touched by unsure beats, or where one of these parts has a meter of its own."""
        bars, doubted = self.bars, np.zeros(len(self.bars), np.bool_)
        for start, end in chain(self.unsure, *(self.parts[part].other_meter for part in parts)):
            doubted |= (bars.start < end) & (bars.start + bars.length > start)
        return doubted

    def sure_rhythm(self, part: int) -> Rhythm:
        """What a model may learn from: a part, with no meter in its doubted bars."""
        return Rhythm(self.parts[part].onsets, self.bars.unmetered_at(self.doubted_bars([part])))

    def seconds(self, ticks: Ints | Floats) -> Floats:
        """Clock time from the start of the first bar."""
        tick_marks, second_marks = self._clock()
        return np.asarray(np.interp(ticks, tick_marks, second_marks), np.float64)

    def ticks(self, seconds: Floats) -> Floats:
        tick_marks, second_marks = self._clock()
        return np.asarray(np.interp(seconds, second_marks, tick_marks), np.float64)

    def _clock(self) -> tuple[Floats, Floats]:
        tempos = self.tempos or ((0, DEFAULT_TEMPO),)
        start = int(self.bars.start[0])
        # Far past the last bar, so that a note may ring on at the last tempo.
        horizon = max(self.bars.end, tempos[-1][0]) + 1000 * self.ticks_per_quarter
        marks = np.array([start, *(max(tick, start) for tick, _ in tempos[1:]), horizon], float)
        per_tick = np.array([60 / (tempo * self.ticks_per_quarter) for _, tempo in tempos])
        return marks, np.concatenate([[0.0], np.cumsum(np.diff(marks) * per_tick)])


def plain_notes(onsets: Ints, durations: Ints, pitches: Ints | int) -> Records:
    """Notes that come from no file."""
    notes = np.zeros(len(onsets), NOTE)
    notes["onset"], notes["duration"], notes["pitch"] = onsets, durations, pitches
    notes["step"], notes["velocity"], notes["source"] = NO_STEP, DEFAULT_VELOCITY, NO_SOURCE
    return notes
