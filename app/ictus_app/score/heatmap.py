"""The whole piece at a glance: bars by position in the bar, under a curve over time."""

from fractions import Fraction

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPolygonF

from ictus.analysis import Analysis, Lens
from ictus.arrays import merged
from ictus_app.figures.figure import Figure
from ictus_app.figures.legend import LEGEND_HEIGHT, Legend
from ictus_app.figures.style import HeatScale, Style, figure_font, heat_picture
from ictus_app.score.systems import short_interval

_LEFT, _RIGHT, _AXIS = 74.0, 14.0, 16.0
_NARROWEST_COLUMN = 2.5
_MOST_ROWS = 24
_VERTICAL_CENTRE = Qt.AlignmentFlag.AlignVCenter
_RIGHT_ALIGNED = Qt.AlignmentFlag.AlignRight | _VERTICAL_CENTRE


class Heatmap(Figure):
    """Each cell shows the hottest note that starts there. Bars that do not count stay blank."""

    title = "Heatmap"

    def __init__(self, analysis: Analysis, lens: Lens, scale: HeatScale) -> None:
        """The score must have a meter: ``analysis.blank_reason`` is empty."""
        bars, lines = analysis.score.bars, analysis.lines
        self.bars, self.scale = bars, scale
        self.shown = range(len(bars))  # rows of the bar table
        self.bits_by_bar = sum((line.bar_heat(lens) for line in lines), np.zeros(len(bars)))
        used = np.bincount(bars.rows["meter"], minlength=len(bars.meters))
        metered = [(count, meter) for count, meter in zip(used, bars.meters, strict=True) if meter]
        self.meter = max(metered, key=lambda pair: pair[0])[1]
        self.quarters = max(meter.quarters for _, meter in metered)
        # Parts that interlock need finer rows than any one of them would.
        together = merged(line.onset for line in lines)
        self.slot = _slot(self.quarters, short_interval(bars, [together]) / bars.ticks_per_quarter)
        self.rows = -(-self.quarters // self.slot)
        self.cells = np.full((len(bars), self.rows), -1)
        for line in lines:
            onsets = line.onset[line.counted]
            slots = bars.position(onsets) * self.slot.denominator
            slots //= self.slot.numerator * bars.ticks_per_quarter
            cell = (bars.index(onsets), np.minimum(slots, self.rows - 1))
            np.maximum.at(self.cells, cell, scale.steps(line.heat(lens)[line.counted]))

    def height(self, width: float) -> float:
        return LEGEND_HEIGHT + 190.0

    def paint(self, painter: QPainter, width: float, style: Style) -> None:
        Legend(self.scale).paint(painter, width, style)
        self.paint_in(painter, QRectF(0, LEGEND_HEIGHT, width, 190.0), style)

    def paint_in(self, painter: QPainter, area: QRectF, style: Style) -> None:
        painter.save()
        painter.setFont(figure_font(10))
        cells = self.cells_area(area)
        curve = QRectF(cells.left(), area.top() + 7, cells.width(), cells.top() - area.top() - 13)
        self._paint_curve(painter, curve, style)
        self._paint_cells(painter, cells, style)
        self._paint_axes(painter, cells, style)
        painter.restore()

    def cells_area(self, area: QRectF) -> QRectF:
        cells = area.adjusted(_LEFT, round(area.height() * 0.3), -_RIGHT, -_AXIS)
        cells.setWidth(max(cells.width(), _LEFT))
        return cells

    def x(self, area: QRectF, bar: float) -> float:
        cells = self.cells_area(area)
        return cells.left() + (bar - self.shown.start) / len(self.shown) * cells.width()

    def bar_at(self, area: QRectF, x: float) -> int:
        cells = self.cells_area(area)
        bar = int((x - cells.left()) / cells.width() * len(self.shown))
        return self.shown[min(max(bar, 0), len(self.shown) - 1)]

    def _paint_curve(self, painter: QPainter, area: QRectF, style: Style) -> None:
        bits = np.nan_to_num(self.bits_by_bar[self.shown.start : self.shown.stop])
        top = max(float(np.ceil(bits.max() / 5) * 5), self.scale.top)
        # Where bars outnumber pixels, each pixel shows its hottest bar.
        edges = np.unique(np.linspace(0, len(bits), int(area.width()) // 2 + 1).astype(int))
        xs = area.left() + (edges[:-1] + edges[1:]) / 2 / len(bits) * area.width()
        ys = area.bottom() - np.maximum.reduceat(bits, edges[:-1]) / top * area.height()
        if len(xs) == 1:  # one point would draw nothing
            xs, ys = np.array([area.left(), area.right()]), ys.repeat(2)
        points = list(map(QPointF, xs.tolist(), ys.tolist()))
        shade = QColor(style.faint)
        shade.setAlpha(45)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(shade)
        corners = QPointF(xs[-1], area.bottom()), QPointF(xs[0], area.bottom())
        painter.drawPolygon(QPolygonF([*points, *corners]))
        painter.setBrush(Qt.BrushStyle.NoBrush)  # in a PDF, its opacity would reach the cells
        painter.setPen(QPen(style.ink, 1))
        painter.drawPolyline(points)
        painter.setPen(style.faint)
        for value, y in ((top, area.top()), (0, area.bottom() - 2)):
            painter.drawText(QRectF(0, y - 7, _LEFT - 6, 14), _RIGHT_ALIGNED, f"{value:g}")
        caption = QRectF(8, area.top() - 7, _LEFT, area.height() + 14)
        painter.drawText(caption, _VERTICAL_CENTRE, "Bits in\nthe bar")

    def _paint_cells(self, painter: QPainter, area: QRectF, style: Style) -> None:
        cells = self.cells[self.shown.start : self.shown.stop]
        columns = max(min(len(cells), int(area.width() / _NARROWEST_COLUMN)), 1)
        edges = np.linspace(0, len(cells), columns + 1).astype(int)
        steps = np.maximum.reduceat(cells, edges[:-1])
        if columns < len(cells):
            # Thousands of slivers are slow to paint one by one. Enlarged, as viewers blur pixels.
            painter.drawImage(area, heat_picture(steps.T.repeat(8, 0).repeat(3, 1), style))
            return
        xs = (area.left() + edges / len(cells) * area.width()).tolist()
        row_height = area.height() / self.rows
        gap_x, gap_y = float(area.width() / columns > 6), float(row_height > 6)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        colours, (across, down) = style.heat_colours, np.nonzero(steps >= 0)
        cell = QRectF()  # used again, since freeing one hands the interpreter to any running job
        for column, row, step in zip(
            across.tolist(), down.tolist(), steps[across, down].tolist(), strict=True
        ):
            left, top = xs[column], area.top() + row * row_height
            cell.setRect(left, top, xs[column + 1] - left - gap_x, row_height - gap_y)
            painter.fillRect(cell, colours[step])

    def _paint_axes(self, painter: QPainter, area: QRectF, style: Style) -> None:
        painter.setPen(style.faint)
        several = len(self.bars.meters) > 1
        caption = f"Beat\nof {self.meter}" if several else "Beat"
        painter.drawText(QRectF(8, area.top(), _LEFT, area.height()), _VERTICAL_CENTRE, caption)
        free_from = 0.0
        for number, beat in enumerate(self.meter.beats, 1):
            y = area.top() + (float(beat.start / self.slot) + 0.5) / self.rows * area.height()
            if y >= free_from:
                painter.drawText(QRectF(0, y - 7, _LEFT - 6, 14), _RIGHT_ALIGNED, str(number))
                free_from = y + 11
        painter.drawText(QRectF(8, area.bottom(), _LEFT, _AXIS), _VERTICAL_CENTRE, "Bar")
        bar_width = area.width() / len(self.shown)
        every = 2 ** max(int(np.ceil(np.log2(36 / bar_width))), 0)
        first = max(self.shown.start, int(self.bars.offset[0] > 0))
        for row in range(first, self.shown.stop, every):
            middle = area.left() + (row - self.shown.start + 0.5) * bar_width
            if middle + 12 < area.right() + _RIGHT:
                place = QRectF(middle - 20, area.bottom(), 40, _AXIS)
                painter.drawText(place, Qt.AlignmentFlag.AlignCenter, str(self.bars.number[row]))


def _slot(bar_quarters: Fraction, short_quarters: float) -> Fraction:
    """The note value of one row: as fine as the music, within what can be seen."""
    slot = Fraction(1, 2)
    while slot > short_quarters and bar_quarters / slot * 2 <= _MOST_ROWS:
        slot /= 2
    while bar_quarters / slot > _MOST_ROWS:
        slot *= 2
    return slot
