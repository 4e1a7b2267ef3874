"""The one player. Starting a sound anywhere in the window stops the one before."""

import threading
from functools import cache
from importlib import import_module

from PySide6.QtCore import QObject, QTimer, Signal

from ictus.score import Score
from ictus.sound import Playback, Rendition
from ictus.sound.speaker import NoSoundDeviceError, Speaker

_FOLLOW_MS, _LOAD_AFTER_MS = 25, 400


class Player(QObject):
    """``owner`` is whatever asked for the sound; a view follows only what it owns."""

    changed = Signal()  # started or stopped
    moved = Signal(object)  # the tick being heard
    ended = Signal(object)  # the owner of a sound that played to its end
    unheard = Signal(str, object)  # why there is no sound device, and the Rendition

    def __init__(self) -> None:
        super().__init__()
        self.owner: object = None
        self.rendition: Rendition | None = None  # None when silent
        self._speaker: Speaker | None = None
        self._timer = QTimer(self, interval=_FOLLOW_MS)
        self._timer.timeout.connect(self._follow)
        # Loaded just after the window's first picture, so that neither that nor Play waits for it.
        loading = threading.Thread(target=import_module, args=("miniaudio",))
        QTimer.singleShot(_LOAD_AFTER_MS, self, loading.start)

    @staticmethod
    @cache
    def shared() -> "Player":
        return Player()

    @property
    def playing(self) -> bool:
        return self.rendition is not None

    @property
    def tick(self) -> float | None:
        if self.rendition is None or self._speaker is None:
            return None
        return self.rendition.tick_at(self._speaker.frame)

    def plays_for(self, owner: object) -> bool:
        return self.playing and self.owner is owner

    def play(self, score: Score, playback: Playback | None = None, *, owner: object = None) -> None:
        """Returns at once. With no sound device, says so and offers a WAV file."""
        self.rendition, self.owner = Rendition(score, playback or Playback()), owner
        if self._speaker:
            self._speaker.stop()
        self._speaker = Speaker(self.rendition, after=self._speaker)
        self._timer.start()
        self.changed.emit()

    def stop(self, owner: object = None) -> None:
        """Stop whatever sounds; given an owner, only what that owner started."""
        if self._speaker and self.playing and (owner is None or owner is self.owner):
            self._timer.stop()
            self._speaker.stop()
            self.rendition = self.owner = None
            self.changed.emit()

    def _follow(self) -> None:
        speaker, owner = self._speaker, self.owner
        if speaker is None or not speaker.finished:
            self.moved.emit(self.tick)
            return
        self.stop()
        if isinstance(speaker.error, NoSoundDeviceError):
            self.unheard.emit(str(speaker.error), speaker.rendition)
        elif speaker.error:
            raise speaker.error
        else:
            self.ended.emit(owner)
