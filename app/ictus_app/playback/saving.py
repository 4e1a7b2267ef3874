"""Saving what would be played as a WAV file."""

from PySide6.QtWidgets import QMessageBox, QWidget

from ictus.score import Score
from ictus.sound import Playback, Rendition, render_wav
from ictus_app.export.saving import save, start_saving
from ictus_app.state.session import Session
from ictus_app.widgets.file_dialogs import ask_save_path
from ictus_app.widgets.text import message_box


def offer_wav(parent: QWidget, session: Session, cause: str, rendition: Rendition) -> None:
    box = message_box(parent, f"{cause} You can save the music as a WAV file and play that.")
    button = box.addButton("Save as WAV…", QMessageBox.ButtonRole.AcceptRole)
    box.addButton(QMessageBox.StandardButton.Close)
    button.clicked.connect(lambda: save_wav(parent, session, rendition.score, rendition.playback))
    box.open()


def save_wav(parent: QWidget, session: Session, score: Score, playback: Playback) -> None:
    if path := ask_save_path(parent, "Save as WAV", score.title, "WAV sound (*.wav)"):
        start_saving(session, save(render_wav(score, playback), path, session.input_paths), path)
