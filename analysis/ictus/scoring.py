"""A model and a profile joined, to give both lenses for any grid."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields, replace

import numpy as np

from ictus.arrays import Flags, Floats, Ints
from ictus.courtesy import give_way
from ictus.grid import Grid, lay
from ictus.lattice import NOWHERE, UNITS
from ictus.membership import Lines
from ictus.models import DEFAULT_MODEL, Costs, Model, model_info
from ictus.models.position import Metrical
from ictus.profile import DEFAULT_PROFILE, Profile, load_profile
from ictus.rhythm import Rhythm
from ictus.score import Score, Timing
from ictus.syncopation import Syncopation, find_syncopation


@dataclass(frozen=True, slots=True)
class Sounding:
    """A line's rhythm, and for how many ticks each of its onsets is heard."""

    rhythm: Rhythm
    duration: Ints

    @staticmethod
    def of(score: Score, parts: Sequence[int]) -> "Sounding":
        """One part, or the composite of several. A chord lasts as long as its longest note."""
        rhythm, bars = score.rhythm(parts[0] if len(parts) == 1 else parts), score.bars
        gaps = np.diff(rhythm.onsets, append=bars.end)
        duration = np.zeros(len(rhythm), np.int64)
        for part in (score.parts[index] for index in parts):
            onset, lengths = (
                np.searchsorted(rhythm.onsets, part.notes["onset"]),
                part.notes["duration"],
            )
            if part.is_drums:
                # A hit has no length of its own: it is heard until the next, if that is in a bar.
                in_reach = gaps[onset] <= bars.length[bars.index(part.notes["onset"])]
                lengths = np.where(in_reach, gaps[onset], 0)
            np.maximum.at(duration, onset, lengths.copy())  # a packed field takes the slow path
        if score.timing is Timing.FREE:
            rhythm = Rhythm(rhythm.onsets, replace(bars, meters=(None,) * len(bars.meters)))
        return Sounding(rhythm, duration)


@dataclass(frozen=True, slots=True)
class OnsetScores:
    """A value for each onset of some lines, end to end. Bits are NaN where there is no meter."""

    surprise: Floats
    syncopation: Floats
    moved: Flags
    unseen: Flags
    # One for each line:
    opening: Floats
    in_training: Flags  # its piece helped to train the profile
    left_out: Flags  # and the model could leave it out


@dataclass(frozen=True, slots=True)
class Scored:
    """Both lenses for each note of a grid."""

    costs: Costs  # costs.notes is the surprise
    syncopation: Syncopation | None  # None where the model has no opinion

    @property
    def syncopation_bits(self) -> Floats:
        return self.syncopation.bits if self.syncopation else np.full(len(self.costs.notes), np.nan)


@dataclass(frozen=True, slots=True)
class Scorer:
    model: Model
    meter_model: Model | None  # the one that judges syncopation: usually the same
    rates: Metrical
    in_training: bool
    left_out: bool

    @staticmethod
    def of(
        model: str = DEFAULT_MODEL,
        profile: Profile | str = DEFAULT_PROFILE,
        *,
        without: Grid | None = None,
    ) -> "Scorer":
        """``without`` is training music to leave out, if the model can forget."""
        info, fitted = model_info(model), load_profile(profile)
        judge = info.syncopation_from or (model if info.knows_meter else None)
        models = {name: fitted.model(name) for name in (model, judge or model, "metrical")}
        left_out = False
        for name in models:
            if without is not None and (forgetful := fitted.model_without(name, without)):
                models[name], left_out = forgetful, left_out or name == model
        rates = models["metrical"]
        assert isinstance(rates, Metrical)
        meter_model = models[judge] if judge else None
        return Scorer(models[model], meter_model, rates, without is not None, left_out)

    def score(self, grid: Grid, held: Floats | None = None, moved: Flags | None = None) -> Scored:
        costs, judge = self.model.costs(grid), self.meter_model
        if judge is None:
            return Scored(costs, None)
        give_way()
        chance = costs.chance if judge is self.model else judge.costs(grid).chance
        if chance is None:
            return Scored(costs, None)
        give_way()
        found = find_syncopation(
            grid, chance, by_interval=judge.by_interval, rates=self.rates, held=held, moved=moved
        )
        return Scored(costs, found)

    def score_lines(self, lines: Sequence[Sounding]) -> OnsetScores:
        grid, note, scored, moved = self.trace(lines)
        # Onsets that share a slot share its cost. NOWHERE picks the appended value.
        sharing = np.bincount(note[note != NOWHERE], minlength=len(grid.notes))
        unseen = scored.costs.unseen
        return OnsetScores(
            np.append(scored.costs.notes / sharing, np.nan)[note],
            np.append(scored.syncopation_bits / sharing, np.nan)[note],
            moved,
            np.zeros(len(note), np.bool_) if unseen is None else np.append(unseen, False)[note],
            np.where(np.diff(grid.piece_start), scored.costs.opening, np.nan),
            np.full(len(lines), self.in_training),
            np.full(len(lines), self.left_out),
        )

    def trace(self, lines: Sequence[Sounding]) -> tuple[Grid, Ints, Scored, Flags]:
        """The lines' grid, each onset's note in it, the notes' scores, and the moved onsets."""
        laid = lay([line.rhythm for line in lines])
        give_way()
        lengths = [line.duration * UNITS / line.rhythm.bars.ticks_per_quarter for line in lines]
        metered, count = laid.note != NOWHERE, len(laid.grid.notes)
        held, moved = np.zeros(count), np.zeros(count, np.bool_)
        held[laid.note[metered]] = (np.concatenate([[], *lengths]) + laid.late)[metered]
        moved[laid.note[metered]] = laid.moved[metered]
        return laid.grid, laid.note, self.score(laid.grid, held, moved), laid.moved


def score_pieces(
    pieces: Sequence[Sequence[Sounding]],
    model: str = DEFAULT_MODEL,
    profile: Profile | str = DEFAULT_PROFILE,
    wholes: Iterable[Lines] | None = None,
) -> OnsetScores:
    """What ``analyze`` gives for each line of many pieces, in one pass where it can.

    By ``wholes``, the ``metered_lines`` of each, a profile knows those that it was trained on.
    """
    profile = load_profile(profile)
    if not (pieces and profile.remembers_pieces):
        return Scorer.of(model, profile).score_lines([line for piece in pieces for line in piece])
    each = []
    bare = (Lines(line.rhythm for line in piece) for piece in pieces)
    for piece, whole in zip(pieces, bare if wholes is None else wholes, strict=True):
        own = profile.members.trained_lines(whole)
        each.append(Scorer.of(model, profile, without=own).score_lines(piece))
    return OnsetScores(
        *(np.concatenate([getattr(s, field.name) for s in each]) for field in fields(OnsetScores))
    )
