"""From a part's notes to staves and voices, each voice a line of chords that never overlap."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import Enum
from itertools import groupby
from typing import NamedTuple

import numpy as np

from ictus.arrays import Ints, Records
from ictus.bars import Bars
from ictus.courtesy import giving_way
from ictus.score import Part, Score, Timing
from ictus.writing.spelling import PLAYED_BY_FOOT

FINER = 32  # times here are this much finer than the score's ticks, so that any beat halves
MAX_VOICES = 4
_MIDDLE_C = 60
_LOW, _HIGH = 54, 67  # past two ledger lines below the treble staff, and above the bass
_PLAYED = np.dtype([(name, np.int64) for name in ("onset", "duration", "pitch", "step", "part")])


class Clef(Enum):
    TREBLE = "G", 2
    ALTO = "C", 3
    BASS = "F", 4
    PERCUSSION = "percussion", 3


class Tone(NamedTuple):
    pitch: int
    step: int
    attack: int  # the note's onset, in the score's own ticks
    part: int


class Head(NamedTuple):
    pitch: int
    step: int
    alter: int
    shape: str  # in MusicXML's words; empty for an ordinary notehead
    attack: int  # onset of the note that it starts or continues
    part: int


@dataclass(slots=True)
class Chord:
    start: int
    end: int
    tones: list[Tone]
    heads: tuple[Head, ...] = ()  # once it is spelt


class Staff(NamedTuple):
    clef: Clef
    voices: list[list[Chord]]


def players(score: Score, *, for_reading: bool) -> list[Part]:
    """The parts, with a ``part`` column in their notes. ``for_reading``, the drums are one kit."""
    parts = []
    for index, part in enumerate(score.parts):
        notes = np.zeros(len(part.notes), _PLAYED)
        for column in ("onset", "duration", "pitch", "step"):
            notes[column] = part.notes[column]
        notes["part"] = index
        parts.append(replace(part, notes=notes))
    drums = [part for part in parts if part.is_drums]
    if not for_reading or len(drums) < 2:
        return parts
    kit = Part("Drums", np.sort(np.concatenate([part.notes for part in drums])), is_drums=True)
    return [kit if part is drums[0] else part for part in parts if part not in drums[1:]]


def staves(score: Score, part: Part, *, for_reading: bool) -> list[Staff]:
    """One staff; or, ``for_reading``, two where a keyboard part needs them."""
    notes, pitches = part.notes, part.notes["pitch"]
    if part.is_drums:
        by_foot = np.isin(pitches, PLAYED_BY_FOOT)
        lines = [_drum_line(score, notes[chosen], for_reading) for chosen in (~by_foot, by_foot)]
        return [Staff(Clef.PERCUSSION, [line for line in lines if line] or [[]])]
    if for_reading and _needs_two_staves(score.bars, notes):
        high = pitches >= _MIDDLE_C
        return [
            Staff(Clef.TREBLE, _voices(score, notes[high], for_reading)),
            Staff(Clef.BASS, _voices(score, notes[~high], for_reading)),
        ]
    clef = Clef.BASS if len(notes) and np.median(pitches) < _MIDDLE_C - 1 else Clef.TREBLE
    if "viola" in part.name.lower().split():
        clef = Clef.ALTO
    return [Staff(clef, _voices(score, notes, for_reading))]


def _needs_two_staves(bars: Bars, notes: Records) -> bool:
    """Whether many bars would run to three ledger lines in either clef."""
    bar, pitch = bars.index(notes["onset"]), notes["pitch"]
    wide = np.intersect1d(bar[pitch < _LOW], bar[pitch > _HIGH])
    return len(wide) > 0.2 * len(np.unique(bar))


def clef_for(chords: Iterable[Chord], home: Clef, current: Clef) -> Clef:
    """The clef for one bar: another where the whole bar lies outside the staff's own."""
    pitches = [tone.pitch for chord in chords for tone in chord.tones]
    if not pitches or home is Clef.PERCUSSION:
        return current
    if home is Clef.TREBLE:
        away = max(pitches) <= _MIDDLE_C + 4 and (min(pitches) < _LOW or current is Clef.BASS)
        return Clef.BASS if away else home
    high = _HIGH + (2 if home is Clef.BASS else 10)
    away = min(pitches) >= _LOW + 2 and (max(pitches) > high or current is Clef.TREBLE)
    return Clef.TREBLE if away else home


