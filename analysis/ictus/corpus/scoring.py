"""Every piece of a corpus under one model and profile, and under the classic measures."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ictus.arrays import Floats, Ints
from ictus.corpus.collection import Corpus
from ictus.corpus.columns import Amount
from ictus.corpus.pieces import Piece
from ictus.courtesy import giving_way
from ictus.grid import offsets, ranges
from ictus.jobs import Job, Progress
from ictus.measures import MEASURES, Blank, measure, number
from ictus.models import DEFAULT_MODEL, model_info
from ictus.profile import DEFAULT_PROFILE, Profile, load_profile
from ictus.scoring import score_pieces

SYNCOPATION, SURPRISE = ".syncopation", ".surprise"
CLASSIC = {f".{name}": each for name, each in MEASURES.items()}
_BARS_IN_A_STEP = 1500
_PASSAGE_BARS = 2


@dataclass(frozen=True, eq=False)
class Scores:
    """Made whole or not at all, so that two models' numbers never meet in one figure."""

    corpus: Corpus
    model: str
    profile: Profile
    syncopation: Amount
    surprise: Amount
    bits: NDArray[np.float32]  # the syncopation of each onset in the corpus; NaN if it has none
    kept_in: int  # pieces that trained the profile, and could not be left out

    @property
    def method(self) -> str:
        return f"{model_info(self.model).title} model, {self.profile.name} profile"

    @property
    def notice(self) -> str:
        if not self.profile.remembers_pieces:
            return ""
        if not self.profile.can_leave_out(self.model):
            return "This model cannot leave out a piece that trained it; such a piece scores low."
        told = "A piece that trained the profile is scored with itself left out"
        if self.kept_in:
            return f"{told}, except {self.kept_in:,} that trained it with other bars or parts."
        return f"{told}."

    def bits_of(self, line: int) -> NDArray[np.float32]:
        return self.bits[self.corpus.line_note[line] : self.corpus.line_note[line + 1]]

    def hottest(self, lines: Ints) -> tuple[int, int, int] | None:
        """The most syncopated two bars in some parts of a piece: first, last, and hottest part."""
        bars = self.corpus.piece_of(lines[0]).bars
        heat = np.zeros((len(lines), len(bars)))
        for row, line in zip(heat, lines, strict=True):
            bits = np.nan_to_num(self.bits_of(line))
            row += np.bincount(bars.index(self.corpus.lines[line].onsets), bits, len(bars))
        heat[:, bars.irregular] = 0
        width = min(_PASSAGE_BARS, len(bars))
        totals = np.convolve(heat.sum(axis=0), np.ones(width), "valid")
        first = int(totals.argmax())
        hottest = lines[heat[:, first : first + width].sum(axis=1).argmax()]
        part = int(self.corpus.line_part[hottest])
        return (first, first + width - 1, part) if totals[first] > 0 else None


def score_corpus(
    corpus: Corpus, model: str = DEFAULT_MODEL, profile: Profile | str = DEFAULT_PROFILE
) -> Job[Scores]:
    """The numbers of ``analyze``, for many pieces at a time."""
    yield Progress(0, len(corpus.pieces))
    profile = load_profile(profile)
    bits = np.full(corpus.line_note[-1], math.nan, np.float32)
    totals = np.full((2, len(corpus.lines)), math.nan)
    kept_in = 0
    # Leaving a piece out refits the model, so such steps take fewer pieces.
    for batch in _batches(corpus, _BARS_IN_A_STEP // (8 if profile.remembers_pieces else 1)):
        yield Progress(int(batch[0]), len(corpus.pieces))
        lines = ranges(
            corpus.piece_line[batch], corpus.piece_line[batch + 1] - corpus.piece_line[batch]
        )
        sizes = corpus.line_note[lines + 1] - corpus.line_note[lines]
        found, not_left_out = _score([corpus.pieces[index] for index in batch], model, profile)
        kept_in += not_left_out
        bits[ranges(corpus.line_note[lines], sizes)] = found[0]
        owner = np.repeat(np.arange(len(lines)), sizes)
        totals[:, lines] = [np.bincount(owner, np.nan_to_num(each), len(lines)) for each in found]

    notes = np.array([line.notes for line in corpus.lines], np.float64)
    totals[:, notes == 0] = math.nan
    reasons = _reasons(corpus)
    no_opinion = bool(notes.any() and np.isnan(bits).all())
    if no_opinion:
        totals[0] = math.nan
    silent = f"The {model_info(model).title} model has no opinion on syncopation, only on surprise."
    syncopation = Amount(
        SYNCOPATION,
        "Syncopation",
        "bits per note",
        "The part of a note's surprise that comes from going against the meter.",
        totals[0],
        notes,
        [silent] * len(notes) if no_opinion else reasons,
    )
    explanation = "How unexpected the average note is, whether it is syncopated or merely rare."
    surprise = Amount(SURPRISE, "Surprise", "bits per note", explanation, totals[1], notes, reasons)
    return Scores(corpus, model, profile, syncopation, surprise, bits, kept_in)


def measure_corpus(corpus: Corpus) -> Job[list[Amount]]:
    """The classic measures of each part. A piece has the mean of its parts'."""
    values = np.full((len(CLASSIC), len(corpus.lines)), math.nan)
    reasons = [_reasons(corpus) for _ in giving_way(CLASSIC)]
    for line, part in enumerate(corpus.line_part.tolist()):
        yield Progress(line, len(corpus.lines))
        piece = corpus.piece_of(line)
        if piece.unscored:
            continue
        measured = measure(piece.rhythm(part), counted=piece.lines[part].counted)
        for row, found in enumerate(measured.values()):
            values[row, line] = number(found.piece)
            if isinstance(found.piece, Blank):
                reasons[row][line] = reasons[row][line] or found.piece
    ones = np.ones(len(corpus.lines))
    return [
        Amount(name, each.title, "", each.explanation, values[row], ones, reasons[row])
        for row, (name, each) in enumerate(CLASSIC.items())
    ]


def _reasons(corpus: Corpus) -> list[str]:
    return [
        piece.unscored or ("" if line.notes else "It has no notes in a bar whose beats are known.")
        for piece in corpus.pieces
        for line in piece.lines
    ]


def _batches(corpus: Corpus, most_bars: int) -> Iterator[Ints]:
    batch, bars = [], 0
    for index, piece in enumerate(corpus.pieces):
        if not piece.unscored and piece.lines:
            batch.append(index)
            bars += len(piece.bars) * len(piece.lines)
        if bars >= most_bars:
            yield np.array(batch)
            batch, bars = [], 0
    if batch:
        yield np.array(batch)


def _score(pieces: Sequence[Piece], model: str, profile: Profile) -> tuple[Floats, int]:
    """Two rows, syncopation and surprise, for every onset; NaN in a bar that does not count.

    Also how many of the pieces trained the profile and were not left out.
    """
    wholes = (piece.chosen() for piece in pieces)
    found = score_pieces([piece.sounding() for piece in pieces], model, profile, wholes)
    counted = [line.counted[each.bars.index(line.onsets)] for each in pieces for line in each.lines]
    bits = np.where(np.concatenate(counted), [found.syncopation, found.surprise], math.nan)
    left_out = found.left_out[offsets([len(piece.lines) for piece in pieces])[:-1]]
    is_member = np.array([piece.identity in profile.members for piece in pieces])
    return bits, int((is_member & ~left_out).sum())
