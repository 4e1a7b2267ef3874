"""File > Export Figure."""

import copy
from collections.abc import Sequence
from dataclasses import dataclass, replace

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QGuiApplication, QImage, QPixmap
from PySide6.QtWidgets import (
    QCheckBox,
    QDialogButtonBox,
    QFormLayout,
    QGridLayout,
    QHBoxLayout,
    QScrollArea,
    QSpinBox,
    QWidget,
)

from ictus.bar_names import named_bars, row_span
from ictus.jobs import Job
from ictus_app.export.dialog import ExportDialog, choice_of
from ictus_app.export.painting import (
    DPI,
    PIXELS_PER_MM,
    Format,
    figure_bytes,
    image_of,
    page_cuts,
    too_large,
)
from ictus_app.export.preparing import prepared
from ictus_app.export.saving import save, start_saving
from ictus_app.figures.figure import Figure
from ictus_app.figures.style import Style
from ictus_app.notation.figure import ScoreFigure
from ictus_app.score.grid import OnsetGrid
from ictus_app.score.heatmap import Heatmap
from ictus_app.state import settings
from ictus_app.state.session import Session
from ictus_app.widgets.file_dialogs import ask_save_path
from ictus_app.widgets.latest import Latest
from ictus_app.widgets.text import plain_label, plain_tip

WIDTHS = {"One column": 85, "A book's page": 120, "Two columns": 170, "A slide": 280}  # mm
_FORMATS = ("PDF (*.pdf)", "SVG (*.svg)", "PNG (*.png)")
_PAUSE_MILLISECONDS = 120
_HasBars = OnsetGrid | ScoreFigure | Heatmap


@dataclass(frozen=True, slots=True)
class _Preview:
    image: QImage  # of the first page
    height: float  # of the whole figure
    pages: int
    caution: str


