"""A recording laid on a timeline, as a score."""

from collections.abc import Callable
from dataclasses import replace
from math import gcd, lcm

import numpy as np

from ictus.arrays import Floats, Ints, Records
from ictus.barring import Measure, lay_bars
from ictus.courtesy import give_way, giving_way
from ictus.performance import parts as splitting
from ictus.performance.placing import drum_ends, place_ends, place_onsets
from ictus.performance.quantise import Grid
from ictus.performance.timeline import Timeline
from ictus.score import NO_STEP, NOTE, Part, Recording, Score, Syllable, Timing

# Ticks in a quarter that hold every division; the score keeps only as many as it needs.
_FINEST = 2**8 * 3**2 * 5 * 7 * 11 * 13
_COARSEST = 48


def lay_out(
    recording: Recording,
    timeline: Timeline,
    exact: Floats | None,
    *,
    grid: Grid = Grid.AUTO,
    split_drums: bool = False,
    split_melody: bool = False,
) -> Score:
    """``exact`` holds the position of each note that needs no quantising, and otherwise NaN.

    It is None where the timeline follows a player, and the file's ticks mean nothing.
    """
    tracked = exact is None
    notes, resolution = recording.notes, recording.ticks_per_quarter

    def to_quarters(ticks: Ints) -> Floats:
        if tracked:
            return np.interp(recording.seconds(ticks), timeline.pulse_seconds, timeline.pulses)
        return ticks / resolution

    give_way()
    played = to_quarters(notes["start"])
    if exact is None or grid is not Grid.AUTO:
        exact = np.full(len(notes), np.nan)
    drums = np.array([channel.is_drums for channel in recording.channels])[notes["channel"]]
    onsets, feel = place_onsets(notes, played, exact, drums, timeline, grid, find_swing=not tracked)
    released = np.where(notes["end"] > notes["start"], to_quarters(notes["end"]), np.nan)

    table = np.zeros(len(notes), NOTE)
    table["pitch"], table["velocity"] = notes["pitch"], notes["velocity"]
    table["step"], table["source"] = NO_STEP, np.arange(len(notes))
    table["moved"] = np.where(np.isnan(exact), np.round(onsets - played, 6), 0)
    table["onset"] = _fine(np.nan_to_num(onsets))
    parts: list[Part] = []
    any_played = False
    for channel, rows in giving_way(_channel_rows(notes, table, np.flatnonzero(~np.isnan(onsets)))):
        name, is_drums, lyrics = recording.channels[channel]
        written = not np.isnan(exact[rows]).all()
        any_played |= not written
        own = table[rows]
        sung = _on_notes(lyrics, to_quarters, played[rows], own["onset"])
        part = Part(name, own, lyrics=sung, is_drums=is_drums)
        if is_drums:
            for drum in splitting.split_drums(part) if split_drums else [part]:
                parts.append(_ending(drum, drum_ends(drum.notes["onset"] / _FINEST, timeline)))
        else:
            starts = own["onset"] / _FINEST
            part = _ending(part, place_ends(starts, released[rows], timeline, resolution * written))
            parts += splitting.split_melody(part) if split_melody else [part]

    times = np.concatenate([part.notes[name] for part in parts for name in ("onset", "duration")])
    per_quarter = lcm(_COARSEST, _FINEST // gcd(_FINEST, int(np.gcd.reduce(times))))
    scale = _FINEST // per_quarter
    end = max(int((part.notes["onset"] + part.notes["duration"]).max()) for part in parts)
    bars = timeline.bars(per_quarter, end // scale)
    origin = int(bars.start[0])

    def to_ticks(quarters: Floats) -> list[int]:
        return [origin + int(tick) for tick in np.rint(quarters * per_quarter)]

    if tracked:
        marks, rates = (
            timeline.pulses,
            60 * np.diff(timeline.pulses) / np.diff(timeline.pulse_seconds),
        )
    else:
        marks, rates = np.array(recording.tempos).T / [[resolution], [1]]
    tempos = dict(zip(to_ticks(marks), rates.tolist(), strict=False))
    key_ticks = to_ticks(to_quarters(np.array([key.onset for key in recording.keys], np.int64)))
    timing = Timing.QUANTISED if any_played else Timing.WRITTEN
    return Score(
        tuple(_rescaled(part, scale, origin) for part in parts),
        bars,
        recording.metadata,
        tuple(item for item in tempos.items() if item[0] < bars.end),
        tuple(
            key._replace(onset=tick)
            for key, tick in zip(recording.keys, key_ticks, strict=True)
            if tick < bars.end
        ),
        Timing.TRACKED if tracked else timing,
        warnings=recording.warnings,
        recording=recording,
        feel=feel if any_played else "",
    )


def without_meter(score: Score) -> Score:
    """For free time in which no beat can be found: the bars only cut the page into lengths."""
    measures = [Measure(length, None) for length in score.bars.length.tolist()]
    bars = lay_bars(measures, score.ticks_per_quarter)
    parts = tuple(_rescaled(part, 1, -int(score.bars.start[0])) for part in score.parts)
    return replace(score, parts=parts, bars=bars, timing=Timing.FREE, feel="")


def _fine(quarters: Floats) -> Ints:
    return np.rint(quarters * _FINEST).astype(np.int64)


def _channel_rows(notes: Records, table: Records, kept: Ints) -> list[tuple[int, Ints]]:
    """Each channel's rows by onset and pitch. Of one key struck twice at once, the louder."""
    channel, onset, pitch = notes["channel"][kept], table["onset"][kept], notes["pitch"][kept]
    order = np.lexsort((-notes["end"][kept], 127 - notes["velocity"][kept], pitch, onset, channel))
    fresh = np.ones(len(order), bool)
    fresh[1:] = np.any([np.diff(column[order]) != 0 for column in (channel, onset, pitch)], axis=0)
    rows = kept[order[fresh]]
    groups = np.split(rows, np.flatnonzero(np.diff(notes["channel"][rows])) + 1)
    return [(int(notes["channel"][group[0]]), group) for group in groups]


def _on_notes(
    lyrics: tuple[Syllable, ...],
    to_quarters: Callable[[Ints], Floats],
    played: Floats,
    onsets: Ints,
) -> tuple[Syllable, ...]:
    """Each syllable on the note played nearest to it."""
    if not lyrics:
        return ()
    order = np.argsort(played, kind="stable")
    sung = to_quarters(np.array([syllable.onset for syllable in lyrics]))
    nearest = order[np.searchsorted((played[order][1:] + played[order][:-1]) / 2, sung)]
    return tuple(
        syllable._replace(onset=onset)
        for syllable, onset in zip(lyrics, onsets[nearest].tolist(), strict=True)
    )


def _ending(part: Part, ends: Floats) -> Part:
    notes = part.notes.copy()
    notes["duration"] = _fine(ends) - notes["onset"]
    return replace(part, notes=notes)


def _rescaled(part: Part, scale: int, origin: int) -> Part:
    notes = part.notes.copy()
    notes["onset"] = notes["onset"] // scale + origin
    notes["duration"] //= scale
    lyrics = tuple(sung._replace(onset=sung.onset // scale + origin) for sung in part.lyrics)
    return replace(part, notes=notes, lyrics=lyrics)
