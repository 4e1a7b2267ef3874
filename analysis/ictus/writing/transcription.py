"""A score as readable notation: all that the kern and MusicXML writers need to spell it out."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import pairwise
from math import ceil
from statistics import fmean
from typing import NamedTuple

from ictus.bars import BarKind
from ictus.courtesy import giving_way
from ictus.meter import Meter
from ictus.score import Part, Score
from ictus.writing.spelling import drum_place, key_signatures, spell
from ictus.writing.values import REST, Value, bar_values
from ictus.writing.voices import (
    FINER,
    Chord,
    Clef,
    Head,
    Staff,
    Tone,
    clef_for,
    players,
    sounding,
    staves,
)


class Lyric(NamedTuple):
    text: str
    starts_word: bool
    ends_word: bool


class Event(NamedTuple):
    value: Value
    heads: tuple[Head, ...] = ()  # from the bottom up; none in a rest
    tied_from: bool = False
    tied_on: bool = False
    lyric: Lyric | None = None


class Voice(NamedTuple):
    number: int  # from 0 in its staff; only the first shows its rests
    stem: str  # up, down, or empty where it has the staff to itself
    events: list[Event]


class Heading(NamedTuple):
    """What every staff shares in one bar."""

    number: int
    kind: BarKind
    downbeat: int  # in ticks; before the bar's start in a pickup
    first: Fraction  # quarters from the downbeat to where the bar starts
    length: Fraction
    meter: Meter | None
    new_meter: bool
    sharps: int
    new_key: bool
    tempo: float | None  # where it is new
    ends_section: bool


@dataclass(frozen=True, slots=True)
class WrittenStaff:
    part: int  # among the transcription's parts
    clefs: list[Clef]  # of each bar
    bars: list[list[Voice]]

    @property
    def is_drums(self) -> bool:
        return self.clefs[0] is Clef.PERCUSSION

    def new_clef(self, bar: int) -> Clef | None:
        return self.clefs[bar] if bar == 0 or self.clefs[bar] is not self.clefs[bar - 1] else None


class Transcription(NamedTuple):
    parts: list[Part]
    headings: list[Heading]
    staves: list[WrittenStaff]


def transcribe(score: Score, *, for_reading: bool = False) -> Transcription:
    """One staff to a part, with every onset exact.

    ``for_reading`` gives a keyboard part two staves and a drum kit one, and rounds a free
    performance to sixteenths.
    """
    if for_reading and not score.has_meter:
        score = replace(score, tempos=())
    parts, headings = players(score, for_reading=for_reading), list(_headings(score))
    written = []
    for index, part in enumerate(parts):
        lyrics = _lyrics(part)
        for staff in staves(score, part, for_reading=for_reading):
            bars = [_voices(score, staff, heading, lyrics) for heading in giving_way(headings)]
            written.append(WrittenStaff(index, list(_clefs(score, staff)), bars))
    return Transcription(parts, headings, written)


def printable(text: str) -> str:
    """Text on one line, without the control characters that would break a file."""
    return " ".join("".join(" " if _is_control(letter) else letter for letter in text).split())


def _is_control(letter: str) -> bool:
    return letter < " " or "\ud800" <= letter <= "\udfff" or letter in "\x7f\ufffe\uffff"


def _headings(score: Score) -> Iterator[Heading]:
    bars, keys = score.bars, key_signatures(score)
    rows = bars.rows[["start", "length", "offset", "number", "kind"]].tolist()
    # A player's tempo changes at every beat; a mark in every bar would be clutter.
    tempos = score.tempos if len(score.tempos) <= max(4, len(rows) // 4) else score.tempos[:1]
    sharps, tempo = None, None
    for bar, (start, length, offset, number, kind) in enumerate(rows):
        key = keys[max(0, bisect_right(keys, start, key=lambda key: key.onset) - 1)]
        mark = max(0, bisect_right(tempos, start, key=lambda mark: mark[0]) - 1)
        pace = tempos[mark][1] if tempos else None
        before_pickup = bar + 1 < len(rows) and rows[bar + 1][-1] == BarKind.PICKUP
        yield Heading(
            number=number,
            kind=BarKind(kind),
            downbeat=start - offset,
            first=bars.quarters(offset),
            length=bars.quarters(length),
            meter=bars.meter(bar),
            new_meter=bar == 0 or bars.meter(bar) != bars.meter(bar - 1),
            sharps=max(-7, min(key.sharps, 7)),
            new_key=key.sharps != sharps,
            tempo=pace if pace != tempo else None,
            ends_section=kind == BarKind.CLOSING or before_pickup,
        )
        sharps, tempo = key.sharps, pace


def _clefs(score: Score, staff: Staff) -> Iterator[Clef]:
    clef = staff.clef
    for start, end in pairwise([*(score.bars.start * FINER).tolist(), score.bars.end * FINER]):
        chords = (chord for voice in staff.voices for chord in sounding(voice, start, end))
        yield (clef := clef_for(chords, staff.clef, clef))


def _lyrics(part: Part) -> dict[int, Lyric]:
    ends = [*(syllable.starts_word for syllable in part.lyrics[1:]), True]
    return {
        syllable.onset: Lyric(text, syllable.starts_word, ends_word)
        for syllable, ends_word in zip(part.lyrics, ends, strict=False)
        if (text := printable(syllable.text))
    }


def _voices(score: Score, staff: Staff, heading: Heading, lyrics: dict[int, Lyric]) -> list[Voice]:
    """One bar of a staff. Each syllable is taken out of ``lyrics`` by the first note to sing it."""
    per_quarter, downbeat = score.ticks_per_quarter * FINER, heading.downbeat * FINER
    start = downbeat + int(heading.first * per_quarter)
    end = start + int(heading.length * per_quarter)
    heard = {
        number: chords
        for number, line in enumerate(staff.voices)
        if (chords := sounding(line, start, end)) or number == 0
    }
    stems = _stems(heard, staff.clef)
    voices = []
    for number, chords in heard.items():
        sounds = tuple(
            (max(chord.start, start) - downbeat, min(chord.end, end) - downbeat) for chord in chords
        )
        values = bar_values(heading.meter, per_quarter, start - downbeat, end - downbeat, sounds)
        if staff.clef is Clef.PERCUSSION:
            # Drums are not tied: what one value cannot hold is a rest.
            struck = {value.sound: value.length for value in reversed(values)}
            sounds = tuple(
                (onset, onset + ceil(struck[index] * per_quarter))
                for index, (onset, _) in enumerate(sounds)
            )
            values = bar_values(
                heading.meter, per_quarter, start - downbeat, end - downbeat, sounds
            )
        sound_of = [REST, *(value.sound for value in values), REST]
        events = []
        for index, value in enumerate(values):
            if value.sound == REST:
                events.append(Event(value))
                continue
            chord = chords[value.sound]
            # Spelt once, so that a note tied into a new key stays on its line.
            heads = chord.heads = chord.heads or tuple(
                _head(tone, staff.clef, heading.sharps) for tone in sorted(chord.tones)
            )
            tied_from = chord.start < start or sound_of[index] == value.sound
            tied_on = chord.end > end or sound_of[index + 2] == value.sound
            lyric = None if tied_from else lyrics.pop(heads[-1].attack, None)
            events.append(Event(value, heads, tied_from, tied_on, lyric))
        voices.append(Voice(number, stems.get(number, ""), events))
    return voices


def _stems(heard: dict[int, list[Chord]], clef: Clef) -> dict[int, str]:
    if clef is Clef.PERCUSSION:
        return {0: "up", 1: "down"}
    heights = {
        number: fmean(tone.pitch for chord in chords for tone in chord.tones)
        for number, chords in heard.items()
        if chords
    }
    if len(heard) == 1:
        return {}
    ranked = sorted(heights, key=lambda number: -heights[number])
    return {
        number: "up" if 2 * rank < len(ranked) else "down" for rank, number in enumerate(ranked)
    }


def _head(tone: Tone, clef: Clef, sharps: int) -> Head:
    if clef is Clef.PERCUSSION:
        step, shape = drum_place(tone.pitch)
        return Head(tone.pitch, step, 0, shape, tone.attack, tone.part)
    return Head(tone.pitch, *spell(tone.pitch, tone.step, sharps), "", tone.attack, tone.part)
