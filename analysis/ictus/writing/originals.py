"""A score's own file, and what each notehead written in it stands for."""

from typing import NamedTuple

from ictus.courtesy import giving_way
from ictus.errors import IctusError
from ictus.reading import load_bytes
from ictus.score import Score
from ictus.storage import checksum_of


class Place(NamedTuple):
    part: int  # from 0
    attack: int  # onset of the note that the notehead starts or continues
    onset: int  # its own; later than the attack in a tied continuation


def original_bytes(score: Score, format_name: str, data: bytes | None) -> bytes | None:
    """The file that the score was read from, if it is in this format. It may be given as ``data``.

    Notes are found by their position in the file, so one that has changed since is refused.
    """
    source = score.source
    if source is None or source.format != format_name:
        return None
    content = load_bytes(source.path) if data is None else data
    if checksum_of(content) != source.checksum:
        raise IctusError(f"{source.path}: the file has changed since it was read; open it again")
    return content


def source_places(score: Score) -> dict[int, Place]:
    """Every note and tied continuation, by its ``source``."""
    places = {}
    for index, part in giving_way(enumerate(score.parts)):
        for onset, source in part.notes[["onset", "source"]].tolist():
            places[source] = Place(index, onset, onset)
        for attack, onset, source in part.ties[["note_onset", "onset", "source"]].tolist():
            places[source] = Place(index, attack, onset)
    return places
