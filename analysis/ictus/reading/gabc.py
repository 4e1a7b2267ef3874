"""Gregorian chant in gabc: pitches, syllables with their stress, and phrases.

Chant has no meter or note values. Each note is given an eighth, or a quarter if it is dotted.
Every barline ends an unmetered bar, and a half, full or double bar also ends a phrase. The
C clef marks C5 and the F clef F4.
"""

import re
import unicodedata
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ictus.barring import Measure, lay_bars
from ictus.courtesy import give_way
from ictus.errors import ReadError
from ictus.reading import limits
from ictus.reading.latin import word_stress
from ictus.reading.values import key_number
from ictus.score import Key, Mark, Part, Score, Syllable, plain_notes
from ictus.text import decode, split_lines

_TICKS_PER_QUARTER = 2
_TEMPO = 70.0
_PLACES = "abcdefghijklmnp"  # up the staff; d is the bottom line
_CLEF_STEPS = {"c": 35, "f": 31}
_B = 6
_ALTERATIONS = {"x": -1, "y": 0, "#": 1}

_HEADER = re.compile(r"^[ \t\xa0]*([\w-]+)[ \t\xa0]*:[ \t\xa0]*(.*?)[; \t\xa0]*$", re.MULTILINE)
_SYLLABLE = re.compile(
    r"(?P<text>(?:<v>[^<]*+</v>|<alt>[^<]*+</alt>|\)</i>|\$.|[^()])*+)"
    r"\((?P<notes>(?:\[[^\][()]*+\]|[^()])*+)\)"
)
_SIGN = re.compile(
    r"""(?P<clef>[cf])(?P<flat>b?)(?P<line>[1-5])(?:@[cf]b?[1-5])?
    | [a-np]\+  # a custos, which is not sung
    | (?P<place>[a-npA-NP]) (?: (?P<accidental>[xy\#XY]) | (?P<shape>[^a-npA-NP`,;:.]*+) )
    | (?P<dots>\.+) | (?P<bar>::|[`,;:])""",
    re.VERBOSE,
)
_NOT_NOTES = re.compile(r"(?<!@)\[[^\][]*+\]|<[^<>]{3,}>|\|[^|]*+\|?")
_LIGATURE = re.compile(r"<sp>('?)(ae|oe|æ|œ)</sp>")
# Signs, translations, and the words of further verses that are set under the first.
_NOT_SUNG = re.compile(r"<(v|alt|sp)>[^<]*+</\1>|\[[^\][]*+\]|\|.*", re.DOTALL)
_RUBRIC = re.compile(r"<i>[^<.:]*+[.:][^<]*+</i>")
_MARKUP = re.compile(r"<[^<>]*+>|[{}$]")
_PSALM_TONE = re.compile(r"<i>Ps\.|<eu>")


@dataclass(slots=True)
class _Note:
    step: int
    alter: int
    ticks: int = 1
    marks: int = 0


class _Chant:
    def __init__(self) -> None:
        self.notes: list[_Note] = []
        self.bar_ends: list[int] = []  # in notes
        self.words: list[list[tuple[int, str]]] = []  # each syllable's first note, and its text
        self.final: int | None = None  # the last note before a psalm tone
        self.starts_flat = False
        self._bottom_step: int | None = None
        self._flat_clef = False
        self._altered: dict[int, int] = {}
        self._new_word = True
        self._in_euouae = False

    def add(self, written: str, signs: str) -> None:
        if _PSALM_TONE.search(written) and self.notes and self.final is None:
            self.final = len(self.notes) - 1
        self._in_euouae |= "<eu>" in written
        spaced, text = _sung_text(written)
        self._new_word |= spaced
        if text and self._new_word:
            self._altered.clear()
        first = len(self.notes)
        for sign in _SIGN.finditer(_NOT_NOTES.sub("", signs)):
            self._read(sign)
        if text and len(self.notes) > first:
            # The vowels of "saeculorum amen" make no word, so each stands alone.
            if self._new_word or self._in_euouae:
                self.words.append([])
            self.words[-1].append((first, text))
            self._new_word = False
        self._in_euouae &= "</eu>" not in written

    def end_bar(self, *, phrase: bool) -> None:
        self._altered.clear()
        if self.notes:
            self.notes[-1].marks |= Mark.PHRASE_END if phrase else 0
            if self.bar_ends[-1:] != [len(self.notes)]:
                self.bar_ends.append(len(self.notes))

    def _read(self, sign: re.Match[str]) -> None:
        if sign["clef"]:
            self._bottom_step = _CLEF_STEPS[sign["clef"]] - 1 - 2 * int(sign["line"])
            self._flat_clef = bool(sign["flat"])
            self.starts_flat = self.starts_flat if self.notes else self._flat_clef
        elif sign["bar"]:
            self.end_bar(phrase=sign["bar"] not in "`,")
        elif sign["dots"]:
            for note in self.notes[-len(sign["dots"]) :]:
                note.ticks = 2
        elif sign["place"]:
            if self._bottom_step is None:
                raise ReadError("a note comes before any clef, such as (c4)")
            step = self._bottom_step + _PLACES.index(sign["place"].lower())
            if sign["accidental"]:
                self._altered[step] = _ALTERATIONS[sign["accidental"].lower()]
                return
            alter = self._altered.get(step, -(self._flat_clef and step % 7 == _B))
            # gvv and gsss are two and three notes.
            for _ in range(max(1, sign["shape"].count("v"), sign["shape"].count("s"))):
                opens = not self.notes or self.notes[-1].marks & Mark.PHRASE_END
                self.notes.append(_Note(step, alter, marks=Mark.PHRASE_START if opens else 0))
            limits.check(len(self.notes), limits.MAX_NOTES, "notes")


