"""Sampling a model within bands of syncopation and a range of note counts.

Drawing until a rhythm fits would take for ever in a syncopated band, which the model makes
rare. Instead many independent Metropolis chains each move one note at a time, under the
model's own probabilities and a rising penalty for lying outside the band.
"""

import numpy as np

from ictus.arrays import Flags, Floats, Ints
from ictus.courtesy import give_way
from ictus.generation.recipe import Recipe, rounded
from ictus.generation.scoring import grid_bits
from ictus.generation.target import Band
from ictus.jobs import Job, Progress
from ictus.profile import Profile

_FEWEST_CHAINS = 192
_SWEEPS = 4  # steps of a chain for each slot
_FEWEST_STEPS = 120
_PENALTY = (0.3, 12.0)  # first and last, for each bit outside the band
_SURVEY = 600  # random patterns that show what syncopation the notes allow
_TOP_SHARE = 0.95


class Search:
    """A pattern is a row of flags, one for each slot. Its first slot always has a note."""

    def __init__(self, recipe: Recipe, profile: Profile, step: int, notes: range) -> None:
        self.recipe, self.profile, self.step, self.notes = recipe, profile, step, notes
        self._rng = np.random.default_rng(recipe.seed)
        self._blank = recipe.blank_grid()
        self._end = recipe.blank_bars().end
        self._grid_slots = np.searchsorted(self._blank.time, np.arange(0, self._end, step))
        self.slots = len(self._grid_slots)
        #: Each pattern tried, packed, with its surprise in bits and its syncopation a bar.
        self.tried: dict[bytes, tuple[float, float]] = {}

    def survey(self) -> Band:
        """From the least syncopation met to where only one random pattern in twenty lies above."""
        random = self._measure(self._fit(np.zeros((_SURVEY, self.slots), np.bool_)))[1]
        self._measure(self._drawn(_SURVEY // 3))
        low = np.floor(10 * self.reach().low) / 10
        return Band(float(low), max(float(low), round(float(np.quantile(random, _TOP_SHARE)), 1)))

    def reach(self) -> Band:
        found = [syncopation for _, syncopation in self.tried.values()]
        return Band(round(min(found), 2), round(max(found), 2))

    def run(self, bands: list[Band], count: int) -> Job[list[list[Ints]]]:
        """For each band, the onsets of ``count`` different patterns, or of all that were found."""
        chains = max(2 * count, _FEWEST_CHAINS // len(bands))
        ends = yield from self.walk(bands, chains, 1 / self.recipe.wildness)
        chosen = self._choose(bands, ends, count)
        if any(len(level) < count for level in chosen):
            # The model's favourites are too few: look as hard at the patterns that it dislikes.
            yield from self.walk(bands, 2 * chains, 0)
            chosen = self._choose(bands, ends, count)
        return [[self.onsets(pattern) for pattern in level] for level in chosen]

    def walk(self, bands: list[Band], chains: int, heed: float) -> Job[list[list[bytes]]]:
        """For each band, each chain's last pattern inside it. ``heed`` weighs the surprise."""
        low, high = np.repeat(bands, chains, axis=0).T
        patterns = self._drawn(len(low))
        surprise, syncopation = self._measure(patterns)
        settled = np.zeros_like(patterns)
        steps = max(_FEWEST_STEPS, _SWEEPS * self.slots)
        for done, penalty in enumerate(np.geomspace(*_PENALTY, steps) * (1 + heed)):
            yield Progress(done, steps, "Searching for rhythms")
            proposed = self._changed(patterns)
            new_surprise, new_syncopation = self._measure(proposed)
            strayed = _outside(new_syncopation, low, high) - _outside(syncopation, low, high)
            cost = heed * (new_surprise - surprise) + penalty * self.recipe.bars * strayed
            taken = self._rng.random(len(cost)) < np.exp2(-np.maximum(cost, 0))
            patterns[taken] = proposed[taken]
            surprise[taken], syncopation[taken] = new_surprise[taken], new_syncopation[taken]
            inside = _outside(syncopation, low, high) == 0
            settled[inside] = patterns[inside]
        return [_packed(level[level[:, 0]]) for level in np.split(settled, len(bands))]

    def _choose(self, bands: list[Band], ends: list[list[bytes]], count: int) -> list[list[bytes]]:
        """Where chains ended on the same pattern, fill up from the rest by their probability."""
        tried = list(self.tried)
        surprise, syncopation = np.array(list(self.tried.values())).T
        # Sorting by exponential waiting times draws without replacement.
        waits = np.log2(-np.log1p(-self._rng.random(len(tried))))
        order = np.argsort(surprise / self.recipe.wildness + waits, kind="stable")
        chosen: list[list[bytes]] = []
        used: set[bytes] = set()
        for band, ended in zip(bands, ends, strict=True):
            inside = order[_outside(syncopation[order], *band) == 0][: count + len(used)]
            candidates = dict.fromkeys([*ended, *(tried[index] for index in inside)])
            chosen.append([pattern for pattern in candidates if pattern not in used][:count])
            used.update(chosen[-1])
        return chosen

    def _changed(self, patterns: Flags) -> Flags:
        """Move one note to an empty slot, or flip one slot; either is as likely as its undoing."""
        count = len(patterns)
        rows, changed = np.arange(count), patterns.copy()
        lots = self._rng.random(patterns.shape)[:, 1:]
        if not lots.size:
            return changed
        notes = 1 + np.argmax(lots + patterns[:, 1:], axis=1)
        rests = 1 + np.argmax(lots - patterns[:, 1:], axis=1)
        changed[rows, notes], changed[rows, rests] = patterns[rows, rests], patterns[rows, notes]
        if len(self.notes) > 1:
            flips = np.flatnonzero(self._rng.random(count) < 0.3)
            changed[flips] = patterns[flips]
            changed[flips, 1 + np.argmax(lots[flips], axis=1)] ^= True
        sizes = changed.sum(axis=1)
        return np.where(
            np.c_[(sizes >= self.notes[0]) & (sizes <= self.notes[-1])], changed, patterns
        )

    def _drawn(self, count: int) -> Flags:
        blank = self._blank.select(np.zeros(count, np.int64))
        drawn = self.profile.model(self.recipe.model).sample(blank, self._rng, self.recipe.wildness)
        patterns = np.zeros((count, self.slots), np.bool_)
        for piece in range(count):
            patterns[piece, rounded(drawn.onsets(piece), self.step, self._end) // self.step] = True
        return self._fit(patterns)

    def _fit(self, patterns: Flags) -> Flags:
        """Add or drop notes at random until each pattern has an allowed number."""
        sizes = patterns.sum(axis=1)
        allowed = self.notes[0] + (self._rng.random(len(sizes)) * len(self.notes)).astype(np.int64)
        sizes = np.where(sizes, np.clip(sizes, self.notes[0], self.notes[-1]), allowed)
        claims = self._rng.random(patterns.shape) + patterns
        claims[:, 0] = np.inf
        kept: Flags = np.argsort(np.argsort(-claims, axis=1), axis=1) < np.c_[sizes]
        return kept

    def _measure(self, patterns: Flags) -> tuple[Floats, Floats]:
        give_way()
        keys = _packed(patterns)
        fresh = {key: row for row, key in enumerate(keys) if key not in self.tried}
        if fresh:
            blank = self._blank.select(np.zeros(len(fresh), np.int64))
            piece, slot = np.nonzero(patterns[list(fresh.values())])
            grid = blank.with_notes(blank.piece_start[piece] + self._grid_slots[slot])
            surprise, syncopation = grid_bits(grid, self.recipe.model, self.profile)
            # Rounded, so that the last digits of a machine's logarithms decide nothing.
            bits = np.round([surprise, syncopation / self.recipe.bars], 6).tolist()
            self.tried.update(zip(fresh, zip(*bits, strict=True), strict=True))
        surprise, syncopation = np.array([self.tried[key] for key in keys]).T
        return surprise, syncopation

    def onsets(self, pattern: bytes) -> Ints:
        return np.flatnonzero(np.unpackbits(np.frombuffer(pattern, np.uint8))) * self.step


def _packed(patterns: Flags) -> list[bytes]:
    return [row.tobytes() for row in np.packbits(patterns, axis=1)]


def _outside(values: Floats, low: Floats | float, high: Floats | float) -> Floats:
    return np.abs(values - np.clip(values, low, high))
