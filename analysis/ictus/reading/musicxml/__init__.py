"""MusicXML, plain or compressed, partwise or timewise."""

import re
from itertools import count, zip_longest

from ictus.courtesy import giving_way
from ictus.errors import ReadError
from ictus.meter import Meter
from ictus.reading import limits
from ictus.reading.draft import POLYMETER, Draft
from ictus.reading.musicxml.document import Element, partwise_tree
from ictus.reading.musicxml.header import metadata
from ictus.reading.musicxml.part import Extent, PartReader
from ictus.reading.names import name_staves
from ictus.reading.values import bar_length
from ictus.score import Score

__all__ = ["parse", "partwise_tree"]

_NUMBER = re.compile(r"[0-9]{1,8}")
_SECTION_STYLES = ("light-light", "light-heavy", "heavy-light", "heavy-heavy", "heavy")


def parse(data: bytes) -> list[Score]:
    with partwise_tree(data) as root:
        sources: dict[Element, int] = {}
        try:
            sources.update(zip(giving_way(root.iter("note")), count()))
            return [_score(root, sources)]
        finally:
            sources.clear()  # or it would keep the notes, to free them all at once


def _score(root: Element, sources: dict[Element, int]) -> Score:
    draft = Draft(metadata=metadata(root))
    parts = root.findall("part")
    if not parts:
        raise ReadError("the score has no parts")
    limits.check(len(parts), limits.MAX_STAVES, "staves")
    listed = {entry.get("id"): entry for entry in root.iterfind("part-list/score-part")}
    rank = {name: index for index, name in enumerate(listed)}
    parts.sort(key=lambda part: rank.get(part.get("id"), len(rank)))
    readers = [PartReader(draft, listed.get(part.get("id")), sources) for part in parts]
    measures = [part.findall("measure") for part in parts]
    if len(set(map(len, measures))) > 1:
        draft.warnings.append("The parts do not all have the same number of bars.")
    end = _read_measures(draft, readers, list(zip_longest(*measures)))
    name_staves([reader.staves for reader in readers])
    draft.staves = [staff for reader in readers for staff in reader.staves]
    return draft.finish(end)


def _read_measures(
    draft: Draft, readers: list[PartReader], rows: list[tuple[Element | None, ...]]
) -> int:
    """Every part starts each measure together, so a fault in one stays in its bar."""
    limits.check(len(rows), limits.MAX_BARS, "bars")
    tops = [next(measure for measure in row if measure is not None) for row in rows]
    implicit = [top.get("implicit") == "yes" for top in tops] + [False]
    now = 0
    for index, (top, row) in enumerate(giving_way(zip(tops, rows, strict=True))):
        present = [
            (r, measure) for r, measure in zip(readers, row, strict=True) if measure is not None
        ]
        meter, shared_bar = _open_measure(draft, present, now)
        shared_bar *= None not in rows[-1]  # parts with barlines of their own are not stretched
        extents = [reader.read(measure, now, shared_bar) for reader, measure in present]
        end = now + _length(
            extents, meter, implicit=implicit[index], may_be_short=not index or implicit[index + 1]
        )
        if (shown_until := now + max(extent.shown for extent in extents)) < end:
            draft.hidden_tails[end] = shown_until
        line = draft.barline(now)
        number = _NUMBER.match(top.get("number", "").strip())
        line.number = int(number[0]) if number else None
        line.may_be_upbeat = implicit[index]
        line.only_bar_rests = (
            any(extent.has_bar_rest for extent in extents)
            and not any(extent.written for extent in extents)
            and not implicit[index]
        )
        for measure in row:
            for barline in () if measure is None else measure.iterchildren("barline"):
                _mark_barline(draft, barline, now, end)
        now = end
    return now


def _open_measure(
    draft: Draft, present: list[tuple[PartReader, Element]], now: int
) -> tuple[Meter | None, int]:
    """The top staff's meter, and the length of its bar if another staff's differs."""
    for reader, measure in present:
        reader.meters.read_opening(measure)
    stated = [reader.meters for reader, _ in present if reader.meters.by_staff]
    if not stated:
        return None, 0
    meter = draft.meters[now] = stated[0].of(1)
    others = [other for meters in stated for other in meters.by_staff.values() if other != meter]
    if others:
        draft.warnings.append(POLYMETER)
    if meter and any(other and other.quarters != meter.quarters for other in others):
        return meter, bar_length(meter)
    return meter, 0


def _length(
    extents: list[Extent], meter: Meter | None, *, implicit: bool, may_be_short: bool
) -> int:
    """Rests and silent skips fill a bar, but never stretch a pickup or a full bar."""
    played = [extent for extent in extents if extent.sounding]
    written = max((extent.written for extent in played), default=0)
    filled = max(extent.filled for extent in extents)
    if not meter:
        return written or filled
    full = bar_length(meter)
    if written > full:
        fits = any(extent.written == full for extent in played)
        return max(full, *(extent.sounding for extent in played)) if fits else written
    if written and implicit:
        return written
    if written and may_be_short:
        filled = max(extent.skipped for extent in extents)
    return max(written, min(filled, full)) or full


def _mark_barline(draft: Draft, barline: Element, start: int, end: int) -> None:
    location = barline.get("location", "right")
    if location == "middle":
        return
    style = (barline.findtext("bar-style") or "").strip()
    if style in _SECTION_STYLES or barline.find("repeat") is not None:
        draft.barline(start if location == "left" else end).opens_section = True
    if barline.find("ending[@type='start']") is not None:
        draft.barline(start).opens_ending = True
