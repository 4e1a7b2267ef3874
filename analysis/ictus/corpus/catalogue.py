"""A corpus as a table: every column, with the user's edits laid over what the files say."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import TypeAlias

import numpy as np

from ictus.corpus.collection import STEP, Corpus, part_key
from ictus.corpus.columns import Amount, Column, in_ranges
from ictus.corpus.pieces import Piece
from ictus.corpus.spelling import unify_composers
from ictus.courtesy import giving_way
from ictus.errors import IctusError
from ictus.jobs import Job, Progress
from ictus.prose import capitalised, fold

# For each column, the text given to a piece (by Piece.key) or to a part (by Corpus.line_key).
Edits: TypeAlias = Mapping[str, Mapping[str, str]]

# Columns that Ictus makes itself start with a dot, so no file's own record can take their name.
FILE, PIECE, FOLDER, TOP_FOLDER, COLLECTION = ".file", ".piece", ".folder", ".top", ".collection"
METER, BARS, PARTS, WARNINGS = ".meter", ".bars", ".parts", ".warnings"
PART, INSTRUMENT, STAFF, WRITTEN_PART = ".part", ".instrument", ".staff", ".written-part"
WRITTEN_COMPOSER = ".written-composer"
TITLE, COMPOSER, DATE = "title", "composer", "date"
NOTES, DENSITY = ".notes", ".density"

_TITLES = {
    TITLE: "Title",
    COMPOSER: "Composer",
    DATE: "Date",
    FOLDER: "Folder",
    TOP_FOLDER: "Top folder",
    COLLECTION: "Collection",
    INSTRUMENT: "Instrument",
    PART: "Part",
    STAFF: "Staff",
    METER: "Meter",
    BARS: "Bars",
    PARTS: "Parts",
    FILE: "File",
    PIECE: "Piece",
    WARNINGS: "Warnings",
    WRITTEN_COMPOSER: "Composer as written",
    WRITTEN_PART: "Part as written",
}
_HUMDRUM_TITLES = {
    "AGN": "Genre",
    "AMT": "Kind of meter",
    "ARE": "Region",
    "CDT": "Composer's dates",
    "CNT": "Nationality",
    "OMD": "Movement",
    "OMV": "Movement number",
    "ONM": "Number",
    "OPS": "Opus",
    "PDT": "Published",
    "SCT": "Catalogue number",
}
_SHOWN_ELSEWHERE = ("OTL", "COM")
_DATED = re.compile(r"^(?:[OPC]DT|MPD)$|(?i:\b(?:date|year|composed|published)\b)")


@dataclass(frozen=True, eq=False)
class Catalogue:
    corpus: Corpus = field(default_factory=Corpus)
    edits: Edits = field(default_factory=dict)
    columns: Mapping[str, Column] = field(default_factory=dict)
    amounts: Mapping[str, Amount] = field(default_factory=dict)

    def title(self, name: str) -> str:
        return (self.columns.get(name) or self.amounts[name]).title

    def with_amounts(self, amounts: Iterable[Amount]) -> "Catalogue":
        return replace(self, amounts={**self.amounts, **{each.name: each for each in amounts}})

    def grouping(self, name: str) -> Column:
        """The groups that any column makes. Amounts are those of whole pieces."""
        if name in self.columns:
            return self.columns[name].grouped
        if name not in self.amounts:
            raise IctusError(f"the corpus has no column '{name.lstrip('.')}'")
        amount, owners = self.amounts[name], self.corpus.line_piece
        values = amount.pooled(np.arange(len(owners)), owners, len(self.corpus.pieces))
        return in_ranges(name, amount.title, values[owners])

    def find(self, title: str) -> str | None:
        """The name of the column that a person would call this."""
        wanted = fold(title).strip()
        names = [*self.columns, *self.amounts]
        titled = (name for name in names if fold(self.title(name)) == wanted)
        return next(titled, None) or next((name for name in names if fold(name) == wanted), None)


def is_editable(name: str) -> bool:
    return not name.startswith(".") or name in (PART, INSTRUMENT)


def holds_dates(name: str) -> bool:
    return bool(_DATED.search(name.replace("_", " ")))


def with_edits(edits: Edits, changes: Edits) -> Edits:
    return {**edits, **{name: {**edits.get(name, {}), **texts} for name, texts in changes.items()}}


def describe(
    corpus: Corpus, edits: Edits | None = None, before: Catalogue | None = None
) -> Job[Catalogue]:
    """Make the catalogue, keeping those columns of an earlier one that still hold."""
    edits = edits or {}
    before = before if before and before.corpus is corpus else None
    yield Progress()
    sources = _sources(corpus) | (yield from _records(corpus))
    sources |= {name: _each(corpus, lambda _: "") for name in edits if name not in sources}
    columns = {}
    for done, name in enumerate(sorted(sources, key=_place)):
        yield Progress(done, len(sources), "Sorting")
        if before and name in before.columns and before.edits.get(name) is edits.get(name):
            columns[name] = before.columns[name]
            continue
        of_parts = name in (PART, INSTRUMENT, STAFF, WRITTEN_PART)
        texts = _edited(corpus, sources[name](), edits.get(name, {}), of_parts)
        lines = None if of_parts else corpus.line_piece
        columns[name] = Column.of(name, _title(name), texts, lines, is_date=holds_dates(name))
    # Worked out here, so that no window has to wait for them.
    _ = corpus.problems, corpus.piece_index, corpus.line_note, corpus.paths
    _ = corpus.copies, corpus.corrected, corpus.changeable
    return Catalogue(corpus, edits, columns, {each.name: each for each in _sizes(corpus)})


_Source: TypeAlias = Callable[[], list[str]]


def _each(corpus: Corpus, text: Callable[[Piece], str]) -> _Source:
    return lambda: [text(piece) for piece in giving_way(corpus.pieces)]


def _sources(corpus: Corpus) -> dict[str, _Source]:
    homes = _collection_names(corpus)
    sources = {
        TITLE: _each(corpus, _piece_title),
        COMPOSER: lambda: _composers(corpus),
        DATE: _each(corpus, lambda piece: piece.metadata.get(DATE, "")),
        WRITTEN_COMPOSER: _each(corpus, lambda piece: piece.metadata.get(COMPOSER, "")),
        FOLDER: lambda: _folders(corpus, homes, lambda file: file.rpartition("/")[0]),
        COLLECTION: _each(corpus, lambda piece: homes[piece.collection]),
        FILE: _each(corpus, lambda piece: f"{homes[piece.collection]}/{piece.file}"),
        PIECE: _each(corpus, lambda piece: str(piece.number)),
        METER: _each(corpus, lambda piece: piece.meter),
        BARS: _each(corpus, lambda piece: str(piece.bars.count)),
        PARTS: _each(corpus, lambda piece: str(len(piece.lines))),
        WARNINGS: _each(corpus, lambda piece: " ".join((*piece.warnings, piece.unscored)).strip()),
        PART: lambda: [line.name for line in corpus.lines],
        INSTRUMENT: lambda: [line.instrument for line in corpus.lines],
        WRITTEN_PART: lambda: [line.written_name for line in corpus.lines],
        STAFF: lambda: [f"Staff {part + 1}" for part in giving_way(corpus.line_part.tolist())],
    }
    if any(piece.file.count("/") > 1 for piece in corpus.pieces):
        sources[TOP_FOLDER] = lambda: _folders(corpus, homes, _top_folder)
    return sources


def _records(corpus: Corpus) -> Job[dict[str, _Source]]:
    """The files' own metadata."""
    names: set[str] = set()
    for start in range(0, len(corpus.pieces), 10 * STEP):
        yield Progress()
        names.update(*(piece.metadata for piece in corpus.pieces[start : start + 10 * STEP]))

    def source(name: str) -> _Source:
        return _each(corpus, lambda piece: piece.metadata.get(name, ""))

    names -= {*_TITLES, *_SHOWN_ELSEWHERE}
    return {name: source(name) for name in names if not name.startswith(".")}


