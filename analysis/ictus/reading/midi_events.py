"""The bytes of a Standard MIDI File as notes and meta events.

General MIDI libraries build an object for every controller and refuse files over values that
do not affect rhythm, so the tracks are walked here and only what Ictus uses is kept.
"""

from collections import defaultdict, deque
from dataclasses import dataclass, field
from typing import NamedTuple

from ictus.courtesy import give_way
from ictus.errors import ReadError
from ictus.reading import limits

# Text events in the files that Ictus exports, so that nothing in them has to be guessed.
EXACT_MARK = "Written by Ictus: exact note values"
PICKUP_MARK = "The first bar is a pickup"
GROUPING_MARK = "Counted as "  # and a meter such as 2+3/8, after its time signature
MAX_BYTES = 8 * limits.MEGABYTE  # about as much as the most notes take
MAX_TRACKS = 2_000
_HEADER_BYTES = 6
_CHUNK_PREFIX = 8
_META, _END_OF_TRACK = 0xFF, 0x2F
_SYSTEM_EXCLUSIVE = (0xF0, 0xF7)
# Live messages that some recorders leave in a file, with their data bytes.
_SYSTEM_COMMON_BYTES = {0xF1: 1, 0xF2: 2, 0xF3: 1}


class Meta(NamedTuple):
    tick: int
    kind: int
    data: bytes


@dataclass(slots=True)
class Track:
    # Four numbers a note: start, end, key + 256 * channel, velocity.
    notes: list[int] = field(default_factory=list)
    metas: list[Meta] = field(default_factory=list)
    programs: dict[int, int] = field(default_factory=dict)  # each channel's first


class MidiFile(NamedTuple):
    format: int
    division: int
    tracks: list[Track]


def read_events(data: bytes) -> MidiFile:
    limits.check_size(len(data), MAX_BYTES, "the MIDI file")
    start = _find_header(data)
    size = int.from_bytes(data[start + 4 : start + _CHUNK_PREFIX])
    at = start + _CHUNK_PREFIX
    if size < _HEADER_BYTES or at + size > len(data):
        raise ReadError("the MIDI header is truncated")
    layout, count, division = (int.from_bytes(data[i : i + 2]) for i in range(at, at + 6, 2))
    if layout > 2:
        raise ReadError(f"MIDI format {layout} does not exist; 0, 1 and 2 do")
    limits.check(count, MAX_TRACKS, "tracks")
    at += size
    tracks: list[Track] = []
    room = 4 * limits.MAX_NOTES
    while len(tracks) < count:
        give_way()
        number = len(tracks) + 1
        if at >= len(data):
            raise ReadError(f"track {number} of {count} is missing: the file is truncated")
        end = at + _CHUNK_PREFIX + int.from_bytes(data[at + 4 : at + _CHUNK_PREFIX])
        if data[at : at + 4] == b"MTrk":
            tracks.append(
                _read_track(data[at + _CHUNK_PREFIX : end], number, end > len(data), room)
            )
            room -= len(tracks[-1].notes)
        elif end > len(data) or not data[at : at + 4].isalnum():
            raise ReadError(f"track {number} is truncated or does not start where it should")
        at = end
    return MidiFile(layout, division, tracks)


def _find_header(data: bytes) -> int:
    """RIFF and MacBinary wrappers hold an ordinary file a little way in."""
    start = data.find(b"MThd", 0, 4096)
    if start < 0:
        raise ReadError("this is not a MIDI file: it has no MThd header")
    return start


def _read_track(data: bytes, number: int, cut_short: bool, room: int) -> Track:
    track = Track()
    try:
        ended = _walk(data, track, f"track {number}", room)
    except IndexError:
        ended, cut_short = False, True
    if cut_short and not ended:
        raise ReadError(f"track {number} is truncated")
    return track


def _walk(data: bytes, track: Track, place: str, room: int) -> bool:
    """Fill the track, and say whether it closed with End of Track."""
    notes = track.notes
    held: defaultdict[int, deque[int]] = defaultdict(deque)
    at = tick = status = 0
    size = len(data)
    while at < size:
        byte = data[at]
        if byte < 0x80:
            tick += byte
            at += 1
        elif data[at + 1] < 0x80:
            tick += (byte & 127) << 7 | data[at + 1]
            at += 2
        else:
            delta, at = _quantity(data, at, place)
            tick += delta
        byte = data[at]
        if byte >= 0xF0:
            at += 1
            if byte == _META:
                kind = data[at]
                if kind == _END_OF_TRACK:
                    return True
                length, at = _quantity(data, at + 1, place)
                track.metas.append(Meta(tick, kind, data[at : at + length]))
            elif byte in _SYSTEM_EXCLUSIVE:
                length, at = _quantity(data, at, place)
            else:
                length = _SYSTEM_COMMON_BYTES.get(byte, 0)
            at += length
            continue
        if byte >= 0x80:
            status = byte
            at += 1
        if 0xC0 <= status < 0xE0:
            if status < 0xD0:
                track.programs.setdefault(status & 15, data[at] & 127)
            at += 1
            continue
        if status < 0xA0:
            if not status:
                raise ReadError(f"the event at tick {tick} has no status byte", place)
            key, velocity = data[at] + 256 * (status & 15), data[at + 1]
            if velocity and status >= 0x90:
                if (used := len(notes)) >= room:
                    limits.check(limits.MAX_NOTES + 1, limits.MAX_NOTES, "notes")
                held[key].append(used + 1)
                notes += (tick, tick, key, velocity)
            elif waiting := held[key]:
                notes[waiting.popleft()] = tick
        at += 2
    if at > size:
        raise IndexError
    return False


def _quantity(data: bytes, at: int, place: str) -> tuple[int, int]:
    value = 0
    for index in range(at, at + 4):
        value = value << 7 | data[index] & 127
        if data[index] < 0x80:
            return value, index + 1
    raise ReadError(f"the time or length at byte {at} runs past four bytes", place)
