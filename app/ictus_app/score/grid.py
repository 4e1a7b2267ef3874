"""The onset grid: systems of bars under the metrical dot grid, with a lane for each part."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cache, cached_property, lru_cache
from itertools import pairwise

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QFontMetricsF, QPainter, QPen

from ictus.bars import BarKind
from ictus.courtesy import giving_way
from ictus.meter import Meter
from ictus.score import Score
from ictus_app.figures.figure import Figure
from ictus_app.figures.legend import LEGEND_HEIGHT, Legend
from ictus_app.figures.style import HeatScale, Style, figure_font, heat_picture
from ictus_app.score import glyphs
from ictus_app.score.lanes import Lane
from ictus_app.score.systems import (
    RIGHT_MARGIN,
    Layout,
    System,
    comfortable_zoom,
    short_interval,
)

_WIDEST_NAME = 130.0
_HEAD_RADIUS = 6.0
_CLOSEST_DOTS = 7.0
_NUMBER_SPACING = 44.0
_FAULTS = {BarKind.SHORT: "short bar", BarKind.OVERFULL: "overfull bar"}

_kept_layout = lru_cache(maxsize=2)(Layout)  # a change of model or lens moves no bar


class OnsetGrid(Figure):
    title = "Onset grid"

    def __init__(
        self,
        score: Score,
        lanes: Sequence[Lane],
        scale: HeatScale,
        *,
        rows: range | None = None,
        bars_per_system: int | None = None,
    ) -> None:
        """``rows`` limits it to those bars; by default the zoom suits the notes."""
        self.score, self.bars, self.lanes, self.scale = score, score.bars, lanes, scale
        self.rows = rows or range(len(score.bars))
        self.bars_per_system = bars_per_system
        self._steps = [scale.steps(lane.heat) for lane in lanes]

    def zoom_at(self, width: float) -> int:
        room = width - self._left(width) - RIGHT_MARGIN
        comfortable = min(comfortable_zoom(self.bars, self.lanes, room), max(len(self.rows), 2))
        return self.bars_per_system or comfortable

    def layout(self, width: float, zoom: int | None = None) -> Layout:
        zoom = zoom or self.zoom_at(width)
        return _kept_layout(self.bars, self.rows, len(self.lanes), zoom, width, self._left(width))

    def height(self, width: float) -> float:
        return LEGEND_HEIGHT + self.layout(width).height

    def breaks(self, width: float) -> list[float]:
        layout = self.layout(width)
        return [LEGEND_HEIGHT + row * layout.system_height for row in range(1, len(layout.systems))]

    def paint(self, painter: QPainter, width: float, style: Style) -> None:
        Legend(self.scale).paint(painter, width, style)
        layout = self.layout(width)
        for index, system in enumerate(layout.systems):
            top = LEGEND_HEIGHT + index * layout.system_height
            band = QRectF(0, top, width, layout.system_height)
            if painter.hasClipping() and not painter.clipBoundingRect().intersects(band):
                continue
            painter.save()
            painter.translate(0, top)
            self.paint_system(painter, layout, system, style)
            painter.restore()

    def paint_system(self, painter: QPainter, layout: Layout, system: System, style: Style) -> None:
        self._paint_doubts(painter, layout, system, style)
        self._paint_numbers(painter, layout, system, style)
        if layout.detailed:
            self._paint_meter(painter, layout, system, style)
        for index in giving_way(range(len(self.lanes))):
            self._paint_name(painter, layout, index, style)
            if layout.detailed:
                self._paint_rests(painter, system, index, layout.lane_middle(index), style)
                self._paint_notes(painter, system, index, layout.lane_middle(index), style)
            else:
                self._paint_strip(painter, layout, system, index, style)

    def _left(self, width: float) -> float:
        return min(self._name_width, _WIDEST_NAME, width / 4) + 26

    @cached_property
    def _name_width(self) -> float:
        metrics = QFontMetricsF(figure_font())
        names = {name for lane in self.lanes for name in (lane.name, lane.detail)}
        return max(map(metrics.horizontalAdvance, names), default=0.0) + 2

    @cached_property
    def _short_interval(self) -> float:
        return short_interval(self.bars, [lane.onset for lane in self.lanes])

    def _paint_doubts(
        self, painter: QPainter, layout: Layout, system: System, style: Style
    ) -> None:
        """Hatch irregular bars, and passages whose beats are unsure."""
        bars = self.bars
        faulty = np.flatnonzero(bars.irregular[system.bars.start : system.bars.stop])
        rows = (faulty + system.bars.start).tolist()
        spans = [(int(bars.start[row]), int(bars.start[row] + bars.length[row])) for row in rows]
        for start, end in (*spans, *self.score.unsure):
            left, right = system.x(max(start, system.start)), system.x(min(end, system.end))
            if right > left:
                area = QRectF(left, layout.header, right - left, layout.lanes_height)
                hatch = QColor(style.faint)
                hatch.setAlpha(90)
                painter.fillRect(area, QBrush(hatch, Qt.BrushStyle.BDiagPattern))

    def _paint_numbers(
        self, painter: QPainter, layout: Layout, system: System, style: Style
    ) -> None:
        bars, free_from = self.bars, 0.0
        plain, bold = figure_font(11 if layout.detailed else 10), figure_font(11, bold=True)
        baseline, bottom = (13 if layout.detailed else 10), layout.header + layout.lanes_height
        lefts = system.xs(bars.start[system.bars.start : system.bars.stop]).tolist()
        for row, x in zip(system.bars, lefts, strict=True):
            if not layout.detailed and x < free_from:
                continue
            meter, kind = bars.meter(row), BarKind(bars.kind[row])
            painter.setPen(QPen(style.faint, 1))
            if kind is not BarKind.PICKUP or row > self.rows.start:
                painter.drawLine(QLineF(x, layout.header - 2, x, bottom))
            labels = [] if kind is BarKind.PICKUP else [(str(bars.number[row]), False)]
            if layout.detailed:
                if row == self.rows.start or meter != bars.meter(row - 1):
                    labels.append((str(meter or "no meter"), True))
                if kind in _FAULTS:
                    labels.append((_FAULTS[kind], False))
            x = max(x - 3, free_from)
            for text, is_signature in labels:
                painter.setFont(bold if is_signature else plain)
                painter.setPen(style.ink if is_signature else style.faint)
                painter.drawText(QPointF(x, baseline), text)
                x += painter.fontMetrics().horizontalAdvance(text) + 6
            free_from = x if layout.detailed else x + _NUMBER_SPACING
        painter.setPen(QPen(style.faint, 1))
        painter.drawLine(QLineF(system.x(system.end), layout.header, system.x(system.end), bottom))

    def _paint_meter(self, painter: QPainter, layout: Layout, system: System, style: Style) -> None:
        """Lerdahl and Jackendoff's dots: the more of them, the stronger the position."""
        bars, per_quarter = self.bars, self.bars.ticks_per_quarter
        quarter_width = system.pixels_per_tick * per_quarter
        finest = max(_CLOSEST_DOTS / quarter_width, min(self._short_interval / per_quarter, 0.5))
        dots, beat_lines = [], []
        for row in system.bars:
            if not (meter := bars.meter(row)):
                continue
            start, offset = int(bars.start[row]), int(bars.offset[row])
            for position, count, is_beat in _dot_grid(meter, int(np.ceil(np.log2(finest)))):
                if 0 <= (since := position * per_quarter - offset) < bars.length[row]:
                    x = system.x(start + since)
                    dots += [QPointF(x, layout.header - 5 - 3.4 * level) for level in range(count)]
                    if is_beat and position:
                        bottom = layout.header + layout.lanes_height
                        beat_lines.append(QLineF(x, layout.header, x, bottom))
        painter.setPen(QPen(style.rule, 1))
        painter.drawLines(beat_lines)
        painter.setPen(QPen(style.faint, 2.1, Qt.PenStyle.SolidLine, Qt.PenCapStyle.RoundCap))
        painter.drawPoints(dots)

    def _paint_name(self, painter: QPainter, layout: Layout, index: int, style: Style) -> None:
        if layout.lane_height < 10:
            return
        lane, middle = self.lanes[index], layout.lane_middle(index)
        if lane.detail and layout.detailed:
            lines = [(lane.name, 11, -2.0, style.ink), (lane.detail, 10, 10.0, style.faint)]
        else:
            lines = [(lane.detail or lane.name, 11 if layout.detailed else 10, 4.0, style.ink)]
        for text, size, drop, colour in lines:
            painter.setFont(figure_font(size))
            painter.setPen(colour)
            room = int(layout.left - 24)
            fitted = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideMiddle, room)
            painter.drawText(QPointF(8, middle + drop), fitted)

    def _sounding(self, system: System, index: int) -> slice:
        lane = self.lanes[index]
        first = int(np.searchsorted(lane.end, system.start, side="right"))
        return slice(first, int(np.searchsorted(lane.onset, system.end)))

    def _paint_rests(
        self, painter: QPainter, system: System, index: int, y: float, style: Style
    ) -> None:
        lane, here = self.lanes[index], self._sounding(system, index)
        painter.fillRect(QRectF(system.left, y, system.x(system.end) - system.left, 1), style.rule)
        if lane.is_struck:
            return
        barlines = self.bars.start[system.bars.start : system.bars.stop].tolist()
        starts, ends = [system.start, *lane.end[here].tolist()], lane.onset[here].tolist()
        for start, end in zip(starts, [*ends, system.end], strict=True):
            if end <= start:
                continue
            cuts = [start, *(line for line in barlines if start < line < end), end]
            for since, until in pairwise(cuts):
                quarters = (until - since) / self.bars.ticks_per_quarter
                # Gaps that are only a player's articulation get no sign.
                if quarters >= 0.25 and (room := system.x(until) - system.x(since)) >= 11:
                    x = system.x(since) + min(room / 3, 10)
                    glyphs.draw_rest(painter, x, y, quarters, style.faint)

    def _paint_notes(
        self, painter: QPainter, system: System, index: int, y: float, style: Style
    ) -> None:
        lane, here, colours = self.lanes[index], self._sounding(system, index), style.heat_colours
        onsets = lane.onset[here]
        lefts = system.xs(np.maximum(onsets, system.start)).tolist()
        steps = self._steps[index][here].tolist()
        gaps = np.diff(lefts, prepend=-np.inf, append=np.inf)
        usual = self._short_interval * system.pixels_per_tick
        spacing = np.minimum(np.minimum(gaps[:-1], gaps[1:]), max(usual, 9))
        radii = np.clip(spacing / 2 - 0.3, 2.2, _HEAD_RADIUS).tolist()
        if not lane.is_struck:
            self._paint_lengths(painter, system, index, y, radii, style)
        painter.setPen(QPen(style.faint, 0.8))
        marked = lane.marked[here].tolist()
        for note in range(int(np.searchsorted(onsets, system.start)), len(onsets)):
            painter.setBrush(colours[steps[note]])
            glyphs.draw_head(painter, lefts[note], y, radii[note], marked=marked[note])

    def _paint_lengths(
        self,
        painter: QPainter,
        system: System,
        index: int,
        y: float,
        radii: list[float],
        style: Style,
    ) -> None:
        """Each note's tail, with a tie and a hollow head at every barline that it crosses."""
        lane, here = self.lanes[index], self._sounding(system, index)
        onsets, ends = lane.onset[here], lane.end[here]
        colours = [style.heat_colours[step] for step in self._steps[index][here].tolist()]
        lefts = system.xs(np.maximum(onsets, system.start)).tolist()
        rights = system.xs(np.minimum(ends, system.end)).tolist()
        for left, right, colour in zip(lefts, rights, colours, strict=True):
            glyphs.draw_tail(painter, left, right - 2, y, colour)
        firsts = np.maximum(self.bars.index(onsets) + 1, system.bars.start)
        lasts = np.minimum(self.bars.index(ends - 1), system.bars.stop)
        for note in np.flatnonzero(lasts >= firsts).tolist():
            since = lefts[note] - (10 if onsets[note] < system.start else 0)
            for row in range(firsts[note], lasts[note] + 1):
                barline = system.x(int(self.bars.start[row]))
                glyphs.draw_tie(painter, since, barline, y, style.faint)
                if row < system.bars.stop:
                    painter.setPen(QPen(colours[note], 2))
                    painter.setBrush(style.paper)
                    glyphs.draw_head(painter, barline, y, radii[note] - 1.5, marked=False)
                since = barline

    def _paint_strip(
        self, painter: QPainter, layout: Layout, system: System, index: int, style: Style
    ) -> None:
        """Seen from afar, each pixel takes the hottest note that sounds there."""
        lane, here = self.lanes[index], self._sounding(system, index)
        width = max(round(system.x(system.end) - system.left), 1)
        first = np.clip(system.xs(lane.onset[here]) - system.left, 0, width - 1).astype(int)
        last = np.clip(system.xs(lane.end[here]) - system.left, 0, width).astype(int)
        spans = np.maximum(last - first - (last - first > 2), 1)
        pixels = np.arange(spans.sum()) + np.repeat(first - (np.cumsum(spans) - spans), spans)
        hottest = np.full(width, -1)
        np.maximum.at(hottest, pixels, np.repeat(self._steps[index][here], spans))
        top = layout.header + index * layout.lane_height
        area = QRectF(system.left, top, width, layout.lane_height - 1)
        painter.drawImage(area, heat_picture(hottest[np.newaxis], style))


@cache
def _dot_grid(meter: Meter, finest_power: int) -> list[tuple[float, int, bool]]:
    """Position in quarters, number of dots, and whether it is a beat."""
    depths = meter.depths(Fraction(2) ** finest_power)
    levels = min(max(depths.values()) + 1, 5)
    beats = {beat.start for beat in meter.beats}
    return [
        (float(position), levels - depth, position in beats)
        for position, depth in depths.items()
        if depth < levels
    ]