class FigureDialog(ExportDialog):
    def __init__(self, session: Session, parent: QWidget, figures: Sequence[Figure]) -> None:
        super().__init__(session, parent, "Export Figure", self._save)
        # A ready-made excerpt would only repeat the choice of bars.
        self.figures = [f for f in figures if not (isinstance(f, ScoreFigure) and f.bars)]
        self._previewing = Latest(session.runner, failed=self._show_fault)
        self.figure = choice_of(figure.title for figure in self.figures)
        numbers = [str(n) for n in session.score.bars.number.tolist()] if session.score else []
        self.some_bars = QCheckBox("Only &bars")
        self.first, self.last = choice_of(numbers, 3), choice_of(numbers, 3)
        self.preset = choice_of([*WIDTHS, "Another width"])
        self.millimetres = QSpinBox(suffix=" mm", minimum=60, maximum=1000)
        self.dpi = QSpinBox(suffix=" dpi", minimum=72, maximum=2400, singleStep=50)
        self.greyscale, self.format = QCheckBox("&Greyscale"), choice_of(_FORMATS)
        self.picture, self.extent = plain_label(), plain_label(faint=True)
        self.copy_button = self.buttons.addButton("&Copy", QDialogButtonBox.ButtonRole.ActionRole)
        self.copy_button.setToolTip("Put the picture on the clipboard, at this resolution")
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MILLISECONDS)
        self._lay_out()
        self._start_from_selection()
        self._connect()
        self._recall()
        self._follow()

    @property
    def form(self) -> Format:
        style = Style(greyscale=self.greyscale.isChecked())
        return Format(self.millimetres.value(), self.dpi.value(), style)

    def chosen(self) -> Figure:
        """A copy, since a figure may keep a layout and jobs may overlap."""
        figure = copy.copy(self.figures[self.figure.currentIndex()])
        score = self.session.score
        if score and self.some_bars.isChecked() and isinstance(figure, _HasBars):
            first, last = sorted((self.first.currentIndex(), self.last.currentIndex()))
            rows = range(first, last + 1)
            figure.title += f", {named_bars(row_span(score.bars, rows))}"
            if isinstance(figure, OnsetGrid):
                figure.rows = rows
            elif isinstance(figure, Heatmap):
                figure.shown = rows
            else:
                figure.bars = rows
        return figure

    def done(self, result: int) -> None:
        self._previewing.drop()
        self._pause.stop()
        if result:
            for key, box in self._remembered().items():
                settings.keep(key, box.value())
        super().done(result)

    def _lay_out(self) -> None:
        self.first.setAccessibleName("First bar")
        self.last.setAccessibleName("Last bar")
        self.millimetres.setAccessibleName("Width in millimetres")
        self.dpi.setToolTip("For PNG and the clipboard. PDF and SVG are sharp at any size.")
        bars = QHBoxLayout()
        for widget in (self.first, plain_label("to", wrap=False), self.last):
            bars.addWidget(widget, widget in (self.first, self.last))
        form = self._rows = QFormLayout()
        form.addRow("&Figure", self.figure)
        form.addRow(self.some_bars, bars)
        form.addRow("&Width", self.preset)
        form.addRow("", self.millimetres)
        form.addRow("&Resolution", self.dpi)
        form.addRow("F&ormat", self.format)
        form.addRow("", self.greyscale)
        form.addRow(self.extent)
        self.picture.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.picture.setAccessibleName("Preview")
        paper = QScrollArea(widgetResizable=True)
        paper.setBackgroundRole(self.palette().ColorRole.Mid)
        paper.setWidget(self.picture)
        layout = QGridLayout(self)
        layout.addLayout(form, 0, 0)
        layout.addWidget(paper, 0, 1)
        layout.addWidget(self.buttons, 1, 0, 1, 2)
        layout.setColumnStretch(1, 1)
        self.resize(1040, 560)

    def _start_from_selection(self) -> None:
        score, selection = self.session.score, self.session.selection
        self.last.setCurrentIndex(self.last.count() - 1)
        if score and selection:
            rows = selection.rows(score.bars)
            self.first.setCurrentIndex(rows[0])
            self.last.setCurrentIndex(rows[-1])
            self.some_bars.setChecked(not selection.is_note)

    def _connect(self) -> None:
        for choice in (self.figure, self.first, self.last):
            choice.currentIndexChanged.connect(self._follow)
        for tick in (self.some_bars, self.greyscale):
            tick.toggled.connect(self._follow)
        for box in (self.millimetres, self.dpi):
            box.valueChanged.connect(self._follow)
        self.preset.textActivated.connect(self._take_preset)
        self.copy_button.clicked.connect(self._copy)
        self._pause.timeout.connect(self._start_preview)

    def _remembered(self) -> dict[str, QSpinBox]:
        return {"figure_millimetres": self.millimetres, "figure_dpi": self.dpi}

    def _recall(self) -> None:
        usual = Format()
        for (key, box), default in zip(
            self._remembered().items(), (int(usual.millimetres), usual.dpi), strict=True
        ):
            box.setValue(settings.recall(key, default) or default)

    def _take_preset(self, name: str) -> None:
        if name in WIDTHS:
            self.millimetres.setValue(WIDTHS[name])
        else:
            self.millimetres.setFocus()

    def _follow(self) -> None:
        has_bars = isinstance(self.figures[self.figure.currentIndex()], _HasBars)
        self._rows.setRowVisible(self.some_bars, has_bars)
        self.figure.setToolTip(plain_tip(self.figure.currentText()))
        for choice in (self.first, self.last):
            choice.setEnabled(self.some_bars.isChecked())
        width = self.millimetres.value()
        self.preset.setCurrentIndex([*WIDTHS.values(), width].index(width))
        self._previewing.drop()
        self.extent.setText("Drawing…")
        self._pause.start()

    def _start_preview(self) -> None:
        job = _preview(self.chosen(), replace(self.form, dpi=round(DPI * self.devicePixelRatio())))
        self._previewing.start("", job, self._show)

    def _show(self, preview: _Preview) -> None:
        preview.image.setDevicePixelRatio(self.devicePixelRatio())
        self.picture.setPixmap(QPixmap.fromImage(preview.image))
        form = self.form
        pixels = form.pixels(preview.height)
        lines = [
            f"{form.millimetres:g} × {preview.height / PIXELS_PER_MM:,.0f} mm.",
            too_large(pixels) or f"As a picture, {pixels.width():,} × {pixels.height():,} pixels.",
        ]
        if preview.pages > 1:
            lines.append(f"As a PDF, {preview.pages} pages; this is the first.")
        self.extent.setText("\n".join([*lines, preview.caution]).strip())

    def _show_fault(self, cause: str) -> None:
        self.picture.clear()
        self.extent.setText(cause)

    def _save(self) -> None:
        figure = self.chosen()
        if path := ask_save_path(self, "Export Figure", figure.title, self.format.currentText()):
            job = save(figure_bytes(figure, path, self.form), path, self.session.input_paths)
            start_saving(self.session, job, path)
            self.accept()

    def _copy(self) -> None:
        session = self.session

        def put(image: QImage) -> None:
            QGuiApplication.clipboard().setImage(image)
            session.noticed.emit("The figure is on the clipboard.")

        session.runner.start("Copying", image_of(self.chosen(), self.form), put)
        self.accept()


def _preview(figure: Figure, form: Format) -> Job[_Preview]:
    figure = yield from prepared(figure, form.width, form.style)
    cuts = page_cuts(figure, form.width)
    image = yield from image_of(figure, form, cuts[1])
    return _Preview(image, cuts[-1], len(cuts) - 1, figure.caution(form.width))