def _starts(score: Score, notes: Records, for_reading: bool) -> Ints:
    starts: Ints = notes["onset"] * FINER
    if for_reading and score.timing is Timing.FREE:
        sixteenth = score.ticks_per_quarter * FINER // 4
        bar = score.bars.index(notes["onset"])
        barline, length = score.bars.start[bar] * FINER, score.bars.length[bar] * FINER
        slot = np.minimum(starts - barline + sixteenth // 2, length - 1) // sixteenth
        starts = barline + slot * sixteenth
    return starts


def _chords(notes: Records, starts: Ints, ends: Ints) -> list[Chord]:
    """Notes that start and end together, in order of time and then from the top down."""
    chords: dict[tuple[int, int], Chord] = {}
    order = np.lexsort((-notes["pitch"], starts))
    tones = map(Tone._make, notes[["pitch", "step", "onset", "part"]][order].tolist())
    timed = zip(starts[order].tolist(), ends[order].tolist(), tones, strict=True)
    for start, end, tone in giving_way(timed):
        _add(chords.setdefault((start, end), Chord(start, end, [])), [tone])
    return list(chords.values())


def _add(chord: Chord, tones: Iterable[Tone]) -> None:
    chord.tones += [tone for tone in tones if tone not in chord.tones]


def _beat_lines(bars: Bars) -> list[int]:
    lines = []
    for bar, (start, length, offset) in enumerate(
        bars.rows[["start", "length", "offset"]].tolist()
    ):
        meter, quarter = bars.meter(bar), bars.ticks_per_quarter * FINER
        beats = [int(beat.start * quarter) for beat in meter.beats] if meter else []
        beats += range(int(meter.quarters * quarter) if meter else 0, length * FINER, quarter)
        lines.append(start * FINER)
        lines += [
            (start - offset) * FINER + beat
            for beat in beats
            if offset * FINER < beat < (offset + length) * FINER
        ]
    return [*lines, bars.end * FINER]


def _drum_line(score: Score, notes: Records, for_reading: bool) -> list[Chord]:
    """A stroke has no length, so it is written to last until the next stroke or beat."""
    starts = _starts(score, notes, for_reading)
    stops = np.union1d(starts, _beat_lines(score.bars))
    return _chords(notes, starts, stops[np.searchsorted(stops, starts, side="right")])


def _voices(score: Score, notes: Records, for_reading: bool) -> list[list[Chord]]:
    starts = _starts(score, notes, for_reading)
    ends = starts + np.maximum(notes["duration"], 1) * FINER
    played = score.timing is not Timing.WRITTEN
    sequenced = score.source is not None and score.source.format == "midi"
    if played or sequenced:
        ends = _tidy_ends(score.bars, starts, ends)
    chords = _chords(notes, starts, np.minimum(ends, score.bars.end * FINER))
    # A player's legato and pedal overlap notes that nobody would write as two voices.
    return _share_out(chords, 1 if played else 2 if sequenced else MAX_VOICES)


def _tidy_ends(bars: Bars, starts: Ints, ends: Ints) -> Ints:
    """Move each release to an onset or a beat, so that articulation does not become rests."""
    beats = np.array(_beat_lines(bars))
    stops = np.union1d(starts, beats)
    earliest = np.searchsorted(stops, starts, side="right")
    after = np.searchsorted(stops, ends).clip(earliest, len(stops) - 1)
    # Players let go early far more often than late.
    held_over = 3 * (ends - stops[after - 1]) < stops[after] - stops[after - 1]
    tidy: Ints = stops[after - (held_over & (after > earliest))]
    return tidy


def _share_out(chords: list[Chord], limit: int) -> list[list[Chord]]:
    voices: list[list[Chord]] = [[]]
    for start, together in giving_way(groupby(chords, lambda chord: chord.start)):
        for chord in together:
            voice = next((voice for voice in voices if not voice or voice[-1].end <= start), None)
            if voice is None and len(voices) < limit:
                voices.append(voice := [])
            if voice is None:
                twins = [voice[-1] for voice in voices if voice[-1].start == start]
                if twins:
                    _add(twins[-1], chord.tones)
                    twins[-1].end = max(twins[-1].end, chord.end)
                    continue
                voice = min(voices, key=lambda voice: voice[-1].end)
                voice[-1].end = start
            voice.append(chord)
    return voices


def sounding(voice: list[Chord], start: int, end: int) -> list[Chord]:
    """The chords that are heard between two times."""
    first = bisect_right(voice, start, key=lambda chord: chord.end)
    return voice[first : bisect_left(voice, end, key=lambda chord: chord.start)]
