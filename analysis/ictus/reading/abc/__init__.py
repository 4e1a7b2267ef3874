"""ABC notation, standard 2.1."""

import re
from dataclasses import replace

from ictus.courtesy import giving_way
from ictus.errors import ReadError
from ictus.meter import Meter
from ictus.reading import limits
from ictus.reading.abc import fields, music
from ictus.reading.abc.free_text import Tune
from ictus.reading.abc.layout import lay_voices
from ictus.reading.abc.lines import Line
from ictus.reading.abc.tunes import check_amount, split_tunes
from ictus.reading.abc.voice import Settings, Voice
from ictus.reading.draft import Draft, is_tempo
from ictus.reading.values import QUARTER
from ictus.score import Score
from ictus.text import decode

_METER = re.compile(r"\(?([0-9]{1,3}(?:\+[0-9]{1,3})*)\)?/([0-9]{1,3})")
_METER_SIGNS = {"C": "4/4", "C|": "2/2"}
_RECORDS = {
    "T": "title",
    "C": "composer",
    "O": "origin",
    "R": "rhythm",
    "B": "book",
    "S": "source",
    "N": "notes",
    "Z": "transcription",
    "X": "number",
}
_DATED = re.compile(r"\(([0-9]{4})\)|, ([0-9]{4})$")
_MISTYPED = re.compile(r"(?:[lm]|[LMlm] +): *(?:[0-9]+/[0-9]+|[Cc]\|?)")
_MISTYPED_WARNING = "M: or L: was not read, as it needs a capital and no space before the colon"
_CHARSET = re.compile(rb"abc-charset +(iso-8859-[0-9]{1,2})")


def parse(data: bytes) -> list[Score | ReadError]:
    declared = _CHARSET.search(data)
    text = decode(data, declared[1].decode() if declared else "")
    check_amount(text)
    pieces: list[Score | ReadError] = []
    for tune in split_tunes(text):
        try:
            pieces.append(_TuneReader().read(tune))
        except ReadError as error:
            first = next((line for line in tune.lines if line.field == "X"), tune.lines[0])
            pieces.append(ReadError(error.cause, error.place or f"line {first.number}"))
    return pieces


class _TuneReader:
    def __init__(self) -> None:
        self.draft = Draft()
        self.header = Voice(Settings())  # what every voice starts from
        self.voice = self.header
        self.voices: dict[str, Voice] = {}
        self.declared: dict[str, str] = {}
        self.grouping, self.reach = "", "pitch"
        self.in_body = self.keyed = False

    def read(self, tune: Tune) -> Score:
        for doubt, number in tune.doubts:
            self.draft.warn(doubt, number)
        before = ""
        for line in tune.lines:
            if _MISTYPED.fullmatch(f"{line.field}:{line.text}" if line.field else line.text):
                self.draft.warn(_MISTYPED_WARNING, line.number)
            try:
                if not line.field and self.keyed:
                    self._music(line)
                elif line.field == "w" and before != "w":  # further lines are further verses
                    self.voice.sing(line.text)
                elif line.field:
                    self._field(line.field, line.text)
            except ReadError as error:
                raise ReadError(error.cause, f"line {line.number}") from None
            before = line.field
        if not self.keyed:
            raise ReadError("the tune has no K: line, which must end its header")
        metadata = self.draft.metadata
        if dated := _DATED.search(metadata.get("composer", "")):
            metadata["date"] = dated[1] or dated[2]
        return self.draft.finish(lay_voices(self.draft, self.voices, self.grouping))

    def _music(self, line: Line) -> None:
        for symbol in giving_way(music.SYMBOL.finditer(line.text)):
            kind = symbol.lastgroup
            if kind == "field":
                self._field(symbol[0][1], symbol[0][3:-1].strip())
            elif kind == "stray":
                self.draft.warn("Signs that mean nothing in ABC were skipped", line.number)
            elif kind == "open_quote":
                self.draft.warn("Text after a quote that is never closed was skipped", line.number)
            elif kind != "space":
                if not self.in_body:
                    self._enter_voice(next(iter(self.declared), "1"))
                music.play(symbol, self.voice, line.number, self.reach)
        if not line.text.endswith("\\"):
            self.voice.end_line()

    def _field(self, letter: str, text: str) -> None:
        voice = self.voice
        if letter == "K":
            self._key(text)
        elif letter == "M":
            voice.settings.meter = self._meter(text)
            voice.change("M", voice.settings.meter)
        elif letter == "L":
            voice.settings.unit = fields.unit_length(text)
        elif letter == "Q":
            if is_tempo(tempo := fields.tempo(text, self._unit())):
                voice.change("Q", tempo)
        elif letter == "V" and text:
            name, *rest = text.split(maxsplit=1)
            if self.keyed:
                self._enter_voice(name)
                _apply_properties(self.voice, "".join(rest))
            else:
                self.declared[name] = "".join(rest)
        elif letter == "I":
            directive, _, value = text.partition(" ")
            if directive in ("score", "staves"):
                self.grouping = value
            elif directive == "propagate-accidentals":
                self.reach = value.strip()
        elif letter in _RECORDS and text and not self.in_body:
            self._record(_RECORDS[letter], fields.plain(text))

    def _record(self, name: str, text: str) -> None:
        metadata = self.draft.metadata
        name = "subtitle" if name == "title" and name in metadata else name
        metadata[name] = f"{metadata[name][:2000]}; {text}" if name in metadata else text

    def _unit(self) -> int:
        settings = self.voice.settings
        short = settings.meter is not None and settings.meter.quarters < 3
        return settings.unit or QUARTER // (4 if short else 2)

    def _key(self, text: str) -> None:
        self.keyed = True
        self.voice.settings.unit = self._unit()
        if signature := fields.signature(text):
            self.voice.settings.signature = signature
            self.voice.change("K", signature.key)
        _apply_properties(self.voice, text)

    def _meter(self, text: str) -> Meter | None:
        text = "".join(text.split())
        if written := _METER.match(_METER_SIGNS.get(text.upper(), text)):
            return self.draft.meter(written[1], int(written[2]))
        if text.lower() not in ("", "none"):
            self.draft.warnings.append(f"M:{text[:20]} is not a time signature.")
        return None

    def _enter_voice(self, name: str) -> None:
        for new in (name,) if self.in_body else (*self.declared, name):
            if new not in self.voices:
                limits.check(len(self.voices) + 1, limits.MAX_STAVES, "voices")
                voice = Voice(replace(self.header.settings), "" if new.isdigit() else new)
                voice.changes = list(self.header.changes)
                _apply_properties(voice, self.declared.get(new, ""))
                self.voices[new] = voice
        self.voice, self.in_body = self.voices[name], True


def _apply_properties(voice: Voice, text: str) -> None:
    found, settings = fields.properties(text), voice.settings
    voice.name = fields.plain(found.get("name") or found.get("nm") or voice.name)
    settings.octave = fields.shift(found, "octave", settings.octave)
    settings.transpose = fields.shift(found, "transpose", settings.transpose)
    kept = 0 if "clef" in found else settings.clef_octave
    settings.clef_octave = fields.shift(found, "clef-octave", kept)
