"""The corpus that the workspace holds, what has been chosen from it, and its scores."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, cast

import msgspec
from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from ictus.arrays import Ints
from ictus.corpus import (
    Catalogue,
    Corpus,
    Filter,
    Rows,
    Scores,
    describe,
    measure_corpus,
    read_corpus,
    score_corpus,
    select,
)
from ictus.corpus.catalogue import (
    BARS,
    DENSITY,
    NOTES,
    PARTS,
    PIECE,
    Edits,
    with_edits,
)
from ictus.corpus.collection import STEP, Collection, Trouble, reopen
from ictus.corpus.columns import Amount
from ictus.corpus.correcting import correct_corpus, outdated
from ictus.corpus.record import ModelRecord
from ictus.corpus.scoring import CLASSIC, SURPRISE, SYNCOPATION
from ictus.corrections import Corrections
from ictus.jobs import Job, Progress, as_job
from ictus.profile import Profile
from ictus.score import Score
from ictus_app.corpus.choices import Choices
from ictus_app.state.document import Selection
from ictus_app.state.runner import Task
from ictus_app.state.session import Session

_CORRECTING = "Correcting the corpus"  # undone in the Score workspace, so not in this history
# What can be asked for before it has been worked out.
_AWAITED = {
    SYNCOPATION: "Syncopation",
    SURPRISE: "Surprise",
    DENSITY: "Density",
    NOTES: "Notes",
    **{name: each.title for name, each in CLASSIC.items()},
}


class Store(QObject):
    changed = Signal()  # the rows, their columns or scores, or the choices
    troubled = Signal()  # nothing could be read, or a project's files have gone or changed

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self.session = session
        self.history = QUndoStack(self)
        self.choices = Choices()
        self.described = self.catalogue = Catalogue()  # without scores, and with them
        self.rows = select(self.catalogue)
        self.scores: Scores | None = None  # only ever for this corpus, model and profile
        self.model_record: ModelRecord | None = None
        self.fault = ""  # why there are no scores, if they are not on their way
        self.is_watched = True  # while nobody looks, scoring waits
        self._measured: list[Amount] = []
        self._scored_for: tuple[str, Profile | str] | None = None
        self._tasks: dict[str, Task] = {}
        self._changes: list[tuple[str, Callable[[Catalogue], Job[Catalogue]]]] = []
        self._waiting: list[Callable[[], object]] = []
        session.view_changed.connect(self._follow_view)
        session.library.modified.connect(self._follow_corrections)
        session.library.documents_changed.connect(self._follow_corrections)

    @property
    def corpus(self) -> Corpus:
        return self.catalogue.corpus

    @property
    def is_reading(self) -> bool:
        return bool(self._changes)

    @property
    def titles(self) -> dict[str, str]:
        """Of every column that can be chosen."""
        return {**{name: each.title for name, each in self.catalogue.columns.items()}, **_AWAITED}

    @property
    def description(self) -> str:
        """The chosen pieces in words, as the record of what a result was drawn from."""
        query = self.choices.query
        narrowed = [
            *(f"search “{query.search}”" for _ in query.search.split()[:1]),
            *map(self.describe_filter, query.filters),
            *([f"{len(query.left_out):,} left out"] if query.left_out else []),
        ]
        names = self.rows.collection_names
        return f"{names} ({'; '.join(narrowed)})" if narrowed else names

    def describe_filter(self, wanted: Filter) -> str:
        return wanted.describe(self.titles.get(wanted.column, wanted.column.lstrip(".")))

    def has(self, name: str) -> bool:
        return name in self.catalogue.columns or name in self.catalogue.amounts

    def rows_ignoring(self, column: str) -> Rows:
        """What the query keeps without its filter on one column. Columns on show are searched."""
        query = self.choices.query.with_filter(column, None)
        searched = tuple({*query.searched, *self.choices.columns} - {BARS, PARTS, PIECE})
        return select(self.catalogue, msgspec.structs.replace(query, searched=searched))

    def choose(self, **changes: Any) -> None:
        choices = msgspec.structs.replace(self.choices, **changes)
        if choices != self.choices:
            before, self.choices = self.choices, choices
            self.session.modified.emit()
            if (before.query, before.columns) != (choices.query, choices.columns):
                self._select()
            self._work_out()
            self.changed.emit()

    def refine(self, **changes: Any) -> None:
        self.choose(query=msgspec.structs.replace(self.choices.query, **changes))

    def add(self, paths: Sequence[Path]) -> None:
        self._change(
            "Add scores", lambda now: self._described(read_corpus(paths, now.corpus), now.edits)
        )

    def remove(self, collection: int) -> None:
        def job(now: Catalogue) -> Job[Catalogue]:
            mark = f"{collection}:"
            edits = {
                name: {key: text for key, text in texts.items() if not key.startswith(mark)}
                for name, texts in now.edits.items()
            }
            return (yield from describe(now.corpus.without(collection), edits))

        self._change_folder("Remove a folder", collection, job)

    def relink(self, collection: int, folder: Path) -> None:
        def job(now: Catalogue) -> Job[Catalogue]:
            moved = Collection(folder, now.corpus.collections[collection].files)
            return self._described(reopen({**now.corpus.collections, collection: moved}), now.edits)

        self._change_folder("Locate a folder", collection, job)

    def edit(self, description: str, changes: Edits) -> None:
        self._change(
            description, lambda now: describe(now.corpus, with_edits(now.edits, changes), now)
        )

    def change_parts(self, correction: str, description: str, is_made: bool) -> None:
        library = self.session.library
        changes = {
            piece.content_key: msgspec.structs.replace(
                library.kept.get(piece.content_key, Corrections()), **{correction: is_made}
            )
            for piece in self.corpus.changeable[correction]
        }
        library.correct_pieces(changes, description)

    def restore(
        self,
        collections: Mapping[int, Collection],
        edits: Edits,
        choices: Choices,
        corrections: Mapping[str, Corrections],
    ) -> None:
        changes = map(self.history.command, range(self.history.count()))
        held = [self.catalogue, *(cast(_Change, change).other for change in changes)]
        if any(len(each.corpus.pieces) > STEP for each in held):
            self.session.runner.start("", _let_go(held), lambda _: None)
        self._changes.clear()
        self._waiting.clear()
        self._cancel("change")
        self.history.clear()
        self.choices, self.session.library.kept = choices, dict(corrections)
        # Until its files are read the corpus is empty, but saving again must lose nothing.
        self.show(Catalogue(Corpus((), collections), edits))
        if collections:
            self._change("", lambda _: self._described(reopen(collections), edits))

    def show(self, described: Catalogue) -> None:
        if described.corpus is not self.corpus:
            self.session.protect(described.corpus.paths)
            self._cancel("measure")
            self._measured = []
            self._forget_scores()
        self.described = described
        self._refresh()
        self._follow_corrections()

    def once_read(self, act: Callable[[], object]) -> None:
        self._waiting.append(act)
        self._stop_waiting()

    def _stop_waiting(self) -> None:
        while self._waiting and not self._changes:
            self._waiting.pop(0)()

    def set_watched(self, is_watched: bool) -> None:
        self.is_watched = is_watched
        self._work_out()

    def try_again(self) -> None:
        self.fault = ""
        self._refresh()

    def reveal(self, lines: Ints) -> None:
        """Open a piece at the hottest passage of these of its parts."""
        piece = self.corpus.piece_of(lines[0])
        is_whole = len(lines) == len(piece.lines)
        hottest = None if is_whole or not self.scores else self.scores.hottest(lines)
        selection = None
        if hottest:
            bars = Selection.of_bars(piece.bars, *hottest[:2])
            selection = replace(bars, part=hottest[2])
        self.session.reveal(Path(piece.path), piece.number, selection)

    def _described(self, reading: Job[Corpus], edits: Edits) -> Job[Catalogue]:
        """What is read, with the corrections that stand now."""
        library = self.session.library
        wanted = library.kept | library.corrections
        at_hand = {each.content_key: each.original for each in library.documents}
        return _describe(reading, edits, wanted, at_hand)

    def _follow_corrections(self) -> None:
        """A piece counts here as the Score workspace shows it, and stays so once it is closed."""
        library = self.session.library
        own = {key: each for key, each in library.corrections.items() if key in self.corpus.copies}
        library.kept = {
            key: each for key, each in (library.kept | own).items() if each != Corrections()
        }
        if not self._changes and outdated(self.corpus, library.kept):
            self._change(
                _CORRECTING, lambda now: self._described(as_job(lambda: now.corpus), now.edits)
            )

    def _change(self, description: str, job: Callable[[Catalogue], Job[Catalogue]]) -> None:
        """Changes take turns, each starting from what the last one made."""
        self._changes.append((description, job))
        if len(self._changes) == 1:
            self._start_change()

    def _change_folder(
        self, description: str, collection: int, job: Callable[[Catalogue], Job[Catalogue]]
    ) -> None:
        """The folder may be removed while this waits its turn."""
        self._change(
            description,
            lambda now: job(now) if collection in now.corpus.collections else as_job(lambda: now),
        )

    def _start_change(self) -> None:
        turn = description, job = self._changes[0]
        is_done = description != _CORRECTING  # or else stopping it would start it again

        def record(described: Catalogue) -> None:
            nonlocal is_done
            is_done = True
            is_read = described.corpus is not self.corpus
            if description not in ("", _CORRECTING):
                self.history.push(_Change(self, described, description))
            else:
                self.show(described)
            if is_read and description != _CORRECTING:
                self._report(is_reopened=not description)

        def take_next() -> None:
            if self._changes and self._changes[0][1] is turn[1]:
                del self._changes[0]
                self._start_change() if self._changes else self.changed.emit()
                if is_done:
                    self._follow_corrections()
                self._stop_waiting()

        task = self.session.runner.start(
            description or "Opening the corpus", job(self.described), record, ended=take_next
        )
        self._tasks["change"] = task
        self.changed.emit()

    def _report(self, *, is_reopened: bool) -> None:
        corpus = self.corpus
        counts = Counter(fault.trouble for fault in corpus.faults)
        told = "".join(f" {trouble}: {count:,}." for trouble, count in counts.items())
        self.session.noticed.emit(f"Pieces in the corpus: {len(corpus.pieces):,}.{told}")
        has_moved = is_reopened and counts.keys() - {Trouble.SKIPPED}
        if has_moved or (counts and not corpus.pieces):
            self.troubled.emit()

    def _refresh(self) -> None:
        scored = [self.scores.syncopation, self.scores.surprise] if self.scores else []
        self.catalogue = self.described.with_amounts([*scored, *self._measured])
        self._select()
        self.changed.emit()
        self._work_out()

    def _select(self) -> None:
        self.rows = self.rows_ignoring("")

    def _wanted_scores(self) -> tuple[str, Profile | str]:
        view = self.session.view
        return view.model, self.session.profile_source()

    def _follow_view(self) -> None:
        if self._scored_for not in (None, self._wanted_scores()):
            self._forget_scores()
            self._refresh()

    def _forget_scores(self) -> None:
        self._cancel("score")
        self.scores, self._scored_for, self.fault = None, None, ""

    def _work_out(self) -> None:
        """Start on whatever is wanted and missing."""
        if not (self.corpus.pieces and self.is_watched) or self.fault:
            return
        if not self.scores and "score" not in self._tasks:
            self._scored_for = self._wanted_scores()
            self._start("score", "Scoring", score_corpus(self.corpus, *self._scored_for))
        choices = self.choices
        named = {*choices.columns, choices.amount, choices.group, choices.split}
        named |= {each.column for each in choices.query.filters}
        if named & CLASSIC.keys() and not self._measured and "measure" not in self._tasks:
            self._start("measure", "Taking the classic measures", measure_corpus(self.corpus))

    def _start(self, kind: str, title: str, job: Job[Any]) -> None:
        def keep(result: Any) -> None:
            del self._tasks[kind]
            if isinstance(result, Scores):
                self.scores = result
            else:
                self._measured = result
            self._refresh()

        def give_up(cause: str) -> None:
            if self._tasks.get(kind) is task:
                del self._tasks[kind]
                self.fault = cause
                self.changed.emit()

        task = self._tasks[kind] = self.session.runner.start(
            title, job, keep, failed=give_up, ended=lambda: give_up(f"{title} was stopped.")
        )

    def _cancel(self, kind: str) -> None:
        if task := self._tasks.pop(kind, None):
            task.cancel()


class _Change(QUndoCommand):
    def __init__(self, store: Store, described: Catalogue, description: str) -> None:
        super().__init__(description)
        self.store, self.other = store, described

    def redo(self) -> None:
        shown, self.other = self.other, self.store.described
        self.store.show(shown)
        self.store.session.modified.emit()

    def undo(self) -> None:
        self.redo()


def _let_go(catalogues: list[Catalogue]) -> Job[None]:
    """Freeing large corpora all at once would hold up the window."""
    while catalogues:
        yield Progress()
        pieces = list(catalogues.pop().corpus.pieces)
        while pieces:
            yield Progress()
            del pieces[-STEP:]


def _describe(
    reading: Job[Corpus],
    edits: Edits,
    corrections: Mapping[str, Corrections],
    at_hand: Mapping[str, Score],
) -> Job[Catalogue]:
    corpus = yield from correct_corpus((yield from reading), corrections, at_hand)
    return (yield from describe(corpus, edits))
