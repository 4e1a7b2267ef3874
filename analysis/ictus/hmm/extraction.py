"""From scores to sequences: which notes make a sequence, and what a symbol says of each."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from statistics import mode
from typing import Annotated, TypeAlias

import numpy as np
from msgspec import Meta, Struct

from ictus.courtesy import giving_way
from ictus.errors import IctusError
from ictus.hmm.dataset import JOINER, Dataset, Origin
from ictus.hmm.viewpoints import OPENING, VIEWPOINTS, Line
from ictus.jobs import Job, Progress
from ictus.prose import count
from ictus.score import Mark, Score

UNITS = {
    "piece": "Piece",
    "phrase": "Phrase",
    "bar": "Bar",
    "ending": "Last notes of a phrase",
    "syllables": "Last syllables of a phrase",
}
COUNTED_UNITS = {"ending": "notes", "syllables": "syllables"}

_Doubt: TypeAlias = tuple[int, int, str]  # its first note, the note after it, and why


class Recipe(Struct, frozen=True):
    viewpoints: tuple[str, ...] = ("duration",)
    unit: str = "piece"
    last: Annotated[int, Meta(ge=1)] = 6  # notes or syllables, for the units that count them
    where: tuple[str, ...] = ()  # such as mode=1; a piece must meet them all
    top_part_only: bool = False

    def check(self) -> None:
        if not self.viewpoints:
            raise IctusError("choose at least one viewpoint")
        for name in self.viewpoints:
            if name not in VIEWPOINTS:
                raise IctusError(
                    f"there is no viewpoint '{name}'; choose from {', '.join(VIEWPOINTS)}"
                )
        if self.unit not in UNITS:
            raise IctusError(f"there is no unit '{self.unit}'; choose from {', '.join(UNITS)}")
        for condition in self.where:
            if "=" not in condition:
                raise IctusError(f"'{condition}' is not a condition such as mode=1")

    @property
    def in_words(self) -> str:
        unit = f"a {self.unit}"
        if self.unit in COUNTED_UNITS:
            unit = f"the last {count(self.last, COUNTED_UNITS[self.unit][:-1])} of a phrase"
        return f"A sequence is {unit}, in {'the top' if self.top_part_only else 'each'} part."

    @property
    def ordered_viewpoints(self) -> list[str]:
        return [name for name in VIEWPOINTS if name in self.viewpoints]


@dataclass(slots=True)
class Cuttings:
    """What one score gives."""

    sequences: list[list[str]] = field(default_factory=list)
    origins: list[Origin] = field(default_factory=list)
    left_out: Counter[str] = field(default_factory=Counter)  # how many, by what and why
    meters: Counter[str] = field(default_factory=Counter)  # bars in each
    tonic: int | None = None
    file: tuple[str, str] | None = None  # its name and checksum
    is_corrected: bool = False


def extract(scores: Sequence[Score], recipe: Recipe, title: str) -> Job[Dataset]:
    cuttings = []
    for done, score in enumerate(scores):
        yield Progress(done, len(scores), "Making sequences")
        cuttings.append(cut(recipe, score))
    return gather(cuttings, recipe, title)


def gather(cuttings: Sequence[Cuttings], recipe: Recipe, title: str) -> Dataset:
    left_out, meters = Counter[str](), Counter[str]()
    for one in cuttings:
        left_out.update(one.left_out)
        meters.update(one.meters)
    notes = [f"{why} ({times:,})" for why, times in left_out.items()]
    tonics = [one.tonic for one in cuttings if one.tonic is not None]
    sequences = [sequence for one in cuttings for sequence in one.sequences]
    if not sequences and notes:
        raise IctusError(f"{title}: nothing is left to learn from; left out: {'; '.join(notes)}")
    method = recipe.in_words
    if corrected := sum(one.is_corrected for one in cuttings):
        method += f" The analyst changed the meter, timing or parts of {count(corrected, 'piece')}."
    return Dataset.of(
        sequences,
        ", ".join([title, *recipe.where]),
        origins=[origin for one in cuttings for origin in one.origins],
        viewpoints=recipe.ordered_viewpoints,
        unit=recipe.unit,
        meter=max(meters, key=meters.__getitem__, default=""),
        tonic=mode(tonics or [0]),
        left_out=notes,
        method=method,
        files=(one.file for one in cuttings if one.file),
    )


def cut(recipe: Recipe, score: Score) -> Cuttings:
    recipe.check()
    cuttings = Cuttings()
    if unmet := [condition for condition in recipe.where if not _meets(score, condition)]:
        cuttings.left_out[f"pieces without {unmet[0]}"] += 1
        return cuttings
    viewpoints = [VIEWPOINTS[name] for name in recipe.ordered_viewpoints]
    sounding = [(index, part) for index, part in enumerate(score.parts) if len(part.notes)]
    for index, part in sounding[:1] if recipe.top_part_only else sounding:
        line = Line(score, part)
        try:
            columns = [viewpoint.values(line) for viewpoint in giving_way(viewpoints)]
            spans = list(_spans(line, recipe, cuttings.left_out))
        except IctusError as lack:
            cuttings.left_out[f"parts with {lack}"] += 1
            continue
        symbols = list(map(JOINER.join, zip(*columns, strict=True)))
        for start, end in giving_way(spans):
            first = JOINER.join(
                OPENING if viewpoint.looks_back else column[start]
                for viewpoint, column in zip(viewpoints, columns, strict=True)
            )
            cuttings.sequences.append([first, *symbols[start + 1 : end]])
            cuttings.origins.append(_origin(line, index, start, end, recipe.unit))
    if cuttings.sequences:
        cuttings.file = (score.source.path.name, score.source.checksum) if score.source else None
        cuttings.is_corrected = score.as_read is not None
        cuttings.tonic = score.keys[0].tonic if score.keys else None
        bars = np.bincount(score.bars.rows["meter"], minlength=len(score.bars.meters)).tolist()
        meters = zip(score.bars.meters, bars, strict=True)
        cuttings.meters.update({str(meter): used for meter, used in meters if meter})
    return cuttings


def conditions(scores: Sequence[Score]) -> list[str]:
    """The conditions that some of these pieces meet together and others do not."""
    counts = Counter(
        f"{name}={value}" for one in giving_way(scores) for name, value in _facts(one).items()
    )
    return [text for text, times in counts.most_common() if 1 < times < len(scores)]


def _facts(score: Score) -> dict[str, str]:
    facts = {field.casefold(): " ".join(value.split()) for field, value in score.metadata.items()}
    if score.has_meter:
        facts["meter"] = ", ".join(str(meter or "none") for meter in score.bars.meters)
    return facts


def _meets(score: Score, condition: str) -> bool:
    name, _, wanted = (" ".join(piece.casefold().split()) for piece in condition.partition("="))
    return _facts(score).get(name, "").casefold() == wanted


def _spans(line: Line, recipe: Recipe, left_out: Counter[str]) -> Iterator[tuple[int, int]]:
    if recipe.unit == "syllables" and not line.part.lyrics:
        raise IctusError("no words")
    doubts = _doubts(line, recipe)
    for start, end in pairwise([0, *_breaks(line, recipe.unit), len(line.onsets)]):
        if recipe.unit not in COUNTED_UNITS:
            yield from _sure_runs(doubts, start, end, left_out)
            continue
        by_note = recipe.unit == "ending"
        counted = [at for at in range(start, end) if by_note or line.syllables[at]]
        if len(counted) >= recipe.last:
            ending = counted[-recipe.last], end
            if list(_sure_runs(doubts, *ending, left_out)) == [ending]:
                yield ending
        else:
            left_out[f"phrases of fewer than {recipe.last} {COUNTED_UNITS[recipe.unit]}"] += 1


def _doubts(line: Line, recipe: Recipe) -> list[_Doubt]:
    """In order. Another part's meter misplaces this one's barlines, but not its note values."""
    spans = [(span, "notes where the beats are unsure") for span in line.score.unsure]
    if recipe.unit == "bar" or "position" in recipe.viewpoints:
        spans += [(span, "notes in a meter of their part's own") for span in line.part.other_meter]
    note_at = line.onsets.searchsorted
    return [(int(note_at(start)), int(note_at(end)), why) for (start, end), why in sorted(spans)]


def _sure_runs(
    doubts: list[_Doubt], start: int, end: int, left_out: Counter[str]
) -> Iterator[tuple[int, int]]:
    """A run of notes, cut wherever it is in doubt."""
    for since, until, why in doubts:
        first, after = max(since, start), min(until, end)
        if first < after:
            left_out[why] += after - first
            if start < first:
                yield start, first
            start = after
    if start < end:
        yield start, end


def _breaks(line: Line, unit: str) -> list[int]:
    """The notes that start a sequence, apart from the first."""
    if unit == "piece":
        return []
    notes = line.part.notes
    marks = np.bitwise_or.reduceat(notes["marks"], line.firsts)
    if unit == "bar":
        after = np.diff(line.score.bars.index(line.onsets)) > 0
    elif (marks & (Mark.PHRASE_START | Mark.PHRASE_END)).any():
        after = ((marks[:-1] & Mark.PHRASE_END) | (marks[1:] & Mark.PHRASE_START)) > 0
    else:
        silent_from = np.maximum.accumulate(notes["onset"] + notes["duration"])[line.firsts[1:] - 1]
        rests = line.onsets[1:] - silent_from >= line.score.ticks_per_quarter
        after = rests | ((marks[:-1] & Mark.FERMATA) > 0)
    breaks: list[int] = (np.flatnonzero(after) + 1).tolist()
    return breaks


def _origin(line: Line, part: int, start: int, end: int, unit: str) -> Origin:
    score, onsets = line.score, line.onsets[start:end].tolist()
    label = [score.title]
    if len(score.parts) > 1:
        label.append(line.part.name)
    if unit != "piece":
        label.append(f"bar {score.bars.number[score.bars.index_at(onsets[0])]}")
    sung = line.syllables[start:end] if line.part.lyrics else []
    return Origin(
        ", ".join(label),
        score.source.path.absolute() if score.source else None,
        score.source.piece if score.source else 0,
        part,
        tuple(onsets),
        tuple(
            "" if not syllable else syllable.text if syllable.starts_word else f"-{syllable.text}"
            for syllable in sung
        ),
    )
