"""One engraved line of music. Lengths are in staff spaces times ``SPACE``; time is in ticks."""

import re
from base64 import b64decode
from collections.abc import Mapping
from dataclasses import dataclass
from html import escape
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np

from ictus.engraving.flattening import MUSIC_FONT
from ictus.engraving.messages import SPACE, Drawing, DrawnHead
from ictus.writing.originals import Place

# Words are spaced for Times, whose widths all these share.
TEXT_FONT = "Liberation Serif"
_TIMES = f"Times New Roman, Times, {TEXT_FONT}, serif"
_OUTLINE = 22  # in the font's units, 250 to a staff space


class Notehead(msgspec.Struct, frozen=True, gc=False):
    place: Place
    drawn: DrawnHead

    @property
    def box(self) -> tuple[float, float, float, float]:
        """Left, top, width and height."""
        return self.drawn.x, self.drawn.y - SPACE / 2, self.drawn.width, SPACE


class Tint(NamedTuple):
    fill: str
    outline: str
    note: str = ""  # what a web page shows on hover


@dataclass(frozen=True, slots=True, eq=False)
class System:
    drawing: Drawing
    heads: tuple[Notehead, ...]  # those that stand for notes; grace notes are only drawn
    measures: tuple[tuple[int, int, float, float], ...]  # start, end, left and right

    @property
    def start(self) -> int:
        return self.measures[0][0]

    @property
    def end(self) -> int:
        return self.measures[-1][1]

    def x_at(self, tick: float) -> float:
        """Where the music is at this time: on its noteheads, and evenly between them."""
        start, end, left, right = next(
            (measure for measure in self.measures if tick < measure[1]), self.measures[-1]
        )
        marks = {end: right}
        for head in self.heads:
            if start <= head.place.onset < end:
                marks[head.place.onset] = min(head.drawn.x, marks.get(head.place.onset, right))
        ticks, xs = zip(*sorted(({start: left} | marks).items()), strict=True)
        return float(np.interp(tick, ticks, np.maximum.accumulate(xs)))

    def edges(self, start: int, end: int) -> tuple[float, float]:
        """The left and right of a passage's share of this system."""
        barlines = {self.end: self.measures[-1][3]} | {m[0]: m[2] for m in self.measures}
        left, right = (
            barlines[tick] if tick in barlines else self.x_at(tick) - SPACE / 2
            for tick in (max(start, self.start), min(end, self.end))
        )
        return left, right

    def head_near(self, x: float, y: float, reach: float) -> Notehead | None:
        def distance(head: Notehead) -> float:
            return abs(complex(head.drawn.x + head.drawn.width / 2 - x, head.drawn.y - y))

        nearest = min(self.heads, key=distance, default=None)
        return nearest if nearest and distance(nearest) <= reach else None

    def svg(
        self, tints: Mapping[tuple[int, int], Tint], ink: str, prefix: str = "", font: str = _TIMES
    ) -> str:
        """With the notes of each (part, onset) tinted. ``prefix`` keeps ids apart in a web page."""
        drawing, ink, prefix = self.drawing, escape(ink), escape(prefix)
        places = {head.drawn.id: head.place for head in self.heads}
        glyphs = "".join(
            f'<path id="{prefix}glyph-{escape(name)}" transform="scale(1 -1)" d="{escape(path)}"/>'
            for name, path in drawing.glyphs.items()
        )
        shapes = drawing.ink.replace('"#glyph-', f'"#{prefix}glyph-')
        heads = "".join(_head(head, places.get(head.id), tints, prefix) for head in drawing.heads)
        return (
            '<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" '
            f'viewBox="0 0 {drawing.width:g} {drawing.height:g}"><defs>{glyphs}</defs>'
            f'<g fill="{ink}" stroke="{ink}" font-family="{font}">{shapes}</g>'
            f'<g fill="{ink}" stroke-width="{_OUTLINE}">{heads}</g></svg>'
        )


def _head(
    head: DrawnHead, place: Place | None, tints: Mapping[tuple[int, int], Tint], prefix: str
) -> str:
    opening = (
        f'<use xlink:href="#{prefix}glyph-{escape(head.glyph)}" '
        f'transform="translate({head.x:g} {head.y:g}) scale({head.scale:g})"'
    )
    if place is None:
        return opening + "/>"
    opening += (
        f' id="{prefix}{escape(head.id)}" class="note"'
        f' data-part="{place.part}" data-onset="{place.attack}"'
    )
    tint = tints.get(place[:2])
    if tint is None:
        return opening + "/>"
    title = f"<title>{escape(tint.note)}</title>" if tint.note else ""
    return f'{opening} fill="{escape(tint.fill)}" stroke="{escape(tint.outline)}">{title}</use>'


def music_font_css() -> str:
    """An ``@font-face`` rule for the signs set among words, such as the note in a tempo mark."""
    return _style_sheet(MUSIC_FONT)


def font_files() -> list[bytes]:
    """The music font and the text font, as WOFF2."""
    sheets = _style_sheet(MUSIC_FONT) + _style_sheet("Liberation")
    return [b64decode(font) for font in re.findall(r"base64,([^)]+)", sheets)]


def _style_sheet(name: str) -> str:
    package = find_spec("verovio")  # importing it would load the whole engraver
    assert package and package.origin
    return (Path(package.origin).parent / "data" / f"{name}.css").read_text("ascii")
