"""A figure as SVG, PDF or pixels. Lengths are in pixels of 1/96 inch."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from lxml import etree
from PySide6.QtCore import QBuffer, QMarginsF, QRectF, QSize, QSizeF
from PySide6.QtGui import QFont, QFontInfo, QImage, QPageSize, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from ictus import __version__
from ictus.courtesy import uninterrupted
from ictus.engraving.flattening import MUSIC_FONT
from ictus.engraving.system import TEXT_FONT, music_font_css
from ictus.errors import IctusError
from ictus.jobs import Job, Progress
from ictus_app.export.preparing import prepared
from ictus_app.figures.figure import Figure
from ictus_app.figures.style import Style

DPI = 96
PIXELS_PER_MM = DPI / 25.4
MAX_SIDE, MAX_PIXELS = 32_000, 200_000_000  # of a PNG; Qt paints no further than 32,767
_TALLEST_PAGE = 240 * PIXELS_PER_MM
_NOT_XML = re.compile(rb"[\x00-\x08\x0b\x0c\x0e-\x1f]")


@dataclass(frozen=True, slots=True)
class Format:
    """How a figure is to be printed."""

    millimetres: float = 170.0
    dpi: int = 300
    style: Style = Style()  # noqa: RUF009

    @property
    def width(self) -> float:
        return self.millimetres * PIXELS_PER_MM

    def pixels(self, height: float) -> QSize:
        return QSizeF(self.width * self.dpi / DPI, height * self.dpi / DPI).toSize()


def figure_bytes(figure: Figure, path: Path, form: Format) -> Job[bytes]:
    """In the format that the name ends with."""
    writers: dict[str, Callable[[Figure, Format], Job[bytes]]] = {
        ".svg": svg_bytes,
        ".pdf": _pdf_bytes,
        ".png": _png_bytes,
    }
    if path.suffix.lower() not in writers:
        raise IctusError(f"{path}: end the name with .pdf, .svg or .png")
    return (yield from writers[path.suffix.lower()](figure, form))


def paint_band(
    painter: QPainter, figure: Figure, width: float, style: Style, top: float, bottom: float
) -> None:
    """Paint the figure between two heights, with ``top`` at the painter's origin."""
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.translate(0, -top)
    band = QRectF(0, top, width, bottom - top)
    painter.setClipRect(band)
    painter.fillRect(band, style.paper)
    with uninterrupted():  # or the painter's saved states would not be restored
        figure.paint(painter, width, style)
    painter.restore()


def page_cuts(figure: Figure, width: float) -> list[float]:
    """The top of each page of a tall figure, and then the foot of the last."""
    cuts, height = [0.0], figure.height(width)
    for place, following in pairwise([*figure.breaks(width), height]):
        if following - cuts[-1] > _TALLEST_PAGE:
            cuts.append(place)
    return [*cuts, height]


def pdf_writer(buffer: QBuffer, title: str, size: QPageSize) -> QPdfWriter:
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setTitle(title)
    writer.setCreator(f"Ictus {__version__}")
    writer.setResolution(DPI)
    writer.setPageSize(size)
    writer.setPageMargins(QMarginsF())
    return writer


def contents(buffer: QBuffer) -> bytes:
    return bytes(buffer.data().data())


def image_of(figure: Figure, form: Format, bottom: float | None = None) -> Job[QImage]:
    """The figure down to ``bottom``, by default all of it."""
    figure = yield from prepared(figure, form.width, form.style)
    cuts = page_cuts(figure, form.width) if bottom is None else [0.0, bottom]
    size = form.pixels(cuts[-1])
    if refusal := too_large(size):
        raise IctusError(refusal)
    image = QImage(size, QImage.Format.Format_RGB32)
    image.fill(form.style.paper)
    scale = form.dpi / DPI
    with QPainter(image) as painter:
        painter.scale(scale, scale)
        for done, (top, foot) in enumerate(pairwise(cuts)):
            yield Progress(done, len(cuts) - 1, "Drawing")
            paint_band(painter, figure, form.width, form.style, top, foot)
            painter.translate(0, foot - top)
    image.setDotsPerMeterX(round(form.dpi / 0.0254))
    image.setDotsPerMeterY(round(form.dpi / 0.0254))
    return image


def too_large(size: QSize) -> str:
    """Why there can be no picture of this many pixels, or "" if there can."""
    if max(size.width(), size.height()) <= MAX_SIDE and size.width() * size.height() <= MAX_PIXELS:
        return ""
    return (
        f"{size.width():,} × {size.height():,} pixels is too large for one picture. "
        "Choose fewer bars or a lower resolution, or save a PDF."
    )


def svg_bytes(figure: Figure, form: Format) -> Job[bytes]:
    figure = yield from prepared(figure, form.width, form.style)
    width, height = form.width, figure.height(form.width)
    buffer, generator = QBuffer(), QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
    generator.setOutputDevice(buffer)
    generator.setResolution(DPI)
    generator.setSize(QSize(math.ceil(width), math.ceil(height)))
    generator.setViewBox(QRectF(0, 0, width, height))
    generator.setTitle(figure.title)
    generator.setDescription(f"Made with Ictus {__version__}")
    with QPainter(generator) as painter, uninterrupted():
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.fillRect(QRectF(0, 0, width, height), form.style.paper)
        figure.paint(painter, width, form.style)
    yield Progress(message="Drawing")
    root = etree.fromstring(_NOT_XML.sub(b" ", contents(buffer)))
    root.set("width", f"{form.millimetres:g}mm")
    root.set("height", f"{height / PIXELS_PER_MM:g}mm")
    _name_fonts(root)
    return etree.tostring(root, encoding="UTF-8", xml_declaration=True)


def _name_fonts(root: etree._Element) -> None:
    """Qt names fonts as only Qt knows them, and offers a reader's machine no second choice."""
    usual = f"'{QFontInfo(QFont()).family()}', sans-serif"
    families = {MUSIC_FONT: MUSIC_FONT, TEXT_FONT: f"'{TEXT_FONT}', 'Times New Roman', serif"}
    for group in root.iter("{*}g"):
        group.attrib.pop("font-family", "")
    used = set()
    for text in root.iter("{*}text"):
        used.add(family := text.get("font-family", ""))
        text.set("font-family", families.get(family, usual))
    if MUSIC_FONT in used:
        etree.SubElement(root, root.tag.removesuffix("svg") + "style").text = music_font_css()


def _pdf_bytes(figure: Figure, form: Format) -> Job[bytes]:
    """One page of the figure's own size; a long score takes several."""
    figure = yield from prepared(figure, form.width, form.style)
    bands = list(pairwise(page_cuts(figure, form.width)))
    tallest = max(foot - top for top, foot in bands)
    # Qt's pages are whole points, and rounding down would shave the figure.
    points = QSizeF(*(math.ceil(round(side * 72 / DPI, 3)) for side in (form.width, tallest)))
    size = QPageSize(points, QPageSize.Unit.Point, "", QPageSize.SizeMatchPolicy.ExactMatch)
    buffer = QBuffer()
    writer = pdf_writer(buffer, figure.title, size)
    with QPainter(writer) as painter:
        for done, (top, foot) in enumerate(bands):
            yield Progress(done, len(bands), "Drawing")
            if done:
                writer.newPage()
            paint_band(painter, figure, form.width, form.style, top, foot)
    return contents(buffer)


def _png_bytes(figure: Figure, form: Format) -> Job[bytes]:
    image, buffer = (yield from image_of(figure, form)), QBuffer()
    yield Progress(message="Compressing")
    image.save(buffer, "PNG")  # type: ignore[call-overload]
    return contents(buffer)
