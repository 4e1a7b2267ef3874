"""The window's project: whether it has unsaved work, and saving, opening and recovering it."""

from collections.abc import Callable
from copy import copy
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal

from ictus import __version__
from ictus.jobs import Job, as_job
from ictus.storage import write_file
from ictus_app.export.saving import save
from ictus_app.project import sources
from ictus_app.project.recovery import RecoveryCopy
from ictus_app.project.snapshot import Opened, Snapshot, open_project, project_bytes, time_written
from ictus_app.project.sources import Link
from ictus_app.state.document import Document
from ictus_app.state.library import PATIENCE
from ictus_app.state.runner import Task
from ictus_app.window.tabs import WORKSPACES, WorkspaceTabs, workspace_class

_MILLISECONDS_TO_RECOVERY_COPY = 3000
_WRITE_FILES = ("Exporting", "Saving")  # how the titles of such jobs begin
_ONLY_GIVE_OUT = (*_WRITE_FILES, "Copying")


class Keeper(QObject):
    changed = Signal()  # the path, the unsaved mark or the links
    opened = Signal()
    used = Signal(object)  # Path, for the list of recent files

    def __init__(self, tabs: WorkspaceTabs) -> None:
        super().__init__(tabs)
        self.tabs, self.session = tabs, tabs.session
        self.path: Path | None = None
        self.embeds_scores = True
        self.links: list[Link] = []
        self.recovery = RecoveryCopy()
        self._edits = self._saved_edits = 0
        self._written_at = 0  # of the project's file, as this window knows it
        self._projects: set[Path] = set()  # which only a project may be saved over
        self._hidden: tuple[Document | None, frozenset[int]] = (None, frozenset())
        self._reading: Task | None = None
        self._saving: Task | None = None
        self._copying: Task | None = None
        self._next_saves: list[Callable[[], object]] = []
        self._leave: Callable[[], object] | None = None
        self._record_save: Callable[[], None] | None = None
        self.copy_timer = QTimer(self, singleShot=True, interval=_MILLISECONDS_TO_RECOVERY_COPY)
        self.copy_timer.timeout.connect(self._write_recovery_copy)
        self.session.modified.connect(self.note_edit)
        self.session.library.documents_changed.connect(self._follow_documents)
        self.session.view_changed.connect(self._note_setting)
        self.session.heat_changed.connect(self._follow_hidden_parts)

    @property
    def is_unsaved(self) -> bool:
        return self._edits != self._saved_edits

    @property
    def is_saving(self) -> bool:
        return self._record_save is not None

    @property
    def is_exporting(self) -> bool:
        """Whether closing would leave a file other than the project unwritten."""
        return any(
            task.title.startswith(_WRITE_FILES) and not task.cancelled and task is not self._saving
            for task in self.session.runner.tasks
        )

    @property
    def was_saved_elsewhere(self) -> bool:
        """Whether the file holds later work, as from another window, that saving would lose."""
        return self.path is not None and time_written(self.path) > self._written_at

    def note_edit(self) -> None:
        self._edits += 1
        if not self.copy_timer.isActive():
            self.copy_timer.start()
        self.changed.emit()

    def save_in_turn(self, command: Callable[[], object]) -> None:
        """Give a command to save now, or once the running save has ended."""
        if self.is_saving:
            self._next_saves.append(command)
        else:
            command()

    def once_saved(self, leave: Callable[[], object]) -> None:
        """Leave this project now, or once every save has succeeded. The last to ask is obeyed."""
        if self.is_saving:
            self._leave = leave
        else:
            leave()

    def stay(self) -> None:
        """Forget about leaving, since the work on show is to be saved again."""
        self._leave = None

    def save(self, path: Path, then: Callable[[], object] | None = None) -> None:
        self._finish_saving()
        self._leave = then or self._leave
        snapshot, edits = self._snapshot(), self._edits
        inputs = self.session.input_paths.difference(map(str, self._projects))
        written_at: list[int] = []

        def write() -> Job[None]:
            yield from save(as_job(lambda: project_bytes(snapshot, path)), path, inputs)
            written_at.append(time_written(path))

        def record() -> None:
            """By what reached the disk, since Cancel may come too late."""
            self._record_save = None
            if written_at:
                self._take_path(path.absolute(), written_at[0])
                self._saved_edits = edits
                if not self.is_unsaved:
                    self._forget_recovery_copy()
                self.changed.emit()
                self.used.emit(path)
            self.session.noticed.emit(f"{'Saved' if written_at else 'Did not save'} {path.name}")

        def ended() -> None:
            if self._record_save is not record:
                return
            record()
            if not written_at:
                self.stay()
            while self._next_saves and not self.is_saving:
                self._next_saves.pop(0)()
            if leave := self._leave:
                self._leave = None
                self.once_saved(leave)

        self._record_save = record
        start = self.session.runner.start
        task = start("Saving", write(), lambda _: None, ended=ended, patience=PATIENCE)
        if self._record_save is record:  # or else it has ended, and the next may have begun
            self._saving = task

    def open(
        self,
        path: Path,
        again: Callable[[], object] | None = None,
        then: Callable[[], object] | None = None,
    ) -> None:
        def show(opened: Opened) -> None:
            self._replace_work(opened, path.absolute())
            self.used.emit(path)
            if then:
                then()

        self._read("Opening", path, show, again)

    def recover(
        self, left_over: RecoveryCopy, again: Callable[[], object], failed: Callable[[str], object]
    ) -> None:
        def show(opened: Opened) -> None:
            self._replace_work(opened, opened.project.recovers)
            self.recovery = left_over
            self.note_edit()

        self._read("Recovering", left_over.path, show, again, failed)

    def start_afresh(self) -> None:
        self._replace_work(Opened(), None)

    def relink(self, link: Link, path: Path) -> None:
        """Point a score at this file, and other missing ones at their like beside it."""
        wanted = {link: path}
        beside = {
            other: path.with_name(other.stored.path.name)
            for other in self.links
            if other is not link
            and other.stored.path
            and other.condition is sources.Condition.MISSING
        }
        stored = {
            each: sources.store(each.documents, None, embed=True) if each.documents else each.stored
            for each in (link, *beside)
        }

        def work() -> dict[Link, Link]:
            wanted.update({o: at for o, at in beside.items() if sources.is_same_file(o.stored, at)})
            return {old: sources.relink(stored[old], at) for old, at in wanted.items()}

        def show(found: dict[Link, Link]) -> None:
            library, gone = self.session.library, [d for old in found for d in old.documents]
            kept = [document for document in library.documents if document not in gone]
            self.links = [found.get(each, each) for each in self.links]
            added = [document for new in found.values() for document in new.documents]
            library.replace_all([*kept, *added], found[link].documents[0])
            self.note_edit()

        self.session.runner.start("Relinking", as_job(work), show, patience=PATIENCE)

    def drop(self, link: Link) -> None:
        self.links.remove(link)
        self.note_edit()

    def close(self) -> None:
        """The window is going, and what its widgets signal as they go is no edit."""
        self.blockSignals(True)
        self.copy_timer.blockSignals(True)
        self._finish_saving()
        if self._copying:
            self._copying.cancel()
            self._copying.wait()
        self.recovery.discard()

    def _read(
        self,
        title: str,
        path: Path,
        show: Callable[[Opened], object],
        again: Callable[[], object] | None,
        failed: Callable[[str], object] | None = None,
    ) -> None:
        """If work is done meanwhile, ``again`` is called instead, to ask about it and retry."""
        self._finish_saving()
        edits = self._edits

        def arrive(opened: Opened) -> None:
            if self._edits == edits or again is None:
                show(opened)
            else:
                self._stop_jobs()  # or a search would interrupt every attempt
                again()

        def done(opened: Opened) -> None:
            self.once_saved(lambda: arrive(opened))

        if self._reading:
            self._reading.cancel()
        job = open_project(path, {name: workspace_class(name).state_type for name in WORKSPACES})
        self._reading = self.session.runner.start(title, job, done, failed=failed)

    def _stop_jobs(self) -> None:
        """What was begun in one project must not land in the next. Untitled jobs only draw."""
        for task in self.session.runner.tasks:
            if task.title and not task.title.startswith(_ONLY_GIVE_OUT):
                task.cancel()

    def _take_path(self, path: Path | None, written_at: int) -> None:
        self.path, self._written_at = path, written_at
        if path:
            self._projects.add(path)
            self.session.protect([path])

    def _forget_recovery_copy(self) -> None:
        self.copy_timer.stop()
        if self._copying:
            self._copying.cancel()  # it is discarded as it ends
        else:
            self.recovery.discard()

    def _snapshot(self) -> Snapshot:
        session = self.session
        copies = {document: copy(document) for document in session.library.documents}
        files: dict[object, list[Document]] = {}
        for document, copied in copies.items():
            files.setdefault(document.file_key, []).append(copied)
        states = {name: workspace.state() for name, workspace in self.tabs.built.items()}
        return Snapshot(
            session.view,
            list(files.values()),
            copies[session.document] if session.document else None,
            [link.stored for link in self.links if not link.documents],
            list(session.own_profiles.values()),
            {name: state for name, state in states.items() if state is not None},
            self.tabs.front_name,
            self.embeds_scores,
        )

    def _replace_work(self, opened: Opened, path: Path | None) -> None:
        project, states, session = opened.project, opened.states, self.session
        self._finish_saving()
        self._stop_jobs()
        session.runner.hurry()
        self.path = None  # should this fail half way, Save must not write over the old project
        session.library.replace_all([], None)
        session.replace_settings(project.view, opened.profiles)
        documents = [document for link in opened.links for document in link.documents]
        current = next((link.current for link in opened.links if link.current), None)
        session.library.replace_all(documents, current or next(iter(documents), None))
        for name in {*states, *self.tabs.built}:
            self.tabs.workspace(name).restore(states.get(name))
        self.tabs.show_workspace(project.front if project.front in WORKSPACES else "score")
        self._take_path(path, opened.written_at)
        self.embeds_scores, self.links = project.embeds_scores, [*opened.links]
        session.protect(link.stored.path for link in self.links if link.stored.path)
        self._saved_edits = self._edits
        self._forget_recovery_copy()
        if project.saved_by != __version__:
            session.noticed.emit(f"Saved by Ictus {project.saved_by}; this is {__version__}.")
        self.changed.emit()
        self.opened.emit()

    def _follow_documents(self) -> None:
        still_open = set(self.session.library.documents)
        self.links = [link for link in self.links if still_open.issuperset(link.documents)]
        self._note_setting()

    def _follow_hidden_parts(self) -> None:
        document = self.session.document
        before = self._hidden
        self._hidden = document, document.hidden_parts if document else frozenset()
        if before[0] is document and before != self._hidden:
            self._note_setting()

    def _note_setting(self) -> None:
        # Merely looking at scores is no work to lose, until there is a project or other work.
        if self.path or self.is_unsaved:
            self.note_edit()

    def _write_recovery_copy(self) -> None:
        if self.is_saving or self._copying:
            self.copy_timer.start()
            return
        if not self.is_unsaved:
            return
        snapshot, recovery, path = self._snapshot(), self.recovery, self.path

        def write() -> None:
            recovery.hold()
            write_file(recovery.path, project_bytes(snapshot, recovery.path, path))

        def say(cause: str) -> None:
            self.session.noticed.emit(f"Cannot keep a recovery copy: {cause}")

        def ended() -> None:
            self._copying = None
            if task.cancelled:
                recovery.discard()

        start = self.session.runner.start
        task = self._copying = start("", as_job(write), lambda _: None, failed=say, ended=ended)

    def _finish_saving(self) -> None:
        """Saves never overlap, so an older one cannot land after a newer."""
        if self._saving and self._record_save:
            self._saving.wait()
            self._record_save()
            self._next_saves.clear()
            self.stay()
