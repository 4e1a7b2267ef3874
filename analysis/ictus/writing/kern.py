"""A transcription as Humdrum kern, in UTF-8."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cache
from html import escape
from math import isfinite, nan
from typing import NamedTuple

from ictus.bars import BarKind
from ictus.courtesy import giving_way
from ictus.score import Score
from ictus.writing.spelling import LETTERS, SHARP_ORDER
from ictus.writing.transcription import (
    Event,
    Heading,
    Lyric,
    Voice,
    WrittenStaff,
    printable,
    transcribe,
)
from ictus.writing.voices import Clef, Head

_CLEFS = {
    Clef.TREBLE: "*clefG2",
    Clef.ALTO: "*clefC3",
    Clef.BASS: "*clefF4",
    Clef.PERCUSSION: "*clefX",
    None: "*",
}
_RECORDS = {"composer": "COM", "title": "OTL", "date": "ODT"}
_STEMS = {"up": "/", "down": "\\", "": ""}
_TIES = {(False, True): ("[", ""), (True, True): ("", "_"), (True, False): ("", "]")}
_BEAMS = {"begin": "L", "end": "J", "forward hook": "K", "backward hook": "k", "continue": ""}


class AddedSpine(NamedTuple):
    """A spine of numbers to the right of the music."""

    name: str  # such as "syncopation-part1"
    values: Mapping[int, float]  # by onset

    @property
    def heading(self) -> str:
        return "**" + re.sub(r"[^A-Za-z0-9_]+", "-", self.name).strip("-")

    def token(self, onset: int | None) -> str:
        value = nan if onset is None else self.values.get(onset, nan)
        return f"{value:z.4f}" if isfinite(value) else "."


def kern_bytes(score: Score, added: Sequence[AddedSpine] = ()) -> bytes:
    _, headings, staves = transcribe(score)
    writer = _Writer(score, staves[::-1], added)
    lines = [
        f"!!!{code}: {escape(text, quote=False)}"
        for name, code in _RECORDS.items()
        if (text := printable(score.title if name == "title" else score.metadata.get(name, "")))
    ]
    lines += ["!!!software: Ictus", *writer.opening()]
    for bar, heading in giving_way(enumerate(headings)):
        lines += writer.bar(bar, heading, after_section=bar > 0 and headings[bar - 1].ends_section)
    lines += writer.closing()
    return "\n".join([*lines, ""]).encode()


class _Writer:
    """Columns run from the lowest staff: its voices, then its lyrics. Added spines come last."""

    def __init__(
        self, score: Score, staves: list[WrittenStaff], added: Sequence[AddedSpine]
    ) -> None:
        self._parts, self._staves = score.parts, staves
        self._added = added
        self._widths = [1] * len(staves)

    def _row(self, token: Callable[[WrittenStaff], str], others: str = "*") -> str:
        voices = [
            [token(staff)] * width for staff, width in zip(self._staves, self._widths, strict=True)
        ]
        return self._join(voices, [others] * len(voices), [others] * len(self._added))

    def _join(self, voices: list[list[str]], lyrics: list[str], added: list[str]) -> str:
        fields = []
        for staff, tokens, lyric in zip(self._staves, voices, lyrics, strict=True):
            fields += [*tokens, lyric] if self._parts[staff.part].lyrics else tokens
        return "\t".join(fields + added)

    def opening(self) -> Iterator[str]:
        count = len(self._staves)
        added = [spine.heading for spine in self._added]
        yield self._join([["**kern"]] * count, ["**text"] * count, added)
        yield self._row(lambda staff: f"*staff{staff.part + 1}")
        yield self._row(lambda staff: f'*I"{printable(self._parts[staff.part].name)}')

    def closing(self) -> Iterator[str]:
        yield from self._resize([1] * len(self._staves))
        yield self._row(lambda _: "==", "==")
        yield self._row(lambda _: "*-", "*-")

    def bar(self, bar: int, heading: Heading, *, after_section: bool) -> Iterator[str]:
        pickup = heading.kind is BarKind.PICKUP
        if bar:
            barline = f"={'' if pickup else heading.number}{'||' * after_section}"
            yield self._row(lambda _: barline, barline)
        if any(staff.new_clef(bar) for staff in self._staves):
            yield self._row(lambda staff: _CLEFS[staff.new_clef(bar)])
        if heading.new_key:
            key = _key_signature(heading.sharps)
            yield self._row(lambda staff: "*" if staff.is_drums else key)
        if heading.new_meter:
            yield self._row(lambda _: f"*M{heading.meter or 'X'}")
        if heading.tempo:
            yield self._row(lambda _: f"*MM{round(heading.tempo or 0, 2):g}")
        if not bar and not pickup:
            yield self._row(lambda _: f"={heading.number}-", f"={heading.number}-")
        yield from self._resize([len(staff.bars[bar]) for staff in self._staves])
        yield from self._notes(bar)

    def _resize(self, wanted: list[int]) -> Iterator[str]:
        """One split or join to a line, since joins side by side would merge two staves."""
        for index, width in enumerate(wanted):
            while self._widths[index] != width:
                voices = [["*"] * count for count in self._widths]
                if self._widths[index] < width:
                    voices[index][-1] = "*^"
                    self._widths[index] += 1
                else:
                    voices[index][-2:] = ["*v", "*v"]
                    self._widths[index] -= 1
                yield self._join(voices, ["*"] * len(voices), ["*"] * len(self._added))

    def _notes(self, bar: int) -> Iterator[str]:
        moments: dict[Fraction, list[tuple[int, int, Voice, Event]]] = {}
        for index, staff in enumerate(self._staves):
            for column, voice in enumerate(staff.bars[bar]):
                for event in voice.events:
                    moments.setdefault(event.value.start, []).append((index, column, voice, event))
        for _, events in sorted(moments.items()):
            voices = [["."] * width for width in self._widths]
            lyrics, attack = ["."] * len(voices), None
            for index, column, voice, event in events:
                voices[index][column] = _token(event, voice)
                if event.lyric:
                    lyrics[index] = _syllable(event.lyric)
                if event.heads and not event.tied_from:
                    attack = event.heads[0].attack
            yield self._join(voices, lyrics, [spine.token(attack) for spine in self._added])


def _key_signature(sharps: int) -> str:
    letters = SHARP_ORDER[:sharps] if sharps >= 0 else SHARP_ORDER[::-1][:-sharps]
    return f"*k[{''.join(letter.lower() + ('#' if sharps > 0 else '-') for letter in letters)}]"


@cache
def _reciprocal(face: Fraction, ratio: tuple[int, ...]) -> str:
    whole = 4 / face * Fraction(*ratio)
    return "0" if whole == Fraction(1, 2) else str(whole).replace("/", "%")


def _pitch(head: Head) -> str:
    octave, letter = head.step // 7, LETTERS[head.step % 7]
    name = letter.lower() * (octave - 3) if octave >= 4 else letter * (4 - octave)
    return name + "#" * head.alter + "-" * -head.alter


def _token(event: Event, voice: Voice) -> str:
    value = event.value
    ratio = (value.tuplet.actual, value.tuplet.normal) if value.tuplet else (1,)
    rhythm = _reciprocal(value.face, ratio) + "." * value.dotted
    if not event.heads:
        return f"{rhythm}ryy" if voice.number and not value.tuplet else f"{rhythm}r"
    before, after = _TIES.get((event.tied_from, event.tied_on), ("", ""))
    stem = _STEMS[voice.stem]
    chord = " ".join(f"{before}{rhythm}{_pitch(head)}{after}{stem}" for head in event.heads)
    return chord + "".join(_BEAMS[word] for word in value.beams)


def _syllable(lyric: Lyric) -> str:
    text = escape(lyric.text, quote=False)
    if text[0] in "*!=.-":
        # Humdrum would see an interpretation, a comment, a barline, an empty field or a hyphen.
        text = f"&#{ord(text[0])};{text[1:]}"
    return "-" * (not lyric.starts_word) + text + "-" * (not lyric.ends_word)
