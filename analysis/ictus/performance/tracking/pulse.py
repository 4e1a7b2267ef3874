"""The likeliest run of beats through the chords, under a tempo that changes gradually."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ictus.arrays import Floats, Ints
from ictus.courtesy import giving_way
from ictus.performance.tracking.network import PERIODS, Hearing

_STEP = 0.035  # between the tempos that are told apart, as a log ratio
_LOG_PERIODS = np.arange(np.log(PERIODS[0]), np.log(PERIODS[-1]), _STEP)
_LOOK_BACK = 48  # chords
_MOST_SILENT = 3  # beats in a row with no chord on them


class Costs(NamedTuple):
    """In nats. Chosen on the tuning half of the performances."""

    reward: float = 1.0  # for each struck beat
    silent: float = 1.8  # for each beat with no chord
    tempo: float = 0.25  # weight on the network's opinion of the tempo
    overall: float = 0.5  # share of that opinion which is the whole piece's
    rubato: float = 0.12  # the usual change of tempo from one beat to the next
    change: float = 2.0  # weight on changing it
    pause: float = 12.0  # for starting afresh


_COSTS = Costs()


def find_pulse(times: Floats, heard: Hearing, costs: Costs = _COSTS) -> tuple[Floats, Ints]:
    """The time of each beat, and the chord that is on it, or -1."""
    count, tempos = len(times), len(_LOG_PERIODS)
    opinion = (1 - costs.overall) * heard.period
    opinion += costs.overall * np.log(np.exp(heard.period).mean(axis=0) + 1e-4)
    spread = [np.interp(_LOG_PERIODS, np.log(PERIODS), row) for row in np.eye(len(PERIODS))]
    liking = costs.tempo * (opinion - opinion.max(axis=1, keepdims=True)).clip(-12) @ spread
    change = costs.change * np.log1p(((_LOG_PERIODS[:, None] - _LOG_PERIODS) / costs.rubato) ** 2)
    gain = heard.beat + costs.reward
    # The latest chord that is far enough back to have been the beat before.
    earlier = np.searchsorted(times, times - PERIODS[0]) - 1

    leaving = np.zeros((count, tempos))  # best score of leaving a chord's beat at each tempo
    arrived_at = np.zeros((count, tempos), np.int8)  # the tempo that led there
    came_from = np.zeros((count, tempos), np.int32)
    steps = np.zeros((count, tempos), np.int8)  # beats since; 0 after a pause
    best_yet, best_chord = np.full((count + 1, tempos), -np.inf), np.full((count + 1, tempos), -1)
    every = np.arange(tempos)
    for chord, (source, tempo, beats) in enumerate(giving_way(_leads(times))):
        resumed = best_yet[earlier[chord] + 1] - costs.pause
        score = np.maximum(resumed, 0) + liking[chord]
        came_from[chord] = np.where(resumed > 0, best_chord[earlier[chord] + 1], -1)
        offers = leaving[source, tempo] + beats * liking[chord, tempo] - (beats - 1) * costs.silent
        np.maximum.at(score, tempo, offers)
        won = offers == score[tempo]
        came_from[chord, tempo[won]], steps[chord, tempo[won]] = source[won], beats[won]
        options = score - change
        arrived_at[chord] = options.argmax(axis=1)
        leaving[chord] = options[every, arrived_at[chord]] + gain[chord]
        better = leaving[chord] > best_yet[chord]
        best_yet[chord + 1] = np.where(better, leaving[chord], best_yet[chord])
        best_chord[chord + 1] = np.where(better, chord, best_chord[chord])

    at = int(best_yet[-1].argmax())
    chord = int(best_chord[-1, at])
    pulse: list[tuple[float, int]] = []
    while chord >= 0:
        at = int(arrived_at[chord, at])
        pulse.append((times[chord], chord))
        before = int(came_from[chord, at])
        if before >= 0:
            gap = times[chord] - times[before]
            parts = int(steps[chord, at]) or round(gap / np.exp(_LOG_PERIODS[at]))
            pulse += [(times[chord] - gap * part / parts, -1) for part in range(1, parts)]
        chord = before
    beat_times, chords = zip(*reversed(pulse), strict=True)
    return np.array(beat_times), np.array(chords)


def _leads(times: Floats) -> Iterator[tuple[Ints, Ints, Ints]]:
    """For each chord, the earlier chords that could be beats: at what tempo, how many before."""
    for first in range(0, len(times), 1024):
        rows = np.arange(first, min(first + 1024, len(times)))
        sources = rows[:, None] - np.arange(1, _LOOK_BACK + 1)
        gaps = np.log(np.maximum(times[rows, None] - times[sources.clip(0)], 1e-3))
        periods = gaps[:, :, None] - np.log(np.arange(1, _MOST_SILENT + 2))
        tempo = np.rint((periods - _LOG_PERIODS[0]) / _STEP).astype(np.int64)
        possible = (tempo >= 0) & (tempo < len(_LOG_PERIODS)) & (sources >= 0)[:, :, None]
        row, back, silent = np.nonzero(possible)
        source, tempo, beats = sources[row, back], tempo[possible], silent + 1
        for low, high in pairwise(np.searchsorted(row, np.arange(len(rows) + 1)).tolist()):
            yield source[low:high], tempo[low:high], beats[low:high]
