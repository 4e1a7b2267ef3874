"""The Score workspace's playback toolbar. It moves the session's playhead."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtGui import QAction, QShowEvent
from PySide6.QtWidgets import QToolBar

from ictus.score import DEFAULT_TEMPO, Score
from ictus.sound import Playback, Rendition
from ictus.sound.playback import FASTEST, SLOWEST
from ictus.sound.strokes import tempo_at
from ictus_app.playback.icons import PAUSE, PLAY, STOP, symbol_icon
from ictus_app.playback.part_menu import PartMenu
from ictus_app.playback.player import Player
from ictus_app.playback.saving import offer_wav, save_wav
from ictus_app.playback.space import SpaceForButtons
from ictus_app.playback.tempo import TempoBox
from ictus_app.state.document import Document
from ictus_app.state.session import Session


class Transport(QToolBar):
    """``commands`` are its actions, for a menu. Their keys work while the toolbar is visible."""

    def __init__(self, session: Session) -> None:
        super().__init__("Playback")
        self.setObjectName("transport")
        self.setIconSize(QSize(16, 16))
        self.session, self.player = session, Player.shared()
        self.commands: list[QAction] = []
        self._space = SpaceForButtons(self)
        self._document: Document | None = None
        self._part_names: list[str] = []
        self._written_tempo = self._shown_tempo = 0.0  # until the box is first filled

        self.play_action = self._command("Play", "Space", "Play or pause", self.play_or_pause)
        self.stop_action = self._command(
            "Stop", "Shift+Space", "Stop, and return to the selection", self.stop
        )
        self.stop_action.setIcon(symbol_icon(STOP))
        self.tempo = TempoBox()
        self.tempo.setToolTip("Opening tempo in quarter notes a minute ([ slower, ] faster)")
        self.addWidget(self.tempo)
        self.loop = self._switch("Loop", "L", "Repeat the selected passage, or a note's bar")
        self.count_in = self._switch("Count-in", "C", "Count one bar before playing")
        self.metronome = self._switch("Metronome", "M", "Click the beats, downbeats higher")
        self.rhythm_only = self._switch("Rhythm only", "R", "Wood blocks in place of pitches")
        self.as_played = self._switch(
            "As played", "A", "The performer's own timing; off, the grid that is analysed"
        )
        self.as_played.setChecked(True)
        self.solo = PartMenu("Solo", "S", "Hear only these parts")
        self.mute = PartMenu("Mute", "U", "Silence these parts")
        self.addWidget(self.solo)
        self.addWidget(self.mute)
        self._command("Slower", "[", "Slower", self.tempo.stepDown, button=False)
        self._command("Faster", "]", "Faster", self.tempo.stepUp, button=False)
        self.save_action = self._command(
            "Save as WAV…", "Ctrl+Alt+W", "Save the selected passage, or the piece", self._save
        )
        self.save_action.setIconText("WAV…")

        for signal in (self.tempo.valueChanged, self.solo.changed, self.mute.changed):
            signal.connect(self._apply_settings)
        session.score_changed.connect(self._follow_score)
        session.selection_changed.connect(self._follow_selection)
        self.player.changed.connect(self._show_state)
        self.player.moved.connect(self._move_playhead)
        self.player.ended.connect(self._clear_playhead)
        self.player.unheard.connect(self._offer_wav)
        self._follow_score()

    @property
    def playing(self) -> bool:
        return self.player.plays_for(self)

    def play_or_pause(self) -> None:
        if self.playing:
            self._move_playhead(self.player.tick)
            self.player.stop(self)
        else:
            self._play(self.session.playhead, count_in=self.count_in.isChecked())

    def stop(self) -> None:
        self.player.stop()
        self.session.move_playhead(None)

    def showEvent(self, event: QShowEvent) -> None:
        if workspace := self.parentWidget():
            workspace.installEventFilter(self._space)
        super().showEvent(event)

    def _command(
        self, text: str, key: str, tip: str, act: Callable[[], object], *, button: bool = True
    ) -> QAction:
        action = QAction(text, self, toolTip=f"{tip} ({key})", statusTip=tip)
        action.setShortcut(key)
        action.triggered.connect(lambda: act())
        (self if button else self.tempo).addAction(action)
        self.commands.append(action)
        return action

    def _switch(self, text: str, key: str, tip: str) -> QAction:
        action = self._command(text, key, tip, self._apply_settings)
        action.setCheckable(True)
        self.widgetForAction(action).setFocusPolicy(Qt.FocusPolicy.TabFocus)
        return action

    def _settings(self) -> Playback:
        # The box shows a rounded tempo; untouched, it means the exact one.
        untouched = self.tempo.value() == self._shown_tempo
        speed = 1.0 if untouched else self.tempo.value() / self._written_tempo
        return Playback(
            speed=min(max(speed, SLOWEST), FASTEST),
            rhythm_only=self.rhythm_only.isChecked(),
            as_played=self.as_played.isChecked(),
            metronome=self.metronome.isChecked(),
            loop=self.loop.isChecked(),
            solo=self.solo.parts,
            muted=self.mute.parts,
        )

    def _passage(self, score: Score) -> tuple[int | None, int | None]:
        selection = self.session.selection
        if selection is None:
            return None, None
        if not selection.is_note:
            return selection.start, selection.end
        bar = score.bars.index_at(selection.start)
        return int(score.bars.start[bar]), int(score.bars.start[bar] + score.bars.length[bar])

    def _play(self, tick: float | None, *, count_in: bool = False) -> None:
        score, selection = self.session.score, self.session.selection
        if score is None:
            return
        start, end = self._passage(score) if self.loop.isChecked() else (None, None)
        limit = score.bars.end if end is None else end
        if tick is None or tick >= limit:
            tick = selection.start if selection else int(score.bars.start[0])
        playback = replace(self._settings(), start=start, end=end, enter=tick, count_in=count_in)
        self.player.play(score, playback, owner=self)
        self._move_playhead(self.player.tick)

    def _apply_settings(self) -> None:
        if self.playing:
            self._play(self.player.tick)

    def _save(self) -> None:
        playback = replace(self._settings(), count_in=self.count_in.isChecked())
        if (selection := self.session.selection) and not selection.is_note:
            playback = replace(playback, start=selection.start, end=selection.end)
        if self.session.score:
            save_wav(self, self.session, self.session.score, playback)

    def _offer_wav(self, cause: str, rendition: Rendition) -> None:
        offer_wav(self.window(), self.session, cause, rendition)

    def _follow_score(self) -> None:
        self.player.stop(self)
        score, document = self.session.score, self.session.document
        self.setEnabled(score is not None)
        for action in self.commands:
            action.setEnabled(score is not None)
        parts = score.parts if score else ()
        self.as_played.setVisible(any(part.notes["moved"].any() for part in parts))
        written = tempo_at(score, int(score.bars.start[0])) if score else DEFAULT_TEMPO
        if document is not self._document or written != self._written_tempo:
            with QSignalBlocker(self.tempo):
                self.tempo.setValue(round(written))
            self._written_tempo, self._shown_tempo = written, self.tempo.value()
        # A correction that leaves the parts alone keeps their ticks.
        names = [part.name for part in parts]
        if document is not self._document or names != self._part_names:
            for menu in (self.solo, self.mute):
                menu.set_parts(names)
        self._document, self._part_names = document, names
        self._show_state()

    def _follow_selection(self) -> None:
        if self.playing and self.session.selection:
            self._play(None)
        elif not self.playing and self.session.playhead is not None:
            self.session.move_playhead(None)

    def _show_state(self) -> None:
        self.play_action.setText("Pause" if self.playing else "Play")
        self.play_action.setIcon(symbol_icon(PAUSE if self.playing else PLAY))

    def _move_playhead(self, tick: float | None) -> None:
        if self.playing and tick != self.session.playhead:
            self.session.move_playhead(tick)

    def _clear_playhead(self, owner: object) -> None:
        if owner is self:
            self.session.move_playhead(None)
