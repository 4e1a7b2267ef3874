"""Every note of a score under one model and profile, and the summaries drawn from that."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from functools import partial

import numpy as np

from ictus.arrays import Flags, Floats, Ints, frozen
from ictus.errors import IctusError
from ictus.membership import identity_of
from ictus.models import DEFAULT_MODEL, MODELS
from ictus.profile import DEFAULT_PROFILE, Profile, load_profile, metered_lines
from ictus.rhythm import Rhythm
from ictus.score import Score, Timing
from ictus.scoring import Scorer, Sounding
from ictus.threads import thread_pool
from ictus.workers import cores

FREE_TIME = "It was played in free time, so its barlines mean nothing until its beats are found."
NO_METER = "It has no meter, so there is nothing to measure its rhythm against."
_BARS_WORTH_THREADS = 400
_LEAST_RANKED = 0.05  # bits; less would be shown as 0.0


class Lens(StrEnum):
    SYNCOPATION = "syncopation"
    SURPRISE = "surprise"


@dataclass(frozen=True, slots=True)
class Summary:
    """Totals in bits over the notes and bars that count; NaN where there is no such number."""

    notes: int
    bars: float  # by length, so a pickup is a fraction; of several lines, each line's are counted
    surprise: float
    syncopation: float
    opening: float  # not included in surprise

    def total(self, lens: Lens) -> float:
        return self.surprise if lens == Lens.SURPRISE else self.syncopation

    def per_note(self, lens: Lens) -> float:
        return self.total(lens) / self.notes if self.notes else np.nan

    def per_bar(self, lens: Lens) -> float:
        return self.total(lens) / self.bars if self.bars else np.nan


@dataclass(frozen=True, slots=True, eq=False)
class Line:
    """One part, or a composite rhythm. Each array has a value for each onset."""

    name: str
    parts: tuple[int, ...]
    rhythm: Rhythm
    duration: Ints  # ticks: of the longest note that starts there; of a drum hit, until the next
    bar: Ints  # row in the bar table
    beat: Floats
    surprise: Floats  # bits; NaN where there is no meter
    syncopation: Floats  # also NaN where the model has no opinion
    moved: Flags  # scored at the nearest place that the models know
    unseen: Flags  # a learned grammar never met such a note
    counted: Flags  # in a bar whose beats are known
    opening: float  # bits for the silence before the first note's share
    counted_bars: Flags  # one for each bar
    judges_meter: bool

    def __len__(self) -> int:
        return len(self.rhythm)

    @property
    def onset(self) -> Ints:
        return self.rhythm.onsets

    def heat(self, lens: Lens) -> Floats:
        """What to show: surprise, where the model has no opinion on syncopation."""
        return self.syncopation if lens == Lens.SYNCOPATION and self.judges_meter else self.surprise

    def bar_heat(self, lens: Lens) -> Floats:
        """The total of the notes that start in each bar; NaN for a bar that does not count."""
        heat = np.where(self.counted, self.heat(lens), 0)
        totals = np.bincount(self.bar, heat, len(self.counted_bars))
        return np.where(self.counted_bars, totals, np.nan)

    @property
    def summary(self) -> Summary:
        bars = round(float(self.rhythm.bars.shares[self.counted_bars].sum()), 9)
        surprise, syncopation = (
            float(bits[self.counted].sum()) if bars and known else np.nan
            for bits, known in ((self.surprise, True), (self.syncopation, self.judges_meter))
        )
        return Summary(int(self.counted.sum()), bars, surprise, syncopation, self.opening)


@dataclass(frozen=True, slots=True)
class HotNote:
    line: int
    note: int
    bits: float
    start: int  # ticks
    end: int


@dataclass(frozen=True, slots=True)
class Passage:
    first_bar: int  # rows in the bar table, both included
    last_bar: int
    line: int  # the hottest there
    bits: float  # of all lines
    start: int  # ticks
    end: int


@dataclass(frozen=True, slots=True, eq=False)
class Analysis:
    score: Score
    model: str
    profile: Profile
    lines: tuple[Line, ...]
    scorer: Scorer

    @property
    def left_out(self) -> bool:
        return self.scorer.left_out

    @property
    def blank_reason(self) -> str:
        """Why no note has a number, or "" if they do."""
        return blank_reason(self.score)

    @property
    def judges_meter(self) -> bool:
        return self.scorer.meter_model is not None

    def shown_lens(self, lens: Lens) -> Lens:
        return Lens(lens) if self.judges_meter else Lens.SURPRISE

    def notices(self, lens: Lens = Lens.SYNCOPATION) -> list[str]:
        """What someone looking through this lens should be told."""
        if self.blank_reason or self.shown_lens(lens) == lens:
            return self.cautions
        title = MODELS[self.model].title
        return [
            f"The {title} model has no opinion on syncopation, only on surprise.",
            *self.cautions,
        ]

    @property
    def cautions(self) -> list[str]:
        """The notices that are about this piece, under either lens."""
        if self.blank_reason:
            return [self.blank_reason]
        trained = f"This piece helped to train {self.profile.name}"
        if self.left_out:
            return [f"{trained}, so it is scored with itself left out."]
        if self.scorer.in_training:
            title = MODELS[self.model].title
            return [
                f"{trained}. The {title} model cannot leave it out, so its surprise is too low."
            ]
        if self.profile.remembers_pieces and identity_of(self.score) in self.profile.members:
            return [f"{trained}, but with other bars or parts, so it cannot be left out."]
        return []

    @property
    def summary(self) -> Summary:
        each = [line.summary for line in self.lines]
        return Summary(
            sum(line.notes for line in each),
            sum(line.bars for line in each),
            sum(line.surprise for line in each),
            sum(line.syncopation for line in each),
            sum(line.opening for line in each),
        )

    def hottest_notes(self, lens: Lens = Lens.SYNCOPATION, count: int = 20) -> list[HotNote]:
        found = []
        for index, line in enumerate(self.lines):
            heat = self._ranked_heat(line, lens)
            least = np.sort(heat[heat >= _LEAST_RANKED])[-count:].min(initial=np.inf)
            hot = np.flatnonzero(heat >= least)
            for note in hot[np.argsort(-heat[hot], kind="stable")[:count]].tolist():
                start, bits = int(line.onset[note]), float(heat[note])
                found.append(HotNote(index, note, bits, start, start + int(line.duration[note])))
        return sorted(found, key=lambda hot: (-hot.bits, hot.start, hot.line))[:count]

    def hottest_passages(
        self, lens: Lens = Lens.SYNCOPATION, count: int = 10, *, bars: int = 2
    ) -> list[Passage]:
        """The runs of this many bars with the most heat, none overlapping."""
        table = self.score.bars
        bars = min(bars, len(table))
        by_line = np.zeros((len(self.lines), len(table)))
        for row, line in zip(by_line, self.lines, strict=True):
            row += np.bincount(line.bar, self._ranked_heat(line, lens), len(table))
        totals = np.convolve(by_line.sum(axis=0), np.ones(bars), "valid")
        found: list[Passage] = []
        while len(found) < count and totals.max() >= _LEAST_RANKED:
            first = int(totals.argmax())
            last = first + bars - 1
            hottest = int(by_line[:, first : last + 1].sum(axis=1).argmax())
            span = int(table.start[first]), int(table.start[last] + table.length[last])
            found.append(Passage(first, last, hottest, float(totals[first]), *span))
            totals[max(first - bars + 1, 0) : last + 1] = 0
        return found

    def _ranked_heat(self, line: Line, lens: Lens) -> Floats:
        """Without surprise that is only a long rest."""
        ranked = line.counted
        if self.shown_lens(lens) == Lens.SURPRISE:
            ranked = ranked & (np.diff(line.bar, append=len(self.score.bars)) <= 1)
        return np.where(ranked, line.heat(lens), 0)


def analyze(
    score: Score,
    *,
    model: str = DEFAULT_MODEL,
    profile: Profile | str = DEFAULT_PROFILE,
    parts: Iterable[int] | None = None,
    composite: bool = False,
) -> Analysis:
    """Score each of these parts (from 0; by default all), or their composite rhythm."""
    chosen = tuple(range(len(score.parts)) if parts is None else parts)
    if missing := [part for part in chosen if not 0 <= part < len(score.parts)]:
        raise IctusError(f"there is no part {missing[0] + 1}; the score has {len(score.parts)}")
    profile = load_profile(profile)
    own = profile.members.trained_lines(metered_lines(score)) if profile.remembers_pieces else None
    scorer = Scorer.of(model, profile, without=own)
    groups = [chosen] if composite and chosen else [(part,) for part in chosen]
    score_line = partial(_score_line, score, scorer=scorer)
    if len(groups) > 1 and len(score.bars) >= _BARS_WORTH_THREADS:
        with thread_pool(cores()) as threads:
            lines = tuple(threads.map(score_line, groups))
    else:
        lines = tuple(map(score_line, groups))
    return Analysis(score, model, profile, lines, scorer)


def _score_line(score: Score, parts: tuple[int, ...], scorer: Scorer) -> Line:
    sounding = Sounding.of(score, parts)
    rhythm, bars = sounding.rhythm, sounding.rhythm.bars
    scores = scorer.score_lines([sounding])
    bar = bars.index(rhythm.onsets)
    counted = counted_bars(score, parts)
    return Line(
        name=score.parts[parts[0]].name if len(parts) == 1 else "Composite",
        parts=parts,
        rhythm=rhythm,
        duration=sounding.duration,
        bar=bar,
        beat=bars.beat(rhythm.onsets),
        surprise=frozen(scores.surprise),
        syncopation=frozen(scores.syncopation),
        moved=scores.moved,
        unseen=scores.unseen,
        counted=counted[bar],
        opening=float(scores.opening[0]),
        counted_bars=counted,
        judges_meter=scorer.meter_model is not None,
    )


def counted_bars(score: Score, parts: Iterable[int]) -> Flags:
    """Those whose beats are known, for these parts.

    A bar that a doubtful range touches is left out whole, so that per-bar figures stay fair.
    """
    bars = score.bars
    metered = np.array([meter is not None and not blank_reason(score) for meter in bars.meters])
    counted: Flags = metered[bars.rows["meter"]] & ~bars.irregular & ~score.doubted_bars(parts)
    return counted


def blank_reason(score: Score) -> str:
    if score.timing is Timing.FREE:
        return FREE_TIME
    return "" if score.has_meter else NO_METER
