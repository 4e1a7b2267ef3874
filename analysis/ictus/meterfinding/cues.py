"""What the network is told about each onset. None of it presumes a meter."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ictus.arrays import Floats, Ints
from ictus.courtesy import give_way
from ictus.lattice import UNITS
from ictus.meterfinding.notes import Notes
from ictus.networks import Matrix

Cues = list[NDArray[Any]]  # each has a row for every onset

_LENGTHS = np.log(np.array([6, 8, 12, 16, 18, 24, 32, 36, 48, 72, 96, 120, 144, 192]))
_LEAPS = np.array([-7.5, -5.5, -4.5, -2.5, -0.5, 0.5, 2.5, 4.5, 5.5, 7.5])  # semitones
_LAGS = (UNITS * np.array([1, 1.5, 2, 3, 4, 4.5, 6, 8, 12, 16])).astype(np.int64)
_PERIODS = (UNITS * np.array([1, 1.5, 2, 3, 4, 4.5, 6, 8])).astype(np.int64)
_HARMONY_SPANS = UNITS * np.array([1, 2, 3])
_SPANS = UNITS * np.array([14, 20, 26, 34, 50, 66])
_MAJOR = np.array([3, 0, 2, 0, 2.5, 1.5, 0, 2.5, 0, 1.5, 0, 1.2])
_KEYS = np.array([np.roll(_MAJOR, tonic) for tonic in range(12)])
# General MIDI keys: bass drums, snares, hi-hats and rides, crashes.
_DRUMS = ((35, 36), (37, 38, 39, 40), (22, 26, 42, 44, 46, 51, 53, 59), (49, 52, 55, 57))
_DRUM_KIND = np.full(128, len(_DRUMS))
for _kind, _keys in enumerate(_DRUMS):
    _DRUM_KIND[list(_keys)] = _kind


def onset_cues(notes: Notes) -> Matrix:
    times = notes.onsets
    gaps = np.diff(times, append=times[-1])
    length = np.log2(np.clip(gaps, 6, 4 * UNITS) / (UNITS / 2)) * (gaps > 0)
    value = _one_of(np.log(np.maximum(gaps, 1)), (_LENGTHS[1:] + _LENGTHS[:-1]) / 2)
    value[-1] = 0
    onset_of = np.searchsorted(times, notes.start)
    top, bass, chroma = _pitches(notes, onset_of)
    change, drums = _harmonic_change(times, chroma), _drums(notes, onset_of)
    weight = np.log(np.bincount(onset_of, ~notes.is_drum).clip(1))
    depth = np.clip((bass.mean() - bass) / 8, -3, 3)
    give_way()
    repeats, periodicity = _repeats(times, gaps, top)
    whole = [
        *value.mean(axis=0) * 3,
        *periodicity,
        *(times[-1] > _SPANS),
        weight.mean(),
        notes.is_drum.mean(),
        not np.ptp(top),
        not notes.values_known,
    ]
    give_way()
    place = np.arange(len(times))
    cues = [
        *(value, length, weight, depth, change, drums, repeats),
        *_lengths(notes, gaps),
        *_melody(top, chroma),
        _folded(times, [length, change[:, 1], depth + weight + drums[:, 0] - drums[:, 1]]),
        *(place == 0, place == 1, place == place[-1], np.exp(-times / (4 * UNITS))),
        times[:, None] % _PERIODS[2:] == 0,
        (times[-1] - times[:, None]) % _PERIODS[2:] == 0,
        np.broadcast_to(np.array(whole), (len(times), len(whole))),
    ]
    return np.column_stack(cues).astype(np.float32)


def _one_of(values: Floats, edges: Floats) -> Floats:
    return np.eye(len(edges) + 1)[np.searchsorted(edges, values)]


def _pitches(notes: Notes, onset_of: Ints) -> tuple[Floats, Floats, Floats]:
    """Each onset's highest and lowest pitch, and how long each of its pitch classes sounds."""
    count, tuned = len(notes.onsets), ~notes.is_drum
    where, pitch = onset_of[tuned], notes.pitch[tuned]
    if not len(pitch) or not np.ptp(pitch):
        return np.zeros(count), np.zeros(count), np.zeros((count, 12))
    firsts = np.flatnonzero(np.diff(where, prepend=-1))
    latest = np.maximum(np.searchsorted(where[firsts], np.arange(count), side="right") - 1, 0)
    top, bass = np.maximum.reduceat(pitch, firsts), np.minimum.reduceat(pitch, firsts)
    lengths = np.clip((notes.end - notes.start)[tuned] / UNITS, 0.25, 2)
    chroma = np.bincount(where * 12 + pitch % 12, lengths, count * 12).reshape(count, 12)
    return top[latest].astype(float), bass[latest].astype(float), chroma.astype(float)


