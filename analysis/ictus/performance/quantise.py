"""Moving played notes to the subdivisions of their beat.

Each beat of each player takes one division, the one that best explains its notes. How often
each division occurs, how loose the playing is and how far it sits ahead of the click are all
learned from the take, so a sloppy sixteenth is not read as a triplet in straight music.
"""

from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from math import gcd
from typing import NamedTuple

import numpy as np

from ictus.arrays import Flags, Floats, Ints
from ictus.courtesy import give_way
from ictus.performance.ornaments import settle_ornaments


class Grid(StrEnum):
    AUTO = "auto"
    STRAIGHT = "straight"
    EIGHTHS = "eighths"
    SIXTEENTHS = "sixteenths"
    TRIPLETS = "triplets"
    SWUNG_EIGHTHS = "swung eighths"
    SWUNG_SIXTEENTHS = "swung sixteenths"


class Division(NamedTuple):
    slots: int
    swing: float = 0.5  # the share of each pair of slots that the first takes


# How common each division is before the take is heard.
_SIMPLE = {2: 0.4, 4: 0.45, 3: 0.08, 8: 0.03, 6: 0.03, 5: 0.002, 12: 0.003, 16: 0.003}
_COMPOUND = {3: 0.5, 6: 0.42, 12: 0.04, 2: 0.02, 9: 0.01, 4: 0.005, 24: 0.002}
_SIMPLE_GRIDS = {
    Grid.STRAIGHT: (2, 4, 8, 16),
    Grid.EIGHTHS: (2,),
    Grid.SIXTEENTHS: (2, 4),
    Grid.TRIPLETS: (3, 6),
}
_COMPOUND_GRIDS = {Grid.STRAIGHT: (3, 6, 12, 24), Grid.EIGHTHS: (3,), Grid.SIXTEENTHS: (3, 6)}
_SWUNG_SLOTS = {Grid.SWUNG_EIGHTHS: 2, Grid.SWUNG_SIXTEENTHS: 4}
_SWINGS = (0.58, 0.62, 2 / 3, 0.7)
_FEWEST_SWUNG_BEATS = 6
_FASTEST_SLOT = 0.04  # seconds; nobody places notes more finely
_USUAL_SPREAD, _LEAST_SPREAD, _MOST_LEAN = 0.018, 0.004, 0.05  # seconds
_COLLISION = 4.0  # nats, for putting two successive strokes of one voice in one slot
_PRIOR_BEATS = 12
_ROUNDS = 3


@dataclass(frozen=True, slots=True)
class Strokes:
    """Drum hits or chords, sorted by voice and then time."""

    position: Floats  # in beats from the start
    beat_seconds: Floats
    player: Ints  # whose notes share a division
    voice: Ints  # whose notes cannot share a slot

    def take(self, chosen: Flags) -> "Strokes":
        times = self.position[chosen], self.beat_seconds[chosen]
        return Strokes(*times, self.player[chosen], self.voice[chosen])


def quantise(
    strokes: Strokes, grid: Grid, *, compound: bool, find_swing: bool = True
) -> tuple[Floats, Grid]:
    """Each stroke's written position in beats, and the feel of the whole.

    Swung notes are written even, as in a jazz chart.
    """
    usual, grids = (_COMPOUND, _COMPOUND_GRIDS) if compound else (_SIMPLE, _SIMPLE_GRIDS)
    finest = max(4, float(np.median(strokes.beat_seconds)) / _FASTEST_SLOT)
    allowed = grids.get(grid, tuple(usual))
    prior = {Division(n): usual[n] for n in allowed if n <= finest or n == allowed[0]}
    take = _Take(strokes)
    fits, chosen = take.learn(prior)
    give_way()
    swung = None
    if not compound and (grid in _SWUNG_SLOTS or (grid is Grid.AUTO and find_swing)):
        swung = _swing(take, fits, grid)
    if swung:
        prior = {even: share / 8 for even, share in prior.items() if even.slots != swung.slots}
        fits, chosen = take.learn(prior | {swung: 0.9})
    give_way()
    written = take.written(fits, chosen)
    if swung:
        feel = Grid.SWUNG_EIGHTHS if swung.slots == 2 else Grid.SWUNG_SIXTEENTHS
    elif grid in grids:
        feel = grid
    else:
        between = written[written % 1 > 0]
        in_three = np.abs(between * 16 - np.rint(between * 16)) > 1e-6
        feel = (
            Grid.TRIPLETS if not compound and 2 * in_three.sum() > len(between) else Grid.STRAIGHT
        )
    plain = 6 if compound else 3 if feel in (Grid.TRIPLETS, Grid.SWUNG_EIGHTHS) else 4
    played = strokes.position - take.lean_in_beats
    heard = (played, strokes.beat_seconds, strokes.player, strokes.voice)
    return settle_ornaments(written, *heard, plain=plain, spread=take.spread), feel