def parse(data: bytes) -> list[Score]:
    lines = [line.rstrip() for line in split_lines(decode(data))]
    divide = next((at for at, line in enumerate(lines) if line.strip() == "%%"), None)
    if divide is None:
        raise ReadError("no line with %% between the headers and the chant")
    metadata = {name.lower(): value for name, value in _HEADER.findall("\n".join(lines[:divide]))}
    body = "\n".join(re.split(r"(?<!\$)%", line)[0] for line in lines[divide + 1 :])
    chant, at = _Chant(), 0
    try:
        while syllable := _SYLLABLE.match(body, at):
            give_way()
            at = syllable.end()
            chant.add(syllable["text"], syllable["notes"])
        if stray := re.compile(r"[()]").search(body, at):
            at = stray.start()
            raise ReadError("a bracket has no partner")
    except ReadError as error:
        line = divide + 2 + body.count("\n", 0, at)
        raise ReadError(error.cause, f"line {line}") from None
    if not chant.notes:
        raise ReadError("the file holds no music")
    chant.end_bar(phrase=True)
    limits.check(len(chant.bar_ends), limits.MAX_BARS, "bars")
    return [_score(chant, metadata)]


def _sung_text(written: str) -> tuple[bool, str]:
    """Whether a space comes before the syllable, and the syllable."""
    text = _LIGATURE.sub(_ligature, written)
    text = _MARKUP.sub("", _RUBRIC.sub("", _NOT_SUNG.sub("", text)))
    sung = [word for word in re.split(r"[\s~]+", text) if any(map(str.isalpha, word))]
    first_letter = next((at for at, letter in enumerate(text) if letter.isalpha()), len(text))
    spaced = any(map(str.isspace, text[:first_letter]))
    return spaced, unicodedata.normalize("NFC", " ".join(sung))


def _ligature(match: re.Match[str]) -> str:
    letter = {"ae": "æ", "oe": "œ"}.get(match[2], match[2])
    return letter + ("\N{COMBINING ACUTE ACCENT}" if match[1] else "")


def _score(chant: _Chant, metadata: dict[str, str]) -> Score:
    times = np.cumsum([0, *(note.ticks for note in chant.notes)])
    pitches = np.array([key_number(note.step, note.alter) for note in chant.notes])
    notes = plain_notes(times[:-1], np.diff(times), pitches)
    notes["step"] = [note.step for note in chant.notes]
    notes["marks"] = [note.marks for note in chant.notes]
    latin = metadata.get("language", "latin").lower() in ("latin", "la", "lat", "liturgical-latin")
    lyrics = []
    for word in chant.words:
        stresses = word_stress([text for _, text in word], latin=latin)
        for (note, text), stressed in zip(word, stresses, strict=True):
            lyrics.append(Syllable(int(times[note]), text, note == word[0][0], stressed))
    ends = times[[0, *chant.bar_ends]].tolist()
    bars = lay_bars(
        [Measure(end - start, None) for start, end in pairwise(ends)], _TICKS_PER_QUARTER
    )
    final = int(pitches[-1 if chant.final is None else chant.final]) % 12
    named = {"title": metadata.get("name"), "composer": metadata.get("author")}
    return Score(
        (Part("Chant", notes, lyrics=tuple(lyrics)),),
        bars,
        {name: value for name, value in (metadata | named).items() if value},
        ((0, _TEMPO),),
        (Key(0, -chant.starts_flat, final),),
    )