def _melody(top: Floats, chroma: Floats) -> Cues:
    total = chroma.sum(axis=0)
    tonic = int((_KEYS @ total).argmax())
    sounding = chroma > 0
    degrees = sounding / np.maximum(sounding.sum(axis=1, keepdims=True), 1)
    above_final = (top - top[-1]) % 12
    return [
        _one_of(np.diff(top, prepend=top[0]), _LEAPS),
        np.clip((top - top.mean()) / 6, -3, 3),
        np.roll(degrees, -tonic, axis=1),
        degrees @ total * 4 / max(total.sum(), 1),
        *(above_final == 0, above_final == 7, (above_final == 3) | (above_final == 4)),
    ]


def _lengths(notes: Notes, gaps: Ints) -> Cues:
    """Rests, and notes held under others. Music that is all staccato tells nothing of either."""
    times = notes.onsets
    ends = np.maximum.reduceat(np.where(notes.is_drum, notes.start, notes.end), notes.firsts)
    telling = np.median((ends - times) / np.maximum(gaps, 1)) > 0.7
    silence = (times + gaps - np.maximum.accumulate(ends)) * telling
    rests = (silence[:, None] >= np.array([10, 22, 46, 90])) & (silence > 0.22 * gaps)[:, None]
    held = np.log2(np.clip((ends - times) / np.maximum(gaps, 1), 1, 16)) * telling
    under = np.append(False, np.maximum.accumulate(ends)[:-1] > times[1:] + 6) & telling
    return [rests, held, under, np.full(len(times), not telling)]


def _harmonic_change(times: Ints, chroma: Floats) -> Floats:
    """How unlike the pitch classes before each onset are those from it on."""
    running = np.vstack([np.zeros(12), np.cumsum(chroma, axis=0)])
    before = running[:-1, None] - running[np.searchsorted(times, times[:, None] - _HARMONY_SPANS)]
    after = running[np.searchsorted(times, times[:, None] + _HARMONY_SPANS)] - running[:-1, None]
    size = np.sqrt((before**2).sum(axis=2) * (after**2).sum(axis=2))
    change: Floats = (1 - 2 * (before * after).sum(axis=2) / np.maximum(size, 1e-6)) * (size > 1e-6)
    return change


def _drums(notes: Notes, onset_of: Ints) -> Floats:
    loudness = np.zeros((len(notes.onsets), len(_DRUMS) + 1))
    hit = notes.is_drum
    if hit.any():
        level = notes.velocity[hit] / max(notes.velocity[hit].max(), 1)
        np.maximum.at(loudness, (onset_of[hit], _DRUM_KIND[notes.pitch[hit]]), 1.5 * level)
    return loudness


def _repeats(times: Ints, gaps: Ints, top: Floats) -> tuple[Floats, Floats]:
    """Whether each onset recurs at each lag, earlier and later; and how often any do."""
    sought = times[:, None] + np.concatenate([-_LAGS, _LAGS])
    other = np.searchsorted(times, sought).clip(max=len(times) - 1)
    inside = (sought >= 0) & (sought <= times[-1])
    struck = times[other] == sought
    as_long = struck & (gaps[other] == gaps[:, None])
    as_high = struck & (top[other] == top[:, None])
    motion = np.sign(np.diff(top, append=top[-1]))
    alike = as_long & (motion[other] == motion[:, None])
    shares = np.array([struck, as_long, as_high, alike]).sum(axis=1) / (inside.sum(axis=0) + 2)
    shares = shares[:, : len(_LAGS)]
    local = np.hstack([struck - 1.0 * inside, (1.0 * as_long + as_high + alike) / 2])
    return local, 4 * (shares - shares.mean(axis=1, keepdims=True)).ravel()


def _folded(times: Ints, accents: list[Floats]) -> Floats:
    """For each period: how often this point of the cycle is struck, and how heavily."""
    cell = (times[:, None] % _PERIODS + np.cumsum(_PERIODS) - _PERIODS).ravel()
    shape = (len(times), len(_PERIODS))
    count = np.bincount(cell)[cell].reshape(shape)
    cycles = times[:, None] // _PERIODS + (times[-1] - times[:, None]) // _PERIODS + 1
    sums = (np.bincount(cell, np.repeat(accent - accent.mean(), shape[1])) for accent in accents)
    means = [total[cell].reshape(shape) * 2 / (count + 1) for total in sums]
    return np.hstack([3 * count / (cycles + 0.5) - 2, *means])
