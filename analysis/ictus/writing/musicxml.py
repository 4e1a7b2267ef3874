"""A transcription as partwise MusicXML 4.0."""

from collections.abc import Iterator
from fractions import Fraction
from html import escape
from itertools import groupby
from math import lcm

from ictus import __version__
from ictus.bars import BarKind
from ictus.courtesy import giving_way
from ictus.score import Part, Score
from ictus.writing.originals import Place
from ictus.writing.spelling import LETTERS, signature_alter
from ictus.writing.transcription import Event, Heading, Voice, WrittenStaff, printable, transcribe
from ictus.writing.values import Value
from ictus.writing.voices import MAX_VOICES, Head

DOCTYPE = (
    '<!DOCTYPE score-partwise PUBLIC "-//Recordare//DTD MusicXML 4.0 Partwise//EN" '
    '"http://www.musicxml.org/dtds/partwise.dtd">'
)
_PROLOGUE = f'<?xml version="1.0" encoding="UTF-8"?>\n{DOCTYPE}\n<score-partwise version="4.0">'
_TYPE_NAMES = "breve whole half quarter eighth 16th 32nd 64th 128th 256th 512th 1024th"
_TYPES = {Fraction(8, 2**index): name for index, name in enumerate(_TYPE_NAMES.split())}
_ACCIDENTALS = {-2: "flat-flat", -1: "flat", 0: "natural", 1: "sharp", 2: "double-sharp"}
_SYLLABIC = (("middle", "end"), ("begin", "single"))
_MAX_BEAMS = 8


def musicxml_bytes(score: Score) -> bytes:
    return musicxml_with_places(score, for_reading=False)[0]


def musicxml_with_places(score: Score, *, for_reading: bool) -> tuple[bytes, dict[int, Place]]:
    """The document, and the places of its noteheads by their index among its note elements."""
    parts, headings, staves = transcribe(score, for_reading=for_reading)
    lines, places = [_PROLOGUE, *_header(score, parts)], []
    for part, its_staves in groupby(staves, lambda staff: staff.part):
        writer = _PartWriter(list(its_staves), score.ticks_per_quarter)
        lines.append(f'<part id="P{part + 1}">')
        for bar, heading in giving_way(enumerate(headings)):
            lines += writer.measure(bar, heading, last=bar == len(headings) - 1)
        lines.append("</part>")
        places += writer.places
    content = "\n".join([*lines, "</score-partwise>\n"]).encode()
    return content, {index: place for index, place in enumerate(places) if place}


def _element(name: str, text: str) -> str:
    return f"<{name}>{escape(printable(text))}</{name}>"


def _header(score: Score, parts: list[Part]) -> Iterator[str]:
    yield f"<work>{_element('work-title', score.title)}</work>"
    yield "<identification>"
    if composer := printable(score.metadata.get("composer", "")):
        yield f'<creator type="composer">{escape(composer)}</creator>'
    yield f"<encoding><software>Ictus {__version__}</software></encoding>"
    yield "</identification>\n<part-list>"
    for number, part in enumerate(parts, 1):
        yield f'<score-part id="P{number}">{_element("part-name", part.name)}'
        keys = sorted(set(part.notes["pitch"].tolist())) if part.is_drums else []
        if not keys:
            name = _element("instrument-name", part.name)
            yield f'<score-instrument id="P{number}-I">{name}</score-instrument>'
        for key in keys:
            name = _element("instrument-name", f"Drum {key}")
            yield f'<score-instrument id="P{number}-I{key}">{name}</score-instrument>'
        for key in keys:
            yield (
                f'<midi-instrument id="P{number}-I{key}"><midi-channel>10</midi-channel>'
                f"<midi-unpitched>{key + 1}</midi-unpitched></midi-instrument>"
            )
        yield "</score-part>"
    yield "</part-list>"