class _Fit(NamedTuple):
    evidence: Floats  # log likelihood of each beat
    written: Floats  # of each stroke, within its beat
    error: Floats  # seconds late


class _Take:
    def __init__(self, strokes: Strokes) -> None:
        self.strokes = strokes
        self.beat = np.floor(strokes.position)
        self.phase = strokes.position - self.beat
        key = strokes.player * (int(self.beat.max()) + 2) + self.beat.astype(np.int64)
        self.group = np.unique(key, return_inverse=True)[1]
        self.same_voice = np.diff(strokes.voice) == 0
        self.lean, self.spread = 0.0, _USUAL_SPREAD

    @property
    def lean_in_beats(self) -> Floats:
        return self.lean / np.maximum(self.strokes.beat_seconds, 8 * _MOST_LEAN)

    def fit(self, division: Division) -> _Fit:
        played, written, weight = _slots(division)
        seconds = self.strokes.beat_seconds
        phase = self.phase - self.lean_in_beats
        left = np.searchsorted(played, phase).clip(1, len(played) - 1) - 1
        slots = np.stack([left, left + 1])
        errors = (phase - played[slots]) * seconds
        # Student's t with 7 degrees of freedom, so that one slip does not decide a beat.
        scores = weight[slots] - 4 * np.log1p((errors / self.spread) ** 2 / 7)
        later = scores[1] > scores[0]
        score, place = scores.max(axis=0), written[left + later]
        crowded = self.same_voice & (np.diff(self.beat + place) == 0)
        # A beat answers only for collisions inside it, or on the beat that it was early for.
        score[:-1] -= _COLLISION * crowded
        evidence = np.bincount(self.group, score).astype(np.float64)
        return _Fit(evidence, place, np.where(later, errors[1], errors[0]))

    def learn(self, prior: dict[Division, float]) -> tuple[dict[Division, _Fit], Ints]:
        usual = np.array(list(prior.values())) / sum(prior.values())
        shares = usual**0.25
        for _ in range(_ROUNDS):
            fits = {division: self.fit(division) for division in prior}
            evidence = np.array([fit.evidence for fit in fits.values()])
            # The prior keeps a say, since an unusual division can explain any looseness.
            chosen = (evidence + np.log(shares * usual**0.5)[:, None]).argmax(axis=0)
            shares = np.bincount(chosen, minlength=len(prior)) + _PRIOR_BEATS * usual
            error = self._pick([fit.error for fit in fits.values()], chosen)
            on_beat = self._pick([fit.written for fit in fits.values()], chosen) % 1 == 0
            lean = self.lean + error[on_beat].sum() / (on_beat.sum() + 4)
            self.lean = float(np.clip(lean, -_MOST_LEAN, _MOST_LEAN))
            spread = (1.25 * np.abs(error).sum() + 2 * _USUAL_SPREAD) / (len(error) + 2)
            self.spread = max(_LEAST_SPREAD, float(spread))
        return fits, chosen

    def written(self, fits: dict[Division, _Fit], chosen: Ints) -> Floats:
        return self.beat + self._pick([fit.written for fit in fits.values()], chosen)

    def _pick(self, columns: list[Floats], chosen: Ints) -> Floats:
        return np.array(columns)[chosen[self.group], np.arange(len(self.group))]


def _swing(take: _Take, even: dict[Division, _Fit], grid: Grid) -> Division | None:
    """The swing that fits best; unless it is asked for, only if it rules the take."""

    def best(*slots: int) -> Floats:
        rows = [even[Division(n)].evidence for n in slots if Division(n) in even]
        return np.asarray(np.max(rows, axis=0), np.float64)

    straight = best(2, 4)
    gains: dict[Division, float] = {}
    for slots in (_SWUNG_SLOTS[grid],) if grid in _SWUNG_SLOTS else (2, 4):
        triplet = best(3) if slots == 2 else best(3, 6)
        for swing in _SWINGS:
            swung = take.fit(Division(slots, swing)).evidence
            in_three = triplet > np.maximum(swung, straight) + 1
            wins = ((swung > straight + 1) & ~in_three).sum()
            losses = ((straight > swung + 1) & ~in_three).sum()
            rules = wins >= _FEWEST_SWUNG_BEATS and wins > 2 * losses and wins > in_three.sum()
            if rules or grid is not Grid.AUTO:
                gains[Division(slots, swing)] = np.maximum(swung, straight - 2).sum()
    return max(gains, key=gains.__getitem__) if gains else None


@cache
def _slots(division: Division) -> tuple[Floats, Floats, Floats]:
    """Where the slots are played and written, with the next beat, and their log shares."""
    count = division.slots
    index = np.arange(count + 1)
    weight = np.array([gcd(slot, count) / count for slot in index.tolist()]) ** 0.5
    played = (index + index % 2 * (2 * division.swing - 1)) / count
    return played, index / count, np.log(weight / weight[:-1].sum())
