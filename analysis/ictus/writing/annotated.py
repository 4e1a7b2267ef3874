"""An analysis written back into the score: into its own file, or else into a transcription."""

import re
from collections.abc import Mapping, Sequence

from lxml import etree

from ictus.courtesy import giving_way
from ictus.errors import IctusError
from ictus.reading.kern import unpack_source
from ictus.reading.kern.records import split_pieces
from ictus.reading.musicxml import partwise_tree
from ictus.score import Score
from ictus.text import decode
from ictus.writing.kern import AddedSpine, kern_bytes
from ictus.writing.musicxml import DOCTYPE, musicxml_with_places
from ictus.writing.originals import original_bytes, source_places

__all__ = ["AddedSpine", "coloured_musicxml", "kern_with_spines"]

_LINE_END = re.compile(r"(\r\r\n|\r\n|\r|\n)")
_PADDING = " \t\x1a"
# Latin-1 stands for every encoding that writes ASCII as single bytes: it changes none.
_CODE_UNITS = ("latin-1", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be")


def coloured_musicxml(
    score: Score, colours: Mapping[tuple[int, int], str], data: bytes | None = None
) -> bytes:
    """Colour the notes of each (part, onset) ``#rrggbb``, with their tied continuations.

    ``data`` is the score's file as it was read; without it, the file is read again.
    """
    if original := original_bytes(score, "musicxml", data):
        content, places = original, source_places(score)
    else:
        content, places = musicxml_with_places(score, for_reading=True)
    with partwise_tree(content) as root:
        for index, note in enumerate(giving_way(root.iter("note"))):
            if index in places and (colour := colours.get(places[index][:2])):
                for element in (note, *note.iterchildren("notehead")):
                    element.set("color", colour.upper())
        etree.cleanup_namespaces(root)
        return etree.tostring(
            root, encoding="UTF-8", xml_declaration=True, doctype=DOCTYPE, pretty_print=True
        )


def kern_with_spines(
    score: Score, spines: Sequence[AddedSpine], data: bytes | None = None
) -> bytes:
    """Add spines to the right of the score's piece. No byte of a kern original is changed."""
    original = original_bytes(score, "kern", data)
    if original is None or score.source is None:
        return kern_bytes(score, spines)
    piece = split_pieces(decode(original))[score.source.piece - 1]
    line_of_onset = {
        place.onset: unpack_source(source).line
        for source, place in giving_way(sorted(source_places(score).items(), reverse=True))
        if place.onset == place.attack
    }
    onset_of_line = {line: onset for onset, line in line_of_onset.items()}
    codec = _code_unit(original)
    pieces = _LINE_END.split(original.decode(codec, "surrogatepass"))
    opened = False
    for line, (text, number) in enumerate(
        giving_way(zip(piece.lines, piece.numbers, strict=True)), 1
    ):
        if text.startswith("!!") or not (opened or text.startswith("**")):
            continue
        if opened:
            added = [_field(text.split("\t"), spine, onset_of_line.get(line)) for spine in spines]
        else:
            added, opened = [spine.heading for spine in spines], True
        written = pieces[2 * number - 2]
        content = written.rstrip(_PADDING)
        pieces[2 * number - 2] = "\t".join([content, *added]) + written[len(content) :]
    return "".join(pieces).encode(codec, "surrogatepass")


def _code_unit(data: bytes) -> str:
    for codec in _CODE_UNITS:
        size, found = len("*".encode(codec)), data.find("**kern".encode(codec))
        if found >= 0 and found % size == len(data) % size == 0:
            return codec
    raise IctusError("cannot add a spine to a file in this encoding; save it as UTF-8")


def _field(fields: list[str], spine: AddedSpine, onset: int | None) -> str:
    first = fields[0]
    if first[0] == "*":
        return "*-" if set(fields) == {"*-"} else "*"
    return {"!": "!", "=": first}.get(first[0]) or spine.token(onset)