class _PartWriter:
    def __init__(self, staves: list[WrittenStaff], ticks_per_quarter: int) -> None:
        self.places: list[Place | None] = []
        self._staves, self._part, self._per_quarter = staves, staves[0].part, ticks_per_quarter
        self._drums = staves[0].is_drums
        voices = (voice for staff in staves for bar in giving_way(staff.bars) for voice in bar)
        self._divisions = lcm(
            *{event.value.length.denominator for voice in voices for event in voice.events}
        )

    def measure(self, bar: int, heading: Heading, *, last: bool) -> Iterator[str]:
        implicit = ' implicit="yes"' if heading.kind is BarKind.PICKUP else ""
        yield f'<measure number="{heading.number}"{implicit}>'
        if attributes := "".join(self._attributes(bar, heading)):
            yield f"<attributes>{attributes}</attributes>"
        if heading.tempo and self._part == 0:
            yield (
                '<direction placement="above"><direction-type><metronome>'
                f"<beat-unit>quarter</beat-unit><per-minute>{heading.tempo:.0f}</per-minute>"
                f'</metronome></direction-type><sound tempo="{heading.tempo:g}"/></direction>'
            )
        for index, staff in enumerate(self._staves):
            accidentals = {} if self._drums else _accidentals(staff.bars[bar], heading.sharps)
            for voice in staff.bars[bar]:
                if index or voice.number:
                    yield f"<backup>{self._duration(heading.length)}</backup>"
                yield from self._voice(index, voice, heading, accidentals)
        if last or heading.ends_section:
            style = "light-heavy" if last else "light-light"
            yield f'<barline location="right"><bar-style>{style}</bar-style></barline>'
        yield "</measure>"

    def _attributes(self, bar: int, heading: Heading) -> Iterator[str]:
        if bar == 0:
            yield f"<divisions>{self._divisions}</divisions>"
        if heading.new_key and not self._drums:
            yield f"<key><fifths>{heading.sharps}</fifths></key>"
        if heading.new_meter and heading.meter:
            beats, unit = str(heading.meter).split("/")
            yield f"<time><beats>{beats}</beats><beat-type>{unit}</beat-type></time>"
        elif heading.new_meter:
            yield "<time><senza-misura/></time>"
        if bar == 0:
            yield f"<staves>{len(self._staves)}</staves>"
        for number, staff in enumerate(self._staves, 1):
            if clef := staff.new_clef(bar):
                sign, line = clef.value
                yield f'<clef number="{number}"><sign>{sign}</sign><line>{line}</line></clef>'

    def _duration(self, length: Fraction) -> str:
        return f"<duration>{length.numerator * self._divisions // length.denominator}</duration>"

    def _voice(
        self, staff: int, voice: Voice, heading: Heading, accidentals: dict[tuple[int, Head], str]
    ) -> Iterator[str]:
        in_voice = f"<voice>{staff * MAX_VOICES + voice.number + 1}</voice>"
        on_staff = f"<staff>{staff + 1}</staff>"
        if heading.kind is BarKind.FULL and not any(event.heads for event in voice.events):
            self.places.append(None)
            duration = self._duration(heading.length)
            yield f'<note><rest measure="yes"/>{duration}{in_voice}{on_staff}</note>'
            return
        stem = f"<stem>{voice.stem}</stem>" if voice.stem else ""
        for event in voice.events:
            value = event.value
            duration, (face, ratio) = self._duration(value.length), _look(value)
            if not event.heads:
                self.places.append(None)
                hidden = ' print-object="no"' if voice.number and not value.tuplet else ""
                content = f"{duration}{in_voice}{face}{ratio}{on_staff}{_notations(event, True)}"
                yield f"<note{hidden}><rest/>{content}</note>"
            ties = _ties(event, "tie")
            for index, head in enumerate(event.heads):
                onset = head.attack
                if event.tied_from:
                    onset = max(onset + 1, heading.downbeat + int(value.start * self._per_quarter))
                self.places.append(Place(head.part, head.attack, onset))
                pieces = (
                    "<chord/>" if index else "",
                    self._pitch(head),
                    duration,
                    ties,
                    f'<instrument id="P{self._part + 1}-I{head.pitch}"/>' if self._drums else "",
                    in_voice,
                    face,
                    "" if event.tied_from else accidentals.get((voice.number, head), ""),
                    ratio,
                    stem,
                    f"<notehead>{head.shape}</notehead>" if head.shape else "",
                    on_staff,
                    "" if index else _beams(value),
                    _notations(event, index == 0),
                    "" if index else _lyric(event),
                )
                yield f"<note>{''.join(pieces)}</note>"

    def _pitch(self, head: Head) -> str:
        octave, letter = max(0, head.step // 7), LETTERS[head.step % 7]
        if self._drums:
            return (
                f"<unpitched><display-step>{letter}</display-step>"
                f"<display-octave>{octave}</display-octave></unpitched>"
            )
        alter = f"<alter>{head.alter}</alter>" if head.alter else ""
        return f"<pitch><step>{letter}</step>{alter}<octave>{octave}</octave></pitch>"


def _accidentals(voices: list[Voice], sharps: int) -> dict[tuple[int, Head], str]:
    """The signs that one bar of a staff needs, by voice and notehead."""
    struck = sorted(
        (head.attack, voice.number, head)
        for voice in voices
        for event in voice.events
        if not event.tied_from
        for head in event.heads
    )
    in_force: dict[int, int] = {}
    signs = {}
    for _, number, head in struck:
        if head.alter != in_force.get(head.step, signature_alter(head.step, sharps)):
            signs[number, head] = f"<accidental>{_ACCIDENTALS[head.alter]}</accidental>"
            in_force[head.step] = head.alter
    return signs


def _look(value: Value) -> tuple[str, str]:
    name = _TYPES.get(value.face)
    face = f"<type>{name}</type>{'<dot/>' * value.dotted}" if name else ""
    if not value.tuplet:
        return face, ""
    return face, (
        f"<time-modification><actual-notes>{value.tuplet.actual}</actual-notes>"
        f"<normal-notes>{value.tuplet.normal}</normal-notes></time-modification>"
    )


def _ties(event: Event, name: str) -> str:
    return f'<{name} type="stop"/>' * event.tied_from + f'<{name} type="start"/>' * event.tied_on


def _beams(value: Value) -> str:
    beams = enumerate(value.beams[:_MAX_BEAMS], 1)
    return "".join(f'<beam number="{level}">{word}</beam>' for level, word in beams)


def _notations(event: Event, leads_chord: bool) -> str:
    marks = _ties(event, "tied")
    if leads_chord:
        marks += '<tuplet type="start"/>' * event.value.opens_tuplet
        marks += '<tuplet type="stop"/>' * event.value.closes_tuplet
    return marks and f"<notations>{marks}</notations>"


def _lyric(event: Event) -> str:
    if not event.lyric:
        return ""
    text, starts_word, ends_word = event.lyric
    syllabic = _element("syllabic", _SYLLABIC[starts_word][ends_word])
    return f'<lyric number="1">{syllabic}{_element("text", text)}</lyric>'
