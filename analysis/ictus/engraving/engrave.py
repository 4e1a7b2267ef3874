"""Engraving a score, or some bars of it, as a job. The latest results are kept."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass, field
from functools import lru_cache

from ictus.bars import Bars
from ictus.courtesy import giving_way
from ictus.engraving.messages import SPACE, Draw, Drawing, Load, Outline
from ictus.engraving.process import EngraverError, borrowed
from ictus.engraving.sheet import Sheet, original_sheet, transcribed_sheet
from ictus.engraving.system import Notehead, System
from ictus.errors import IctusError
from ictus.jobs import Job, Progress
from ictus.score import Score

MAX_NOTES = 100_000
NARROWEST, USUAL_WIDTH, WIDEST = 36, 120, 500  # staff spaces
_KEPT_SCORES, _KEPT_ENGRAVINGS = 4, 16
_PREPARING = Progress(message="Laying out the score")


@dataclass(frozen=True, slots=True, eq=False)
class Engraving:
    systems: tuple[System, ...]
    notice: str = ""  # why a transcription stands in for the file's own notation

    def index_at(self, tick: float) -> int:
        """The system in which this time falls."""
        return max(0, bisect_right(self.systems, tick, key=lambda system: system.start) - 1)


@dataclass(slots=True)
class _Kept:
    original: Sheet | None = None
    transcribed: Sheet | None = None  # once the original has proved absent or unusable
    notice: str = ""
    engravings: dict[tuple[int, range | None], Engraving] = field(default_factory=dict)


@lru_cache(maxsize=_KEPT_SCORES)
def _kept(score: Score) -> _Kept:
    return _Kept()


def forget() -> None:
    """Drop what is kept, so that a notation that failed is tried again."""
    _kept.cache_clear()


def engrave(
    score: Score, width: int = USUAL_WIDTH, bars: range | None = None, data: bytes | None = None
) -> Job[Engraving]:
    """Systems ``width`` staff spaces wide; the ``partial`` of each progress holds those so far.

    ``bars`` are rows of the bar table. ``data`` is the score's file, where the caller holds it.
    """
    count = sum(len(part.notes) for part in score.parts)
    if count > MAX_NOTES:
        raise IctusError(f"this score has {count:,} notes, and Ictus engraves up to {MAX_NOTES:,}")
    if bars is not None and not 0 <= bars.start < bars.stop <= len(score.bars):
        raise IctusError(f"there are no such bars to engrave: the score has {len(score.bars)}")
    width = max(NARROWEST, min(width, WIDEST))
    kept = _kept(score)
    engraving = kept.engravings.pop((width, bars), None)
    if engraving is None:
        yield _PREPARING
        engraving = yield from _engrave(score, kept, width * SPACE, bars, data)
    kept.engravings[width, bars] = engraving
    for key in list(kept.engravings)[:-_KEPT_ENGRAVINGS]:
        kept.engravings.pop(key, None)
    return engraving


def _engrave(
    score: Score, kept: _Kept, width: int, bars: range | None, data: bytes | None
) -> Job[Engraving]:
    if kept.transcribed is None:
        try:
            kept.original = kept.original or original_sheet(score, data)
            if kept.original:
                return (yield from _draw(score, kept.original, width, bars, ""))
        except IctusError as error:
            kept.notice = f"This is a transcription, not the file's own notation: {error}."
        kept.transcribed = transcribed_sheet(score)
    return (yield from _draw(score, kept.transcribed, width, bars, kept.notice))


def _draw(
    score: Score, sheet: Sheet, width: int, bars: range | None, notice: str
) -> Job[Engraving]:
    with borrowed() as engraver:
        if engraver.loaded is None or engraver.loaded[0] != sheet.text:
            engraver.ask(Load(sheet.format, sheet.text, width))
            engraver.loaded = sheet.text, (yield from engraver.reply(Outline, _PREPARING))
        outline = engraver.loaded[1]
        _check_complete(outline, sheet)
        starts = _measure_starts(outline, sheet, score.bars)
        names = (name for name, _ in outline.measures)
        spans = dict(
            zip(names, zip(starts, [*starts[1:], score.bars.end], strict=True), strict=True)
        )
        engraver.ask(Draw(width, _measure_range(starts, score.bars, bars) if bars else None))
        systems: list[System] = []
        done, total = 0, 1
        while done < total:
            drawing = yield from engraver.reply(Drawing, Progress(done, total, "Engraving"))
            done, total = done + 1, drawing.total
            if drawing.measures:
                systems.append(_system(drawing, sheet, spans))
                yield Progress(done, total, "Engraving", Engraving(tuple(systems), notice))
    if not systems:
        raise EngraverError("the engraver found no music in it")
    return Engraving(tuple(systems), notice)


def _check_complete(outline: Outline, sheet: Sheet) -> None:
    """Heat that had no notehead to show it would be heat that the analyst never sees."""
    if not outline.measures:
        raise EngraverError("the engraver found no music in it")
    places = sheet.places
    drawn = (name for _, notes in giving_way(outline.measures) for name in notes)
    found = {places[name][:2] for name in drawn if name in places}
    if missing := len({place[:2] for place in giving_way(places.values())} - found):
        raise EngraverError(f"the engraver leaves out {missing:,} of its notes")


def _measure_starts(outline: Outline, sheet: Sheet, bars: Bars) -> list[int]:
    """Measures are not bars: a repeat sign may split one. Their notes say where they stand."""
    barlines: list[int] = bars.start.tolist()
    firsts = [
        min((sheet.places[name].onset for name in notes if name in sheet.places), default=None)
        for _, notes in outline.measures
    ]
    starts = barlines[:1]
    for first in firsts[1:]:
        following = barlines[min(bisect_right(barlines, starts[-1]), len(barlines) - 1)]
        if first is None:
            starts.append(max(following, starts[-1]))
            continue
        barline = barlines[max(0, bisect_right(barlines, first) - 1)]
        index = len(starts)
        # An empty half of a split bar was taken for a whole bar: it lasts no time.
        while index > 1 and firsts[index - 1] is None and starts[index - 1] >= barline:
            index -= 1
            starts[index] = barline
        opens_bar = barline > starts[index - 1] or index < len(starts)
        starts.append(barline if opens_bar else max(first, starts[-1]))
    return starts


def _measure_range(starts: list[int], table: Bars, bars: range) -> tuple[int, int]:
    end = int(table.start[bars[-1]] + table.length[bars[-1]])
    first = max(0, bisect_right(starts, int(table.start[bars.start])) - 1)
    return first, max(first, bisect_left(starts, end) - 1)


def _system(drawing: Drawing, sheet: Sheet, spans: dict[str, tuple[int, int]]) -> System:
    places = sheet.places
    heads = tuple(Notehead(places[head.id], head) for head in drawing.heads if head.id in places)
    measures = tuple((*spans[name], left, right) for name, left, right in drawing.measures)
    return System(drawing, heads, measures)