def _edited(
    corpus: Corpus, texts: list[str], edits: Mapping[str, str], of_parts: bool
) -> list[str]:
    if not edits:
        return texts
    if of_parts:
        keys = (part_key(p.key, part) for p in corpus.pieces for part in range(len(p.lines)))
        return [edits.get(key, text) for key, text in zip(keys, texts, strict=True)]
    return [edits.get(key, text) for key, text in zip(corpus.piece_index, texts, strict=True)]


def _composers(corpus: Corpus) -> list[str]:
    written = [piece.metadata.get(COMPOSER, "") for piece in corpus.pieces]
    unified = unify_composers(written)
    return [unified.get(name, "") for name in written]


def _collection_names(corpus: Corpus) -> dict[int, str]:
    """The folder's name, and as many of its parents as tell it from the others."""
    paths = {key: each.path.parts for key, each in corpus.collections.items()}
    names: dict[int, str] = {}
    for depth in range(1, max(map(len, paths.values()), default=0) + 1):
        ends = Counter(parts[-depth:] for parts in paths.values())
        for key, parts in paths.items():
            if ends[parts[-depth:]] == 1:
                names.setdefault(key, "/".join(parts[-depth:]))
    return {key: names.get(key, "/".join(parts)) for key, parts in paths.items()}


def _folders(corpus: Corpus, homes: Mapping[int, str], folder: Callable[[str], str]) -> list[str]:
    places = [(piece.collection, folder(piece.file)) for piece in corpus.pieces]
    owners = defaultdict(set)
    for key, name in places:
        owners[name or homes[key]].add(key)
    names = {
        (key, name): f"{homes[key]}/{name}"
        if name and len(owners[name]) > 1
        else name or homes[key]
        for key, name in set(places)
    }
    return [names[place].replace("_", " ") for place in places]


def _top_folder(file: str) -> str:
    return file.partition("/")[0] if "/" in file else ""


def _piece_title(piece: Piece) -> str:
    """With its number, where it is one of the movements of a work in kern."""
    title = piece.metadata.get(TITLE) or piece.file.rpartition("/")[2].rpartition(".")[0]
    movement = piece.metadata.get("OMV")
    return f"{title} ({movement})" if movement else title


def _title(name: str) -> str:
    if name in _HUMDRUM_TITLES:
        return f"{_HUMDRUM_TITLES[name]} ({name})"
    return _TITLES.get(name) or capitalised(name)


def _place(name: str) -> tuple[int, bool, str]:
    """Ictus's own columns, then those with plain names, then bare Humdrum codes."""
    rank = list(_TITLES).index(name) if name in _TITLES else len(_TITLES)
    return rank, name[:3].isupper() and name not in _HUMDRUM_TITLES, fold(_title(name))


def _sizes(corpus: Corpus) -> list[Amount]:
    notes = np.array([line.notes or math.nan for line in corpus.lines], np.float64)
    beats = np.array([line.beats for line in corpus.lines], np.float64)
    onsets = np.diff(corpus.line_note).astype(np.float64)
    return [
        Amount(NOTES, "Notes", "", "Onsets in all parts. A chord is one onset.", onsets, None),
        Amount(
            DENSITY,
            "Density",
            "notes per beat",
            "Onsets to a beat in one part, over the bars in which that part plays.",
            notes,
            beats,
        ),
    ]
