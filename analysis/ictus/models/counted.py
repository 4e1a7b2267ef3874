"""Models that decide slot by slot, with chances counted from the training music."""

from abc import abstractmethod
from functools import cached_property
from typing import Annotated, ClassVar, Self

import msgspec
import numpy as np

from ictus.arrays import Floats, Ints
from ictus.courtesy import give_way
from ictus.errors import IctusError
from ictus.grid import Grid
from ictus.jobs import Job, Progress
from ictus.lattice import Lattice
from ictus.meter import Meter
from ictus.models.base import Costs, Model, Remark
from ictus.models.counts import FAMILY, OFF_BEAT, ROLE, Chances, Counts, place_keys
from ictus.wording import bits, percent, slot_name

_WORTH_MENTIONING = 0.05  # bits


class _Stored(msgspec.Struct):
    shortest: Annotated[int, msgspec.Meta(ge=6)]
    triplets: bool
    meters: list[str]
    counts: bytes


class CountedModel(Model):
    # Key masks from the broadest kind of slot to the narrowest, which is the model's own.
    backoff: ClassVar[tuple[int, ...]]

    def __init__(self, counts: Counts, lattice: Lattice, meters: tuple[Meter, ...]) -> None:
        self.counts, self.lattice, self.meters = counts, lattice, meters

    @classmethod
    @abstractmethod
    def states(cls, grid: Grid) -> Ints:
        """For each slot, what the model knows of the notes around it."""

    @classmethod
    def fit(cls, grid: Grid) -> Job[Self]:
        counts, done = Counts.none(), 0
        for chunk in grid.chunks():
            yield Progress(done, len(grid))
            counts, done = counts.plus(cls._count(chunk)), done + len(chunk)
        return cls(counts, grid.lattice, tuple(sorted(grid.meters, key=str)))

    def costs(self, grid: Grid) -> Costs:
        keys, index = self._kinds(grid)
        give_way()
        chance = self.chances(keys)
        return Costs.from_chances(
            grid, chance if index is None else chance[index], by_interval=self.by_interval
        )

    @property
    def parameters(self) -> int:
        """One for each kind of slot that it met; most that the full lattice allows never occur."""
        return len(self.counts.keys)

    def description_length(self) -> tuple[float, float]:
        return self.counts.description_length()

    def without(self, grid: Grid) -> Self | None:
        counts = self.counts
        for chunk in grid.chunks():
            counts = counts.plus(self._count(chunk), -1)
        return type(self)(counts, self.lattice, self.meters) if counts.is_sound else None

    def encode(self) -> bytes:
        meters = [str(meter) for meter in self.meters]
        return msgspec.json.encode(
            _Stored(self.lattice.shortest, self.lattice.triplets, meters, self.counts.pack())
        )

    @classmethod
    def decode(cls, stored: bytes) -> Self:
        fields = msgspec.json.decode(stored, type=_Stored)
        lattice = Lattice(fields.shortest, fields.triplets)
        return cls(Counts.unpack(fields.counts), lattice, tuple(map(Meter.parse, fields.meters)))

    def remarks(self, grid: Grid, note: int, style: str) -> list[Remark]:
        states, first, end = self.states(grid), int(grid.notes[note]), int(grid.note_end[note])
        slots = np.arange(first, min(end + 1, grid.size))
        keys = (grid_keys(grid)[grid.place[slots]] | states[slots]) & self.backoff[-1]
        chance, texts = self.chances(keys), []
        onset = end if self.by_interval else first
        if onset < grid.size:
            notes, seen = (int(count[0]) for count in self.counts.at(keys[[onset - first]]))
            here = chance[onset - first]
            evidence = f"a note in {notes:,} of {seen:,} such places"
            if not seen:
                evidence = "no such place, so similar ones stand in"
            given = "Where the silence has lasted that long, " if self.by_interval else ""
            texts.append(
                f"{self.situation(grid, onset, int(states[onset]))}. {given}{style} has "
                f"{evidence}; the model's chance is {percent(here)}: {bits(-np.log2(here))}."
            )
        silence = -np.log2(1 - chance[1 : end - first])
        if silence.sum() >= _WORTH_MENTIONING:
            worst = int(silence.argmax())
            texts.append(
                f"The silence until {'the next note' if end < grid.size else 'the end'} costs "
                f"{bits(silence.sum())}. The likeliest place for a note in it was "
                f"{slot_name(grid, first + 1 + worst)} ({percent(chance[1 + worst])})."
            )
        return [Remark(text) for text in texts]

    @abstractmethod
    def situation(self, grid: Grid, slot: int, state: int) -> str:
        """What the model knows about a slot that holds a note."""

    @cached_property
    def chances(self) -> Chances:
        return Chances(self.counts, self.backoff)

    def tempered(self, keys: Ints, temperature: float) -> Floats:
        """Chances pulled towards, or pushed from, a level's usual rate of notes (at most a half).

        Pulling them towards a half instead would fill a wild bar with 32nds, not with syncopation.
        """
        if not 0 < temperature < np.inf:
            raise IctusError("the temperature must be above 0")
        chance = self.chances(keys)
        if temperature == 1:
            return chance
        usual = np.minimum(_log_odds(self._usual(keys)), 0)
        log_odds = usual + (_log_odds(chance) - usual) / temperature
        tempered: Floats = (1 + np.tanh(log_odds / 2)) / 2
        if temperature > 1:
            return tempered
        # Taming only fills beats and thins what lies between, lest runs or rests feed themselves.
        on_beat = ((keys & FAMILY) < OFF_BEAT) & bool(self.backoff[-1] & FAMILY)
        return np.where(on_beat, np.maximum(tempered, chance), np.minimum(tempered, chance))

    @cached_property
    def _usual(self) -> Chances:
        return Chances(self.counts, tuple(mask & ROLE for mask in self.backoff))

    @classmethod
    def _kinds(cls, grid: Grid) -> tuple[Ints, Ints | None]:
        """A key for each slot; or, where that is shorter, all keys and each slot's index."""
        states, by_place = cls.states(grid), grid_keys(grid)
        width = int(states.max(initial=0)) + 1
        if len(by_place) * width >= grid.size:
            return (by_place[grid.place] | states) & cls.backoff[-1], None
        index = grid.place * width
        index += states
        return (by_place[:, None] | np.arange(width)).ravel() & cls.backoff[-1], index

    @classmethod
    def _count(cls, grid: Grid) -> Counts:
        keys, index = cls._kinds(grid)
        if index is None:
            kinds, slots = np.unique(keys, return_counts=True)
            notes = np.bincount(np.searchsorted(kinds, keys[grid.notes]), minlength=len(kinds))
            return Counts(kinds, notes, slots)
        slots = np.bincount(index, minlength=len(keys))
        notes = np.bincount(index[grid.notes], minlength=len(keys))
        return Counts.gather(keys[slots > 0], notes[slots > 0], slots[slots > 0])


def grid_keys(grid: Grid) -> Ints:
    """The key of each row of ``grid.places``."""
    keys = [place_keys(meter, grid.lattice) for meter in grid.meters]
    return np.concatenate([np.zeros(0, np.int64), *keys])


def _log_odds(chance: Floats) -> Floats:
    return np.log(chance / (1 - chance))
