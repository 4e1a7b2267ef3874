"""The Pieces page: the table, and what can be done with its rows and columns."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QPoint, Qt, QTimer, Signal
from PySide6.QtWidgets import QCheckBox, QInputDialog, QMenu, QPushButton, QVBoxLayout, QWidget

from ictus.corpus import Rows
from ictus.corpus.catalogue import TITLE, is_editable
from ictus.corpus.joining import Joined, join_table
from ictus.corpus.scoring import CLASSIC
from ictus.corpus.whole import scores_or_paths
from ictus.jobs import as_job
from ictus_app.corpus.controls import Choice
from ictus_app.corpus.listing import piece_table
from ictus_app.corpus.piece_table import PieceTable
from ictus_app.corpus.store import Store
from ictus_app.figures.figure import Figure
from ictus_app.tables import Table
from ictus_app.widgets.actions import action
from ictus_app.widgets.controls import button, row
from ictus_app.widgets.file_dialogs import TABLE_FILES, ask_file
from ictus_app.widgets.text import message_box, plain_caption, plain_label, set_details

_ADVICE = "Double-click a row to open it at its hottest passage. F2 edits a cell."
_MOST_LISTED = 8

_SWITCHES = {
    "split_drums": ("Split drums", "Make kick, snare, hi-hat and so on parts of their own"),
    "join_staves": ("Join staves", "Hear the two hands of a piano as one rhythm"),
}


class PiecesPage(QWidget):
    filter_wanted = Signal(str)  # a column
    training_wanted = Signal(object)  # Rows

    def __init__(self, store: Store) -> None:
        super().__init__()
        self.store, self.table = store, PieceTable(store)
        self.row_kind = Choice("Rows", lambda kind: store.refine(by_part=kind == "part"), letters=6)
        self.columns = QMenu(self)
        self.columns.aboutToShow.connect(self._list_columns)
        columns_button = QPushButton("Columns")
        columns_button.setMenu(self.columns)
        self.note = plain_label(faint=True)
        self.buttons = {
            "edit": button("Edit…", self.ask_edit, "Give the highlighted rows one value"),
            "join": button("Join a table…", self._ask_table, "Add columns from a spreadsheet"),
            "train": button("Train a profile…", self._train, "Learn what is usual in these rows"),
            "lab": button("Send to HMM Lab", self.send_to_lab, "Learn a grammar from these rows"),
        }
        self.switches = {name: self._switch(name, *texts) for name, texts in _SWITCHES.items()}
        edit, join, train, lab = self.buttons.values()
        layout = QVBoxLayout(self)
        layout.addLayout(
            row(
                self.row_kind.labelled(),
                columns_button,
                edit,
                join,
                *self.switches.values(),
                None,
                train,
                lab,
            )
        )
        layout.addWidget(self.table, 1)
        layout.addWidget(self.note)
        self._add_row_menu()
        header = self.table.horizontalHeader()
        header.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        header.customContextMenuRequested.connect(self._show_header_menu)
        store.changed.connect(self._follow)

    def exports(self) -> list[Figure | Table]:
        pieces = self.table.pieces
        return [piece_table(pieces.rows, pieces.names, pieces.order)] if len(pieces.rows) else []

    def join(self, path: Path) -> None:
        catalogue = self.store.catalogue
        job = as_job(lambda: join_table(catalogue, path))
        self.store.session.runner.start("Joining a table", job, partial(self._show_join, path))

    def ask_edit(self) -> None:
        pieces, titles = self.table.pieces, self.store.titles
        rows = self.table.chosen_rows()
        if not len(rows):
            self.store.session.noticed.emit("Highlight the rows to edit; Ctrl+A takes them all.")
            return
        names = {title: name for name, title in titles.items() if pieces.can_edit(name)}
        current = titles.get(self.table.current_name, "")
        place = list(names).index(current) if current in names else 0
        prompt = "Choose a column, or type the name of a new one:"
        title, agreed = QInputDialog.getItem(self, "Edit", prompt, list(names), place, True)
        if not (agreed and (title := title.strip().lstrip("."))):
            return
        name = names.get(title) or self.store.catalogue.find(title) or title
        if not is_editable(name) or (name in titles and not pieces.can_edit(name)):
            self.store.session.failed.emit(f"The column {title} cannot be edited in these rows.")
            return
        prompt = f"The value for the {len(rows):,} highlighted:"
        text, agreed = QInputDialog.getText(self, "Edit", prompt)
        if agreed:
            pieces.set_text(name, rows, text)
            self._show_columns([name], True)

    def send_to_lab(self) -> None:
        session = self.store.session

        def send(sources: object) -> None:
            session.workspace_wanted.emit("lab")
            session.corpus_sent.emit(sources)

        session.runner.start("Gathering the pieces", scores_or_paths(self._wanted_rows()), send)

    def _switch(self, correction: str, caption: str, tip: str) -> QCheckBox:
        switch = QCheckBox(caption)
        switch.setToolTip(tip)
        switch.clicked.connect(
            lambda: self.store.change_parts(correction, caption, switch.isChecked())
        )
        return switch

    def _wanted_rows(self) -> Rows:
        """One highlighted row is only the cursor."""
        rows = self.table.chosen_rows()
        return self.table.pieces.rows.only(rows) if len(rows) > 1 else self.table.pieces.rows

    def _train(self) -> None:
        self.training_wanted.emit(self._wanted_rows())

    def _ask_table(self) -> None:
        if path := ask_file(self, "Join a Table", TABLE_FILES):
            self.join(path)

    def _show_join(self, path: Path, joined: Joined) -> None:
        self.store.session.protect([path])
        self.store.edit(f"Join {path.name}", joined.edits)
        self._show_columns(list(joined.edits), True)
        summary = f"{path.name} was joined to {joined.pieces:,} pieces by its column {joined.key}."
        self.store.session.noticed.emit(summary)
        if joined.unmatched:
            lines = [f"Row {number}, {key}: {why}" for number, key, why in joined.unmatched]
            listed = "\n".join(lines[:_MOST_LISTED])
            box = message_box(self, f"{summary}\n\nRows not used ({len(lines):,}):\n{listed}")
            set_details(box, lines if len(lines) > _MOST_LISTED else [])
            box.open()

    def _leave_out(self, *, keep: bool) -> None:
        rows, store = self.table.pieces.rows, self.store
        chosen = set(rows.pieces[self.table.chosen_rows()].tolist())
        going = set(range(len(store.corpus.pieces))) - chosen if keep and chosen else chosen
        keys = {store.corpus.pieces[index].key for index in going}
        store.refine(left_out=store.choices.query.left_out | keys)

    def _add_row_menu(self) -> None:
        table = self.table
        table.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        for made in (
            action(table, "Open at Its Hottest Passage", table.open_current),
            action(table, "Edit…", self.ask_edit),
            action(table, "Keep Only These Pieces", partial(self._leave_out, keep=True)),
            action(table, "Leave These Pieces Out", partial(self._leave_out, keep=False), "Del"),
            action(table, "Sort by This Column", lambda: table.sort_by(table.current_name), "F3"),
        ):
            made.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
            table.addAction(made)

    def _show_header_menu(self, place: QPoint) -> None:
        header = self.table.horizontalHeader()
        if (section := header.logicalIndexAt(place)) < 0:
            return
        name, menu = self.table.pieces.names[section], QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction(action(menu, "Filter…", lambda: self.filter_wanted.emit(name)))
        menu.addAction(action(menu, "Group by This", lambda: self.store.choose(group=name)))
        menu.addAction(action(menu, "Hide", lambda: self._show_columns([name], False)))
        menu.popup(header.mapToGlobal(place))

    def _list_columns(self) -> None:
        self.columns.clear()
        for submenu in self.columns.findChildren(QMenu):
            submenu.deleteLater()
        classic, records = (
            QMenu("Classic Measures", self.columns),
            QMenu("From the Files", self.columns),
        )
        classic.addAction(action(classic, "Show All", lambda: self._show_columns([*CLASSIC], True)))
        shown = self.store.choices.columns
        for name, title in self.store.titles.items():
            is_own = name.startswith(".") or name in shown or name in self.store.catalogue.edits
            menu = classic if name in CLASSIC else self.columns if is_own else records
            toggle = partial(self._show_columns, [name], name not in shown)
            entry = action(menu, plain_caption(title), toggle)
            entry.setCheckable(True)
            entry.setChecked(name in shown)
            menu.addAction(entry)
        self.columns.addSeparator()
        self.columns.addMenu(classic)
        self.columns.addMenu(records).setEnabled(not records.isEmpty())

    def _show_columns(self, names: list[str], shown: bool) -> None:
        now = self.store.choices.columns
        columns = (*now, *names) if shown else (name for name in now if name not in names)
        self.store.choose(columns=tuple(dict.fromkeys(columns)) or (TITLE,))
        if shown:
            scroller = self.table.horizontalScrollBar()
            QTimer.singleShot(0, scroller, lambda: scroller.setValue(scroller.maximum()))

    def _follow(self) -> None:
        store = self.store
        for name, switch in self.switches.items():
            pieces = store.corpus.changeable[name]
            switch.setVisible(bool(pieces))
            if not store.is_reading:
                switch.setChecked(all(getattr(piece.corrections, name) for piece in pieces))
        self.row_kind.offer({"piece": "Pieces", "part": "Parts"}, "part" * store.rows.by_part)
        for name in ("edit", "train", "lab"):
            self.buttons[name].setEnabled(len(store.rows) > 0)
        scores = store.scores
        method = f"Scores are bits per note: {scores.method}. {scores.notice}" if scores else ""
        advice = _ADVICE if len(store.rows) else "No piece passes the filters above."
        self.note.setText(f"{advice} {method}")
