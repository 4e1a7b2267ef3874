"""A score as a type 1 MIDI file: a conductor track, and one track to a part."""

from collections.abc import Iterator
from fractions import Fraction
from io import BytesIO
from itertools import cycle
from math import ceil, gcd, lcm
from typing import Any

import numpy as np

from ictus.bars import BarKind, Bars
from ictus.courtesy import giving_way
from ictus.errors import IctusError
from ictus.meter import Meter
from ictus.reading.midi_events import EXACT_MARK, GROUPING_MARK, PICKUP_MARK
from ictus.score import DEFAULT_TEMPO, Part, Score, Timing
from ictus.writing.spelling import SHARP_ORDER
from ictus.writing.transcription import printable

_USUAL_DIVISION, _MAX_DIVISION = 480, 32767
_DRUM_CHANNEL = 9
# From seven flats; a minor key lies three fifths above the major key of its signature.
_FIFTHS = [letter + sign for sign in ("b", "", "#") for letter in SHARP_ORDER][1:]

Timed = tuple[int, str, dict[str, Any]]  # tick in the score, kind of message, its fields


def midi_bytes(score: Score) -> bytes:
    import mido

    origin, scale = _clock(score)
    file = mido.MidiFile(ticks_per_beat=int(scale * score.ticks_per_quarter), charset="utf-8")
    channels = cycle(channel for channel in range(16) if channel != _DRUM_CHANNEL)
    tracks = [(score.title, _conductor(score))] + [
        (part.name, _notes(part, _DRUM_CHANNEL if part.is_drums else next(channels)))
        for part in score.parts
    ]
    start, end = int(score.bars.start[0]), int((score.bars.end - origin) * scale)
    lead_in = int((start - origin) * scale)
    for name, events in tracks:
        track, now = file.add_track(printable(name)), 0
        for tick, kind, fields in giving_way(sorted(events, key=lambda event: event[0])):
            time = lead_in + max(0, tick - start) * scale.numerator // scale.denominator
            if kind.startswith("note"):
                track.append(mido.Message(kind, skip_checks=True, time=time - now, **fields))
            else:
                time = time if tick > start or kind == "lyrics" else 0
                track.append(mido.MetaMessage(kind, time=time - now, **fields))
            now = time
        track.append(mido.MetaMessage("end_of_track", time=max(0, end - now)))
    content = BytesIO()
    file.save(file=content)
    return content.getvalue()


def _clock(score: Score) -> tuple[Fraction, Fraction]:
    """The score's tick at which the file starts, and the file's ticks to one of the score's."""
    bars, per_quarter = score.bars, score.ticks_per_quarter
    times = [bars.start, bars.length, *(part.notes["onset"] for part in score.parts)]
    needed = per_quarter // gcd(per_quarter, int(np.gcd.reduce(np.concatenate(times))))
    choices = (lcm(per_quarter, _USUAL_DIVISION), lcm(needed, _USUAL_DIVISION), lcm(needed, 16))
    division = next((choice for choice in choices if choice <= _MAX_DIVISION), None)
    if division is None:
        raise IctusError("MIDI cannot hold these tuplets exactly: use .krn or .musicxml")
    origin = Fraction(int(bars.start[0]))
    if bars.kind[0] == BarKind.PICKUP and (signature := _signature(bars, 0)):
        origin = -Fraction(4 * signature[0], signature[1]) * per_quarter
    return origin, Fraction(division, per_quarter)


def _signature(bars: Bars, bar: int) -> tuple[int, int] | None:
    """MIDI has no barlines, so a pickup or an irregular bar needs a signature of its own."""
    meter: Meter | None = bars.meter(bar)
    if meter is None:
        return None
    length = bars.quarters(bars.length[bar])
    if bar == 0 and bars.kind[0] == BarKind.PICKUP and (length * 16).denominator > 1:
        # A tuplet fits no signature; silence fills its pickup to a whole number of eighths.
        length = Fraction(ceil(length * 2), 2)
    elif bar == len(bars) - 1 and bars.kind[bar] == BarKind.CLOSING:
        length = meter.quarters
    unit = lcm(meter.denominator, (length / 4).denominator)
    count = int(length * unit / 4)
    fits = unit <= 64 and unit.bit_count() == 1 and count <= 128
    return (count, unit) if fits else (meter.numerator, meter.denominator)


def _conductor(score: Score) -> Iterator[Timed]:
    start, in_force = int(score.bars.start[0]), None
    if score.timing is not Timing.FREE:
        yield start, "text", {"text": EXACT_MARK}
    if score.bars.kind[0] == BarKind.PICKUP:
        yield start, "text", {"text": PICKUP_MARK}
    for bar, tick in enumerate(score.bars.start.tolist()):
        signature, meter = _signature(score.bars, bar), score.bars.meter(bar)
        is_whole = meter and signature == (meter.numerator, meter.denominator)
        grouped = meter if meter and meter.groups and is_whole else None
        after_pickup = bar == 1 and score.bars.kind[0] == BarKind.PICKUP
        if signature and ((signature, grouped) != in_force or after_pickup):
            yield tick, "time_signature", {"numerator": signature[0], "denominator": signature[1]}
            if grouped:
                yield tick, "text", {"text": f"{GROUPING_MARK}{grouped}"}
            in_force = signature, grouped
    for tick, tempo in score.tempos or ((start, DEFAULT_TEMPO),):
        yield tick, "set_tempo", {"tempo": min(round(60e6 / tempo), 0xFFFFFF)}
    for key in score.keys:
        if abs(key.sharps) <= 7:
            minor = key.mode == "minor"
            name = _FIFTHS[key.sharps + 7 + 3 * minor] + "m" * minor
            yield key.onset, "key_signature", {"key": name}


def _notes(part: Part, channel: int) -> Iterator[Timed]:
    ends = [*(syllable.starts_word for syllable in part.lyrics[1:]), True]
    for syllable, ends_word in zip(part.lyrics, ends, strict=False):
        yield syllable.onset, "lyrics", {"text": printable(syllable.text) + " " * ends_word}
    # One key of one channel cannot sound twice at once, so it is let go before it is struck again.
    strokes: dict[int, dict[int, tuple[int, int]]] = {}
    for onset, length, pitch, velocity in part.notes[
        ["onset", "duration", "pitch", "velocity"]
    ].tolist():
        of_key = strokes.setdefault(max(0, min(pitch, 127)), {})
        of_key[onset] = max(of_key.get(onset, (1, 1)), (length, max(1, min(velocity, 127))))
    releases: list[Timed] = []
    attacks: list[Timed] = []
    for pitch, of_key in sorted(strokes.items()):
        following = [*list(of_key)[1:], None]
        for (onset, (length, velocity)), again in zip(of_key.items(), following, strict=True):
            key = {"channel": channel, "note": pitch}
            attacks.append((onset, "note_on", key | {"velocity": velocity}))
            end = onset + length if again is None else min(onset + length, again)
            releases.append((end, "note_off", key))
    yield from releases + attacks
