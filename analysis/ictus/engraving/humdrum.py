"""Mending kern for verovio. No note changes its line or field, since ids are made from them."""

import re
from itertools import pairwise

import numpy as np

from ictus.arrays import Ints
from ictus.courtesy import giving_way
from ictus.reading.kern import unpack_source
from ictus.score import Score
from ictus.writing.originals import Place, source_places

_BARE_CLEF = re.compile(r"\*clef[CFG](?=\t|$)")
# Filters could move notes to other lines, and options could change the page.
_INSTRUCTION = re.compile(r"!!!+(filter|verovio)")
_METERS = re.compile(r"\*M[0-9][^\t]*(\t\*(M[0-9][^\t]*)?)*")
_HIDDEN = "yy"
_BEAM = re.compile(r"^[^!*].*[a-gA-G0-9][^\t]*J", re.MULTILINE)
_DOTTED_TRIPLET = re.compile(r"(?<![0-9])(3|6|12|24|48|96)\.")
_SHORT_TRIPLET = re.compile(r"(?<![0-9])(12|24|48|96)\.*[a-gA-G][^\t]*")


def mended_kern(score: Score, lines: list[str]) -> tuple[str, dict[str, Place]]:
    """The text to engrave, and the place of each note by the id that verovio will give it."""
    lines = ["!!" if _INSTRUCTION.match(line) else line for line in lines]
    # Notes that are written out are analysed, so they are not folded into a tremolo sign.
    lines = [line.replace("*tremolo", "*") if line[0] == "*" else line for line in lines]
    ids, parts = {}, {}
    for source, place in giving_way(source_places(score).items()):
        line, field, subtoken = unpack_source(source)
        ids[f"note-L{line}F{field}" + (f"S{subtoken}" if subtoken else "")] = place
        parts[line - 1, field - 1] = place.part
        if _HIDDEN in lines[line - 1]:
            fields = lines[line - 1].split("\t")
            fields[field - 1] = fields[field - 1].replace(_HIDDEN, "")
            lines[line - 1] = "\t".join(fields)
    _place_clefs(score, lines, parts)
    _meters_after_barlines(lines)
    text = "\n".join(lines)
    # Songs are often left unbeamed on purpose, with a flag to each syllable.
    if not _BEAM.search(text) and "**text" not in text and "**silbe" not in text:
        text = "\n".join([*_guard_triplets(lines), "!!!filter: autobeam"])
    return text + "\n", ids


def _place_clefs(score: Score, lines: list[str], parts: dict[tuple[int, int], int]) -> None:
    """A clef with no line is not to be trusted: many Mozart files give the violins ``*clefF``."""
    for index, line in enumerate(lines):
        if line[0] != "*" or not _BARE_CLEF.search(line):
            continue
        fields = line.split("\t")
        for field, token in enumerate(fields):
            if _BARE_CLEF.match(token):
                below = (
                    parts[row, field]
                    for row in range(index, len(lines))
                    if (row, field) in parts and lines[row].count("\t") == len(fields) - 1
                )
                part = next(below, None)
                pitches = None if part is None else score.parts[part].notes["pitch"]
                fields[field] = f"*clef{_fitting_clef(token[-1], pitches)}"
        lines[index] = "\t".join(fields)


def _fitting_clef(sign: str, pitches: Ints | None) -> str:
    if pitches is None or not len(pitches):
        return {"G": "G2", "C": "C3", "F": "F4"}[sign]
    lowest, middle = pitches.min(), np.median(pitches)
    if sign == "F" and middle < 57:
        return "F4"
    # The lowest strings of a violin and a viola are 55 and 48.
    if lowest >= 55 or middle > (59 if sign == "G" else 67):
        return "G2"
    return "C3" if lowest >= 48 else "F4"


def _meters_after_barlines(lines: list[str]) -> None:
    """After a meter that changes just before its barline, verovio leaves out whole-bar rests."""
    has_begun = False
    for index, line in enumerate(lines[:-1]):
        has_begun = has_begun or line[0] not in "!*="
        if has_begun and _METERS.fullmatch(line) and lines[index + 1][0] == "=":
            lines[index : index + 2] = lines[index + 1], line


def _guard_triplets(lines: list[str]) -> list[str]:
    """A dotted triplet can end its bracket in the middle of a beam, and verovio then loses stems.

    Autobeam passes over a note with a partial beam, which draws nothing by itself.
    """
    barlines = [index for index, line in enumerate(lines) if line[0] == "="]
    guarded = list(lines)
    for start, end in giving_way(pairwise([0, *barlines, len(lines)])):
        rows = [row for row in range(start, end) if lines[row][0] not in "!*="]
        if any(_DOTTED_TRIPLET.search(lines[row]) for row in rows):
            for row in rows:
                guarded[row] = _SHORT_TRIPLET.sub(r"\g<0>K", lines[row])
    return guarded
