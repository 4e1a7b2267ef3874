"""The text that verovio engraves, and what each note id in it stands for.

A note that its file hides is shown if it is analysed.
"""

from dataclasses import dataclass

import numpy as np
from lxml import etree

from ictus.courtesy import giving_way
from ictus.engraving.humdrum import mended_kern
from ictus.reading import read_bytes
from ictus.reading.kern import piece_lines
from ictus.reading.musicxml import partwise_tree
from ictus.score import Score
from ictus.writing.musicxml import musicxml_with_places
from ictus.writing.originals import Place, original_bytes, source_places


@dataclass(frozen=True, slots=True, eq=False)
class Sheet:
    format: str  # as verovio names it
    text: str
    places: dict[str, Place]


def original_sheet(score: Score, data: bytes | None) -> Sheet | None:
    """The score's own kern or MusicXML, unless its barlines have been corrected since."""
    kern = original_bytes(score, "kern", data)
    content = kern or original_bytes(score, "musicxml", data)
    if content is None or score.source is None:
        return None
    pieces = read_bytes(content, score.source.path)
    if not any(piece.source == score.source and _barred_alike(piece, score) for piece in pieces):
        return None
    if kern:
        return Sheet("humdrum", *mended_kern(score, piece_lines(kern, score.source.piece)))
    return _musicxml_sheet(content, source_places(score))


def transcribed_sheet(score: Score) -> Sheet:
    return _musicxml_sheet(*musicxml_with_places(score, for_reading=True))


def _barred_alike(first: Score, second: Score) -> bool:
    same_rows = np.array_equal(first.bars.rows, second.bars.rows)
    return same_rows and first.bars.meters == second.bars.meters


def _musicxml_sheet(content: bytes, places: dict[int, Place]) -> Sheet:
    with partwise_tree(content) as root:
        for index, note in enumerate(giving_way(root.iter("note"))):
            note.set("id", f"note-{index}")
            if index in places:
                note.set("print-object", "yes")
                if note.findtext("notehead") == "none":
                    etree.strip_elements(note, "notehead")
        for index, measure in enumerate(root.iterfind("part/measure")):
            measure.set("id", f"measure-{index}")
        # Each bar of a long rest is drawn, so that the playhead and go-to-bar can find it.
        etree.strip_elements(root, "multiple-rest", "credit", "print")
        ids = {f"note-{index}": place for index, place in places.items()}
        text = etree.tostring(root, encoding="unicode")
    return Sheet("musicxml", text, ids)
