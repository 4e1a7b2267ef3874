"""Every feature through the window, the command line and the API, on a small and a large input.

With ``--peers`` it first runs the other timings, which set Ictus beside a peer where it has one.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple
from unittest import mock

from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication, QDialog, QInputDialog
from window import compile_as_installed, long_quartet, turn

import ictus
from ictus.corpus import read_corpus, score_corpus
from ictus.engraving.engrave import engrave, forget
from ictus.engraving.process import stop_engravers
from ictus.evaluation.compare import compare
from ictus.generation import Recipe, Target, make_set
from ictus.hmm.dataset import Dataset
from ictus.hmm.search import learn
from ictus.listeners.ratings import read_ratings
from ictus.listeners.stimuli import Reading
from ictus.listeners.study import rate
from ictus.measures import measure
from ictus.meterfinding.finder import rank_meters
from ictus.reading.batch import read_many
from ictus.sound import speaker
from ictus_app.widgets import file_dialogs
from ictus_app.window.application import launch

HERE = Path(__file__).parent
SHARED = HERE.parents[2] / "shared"
ICTUS = Path(sys.executable).with_name("ictus")
OTHER_TIMINGS = (
    "window",
    "reading_speed",
    "midi_speed",
    "models_speed",
    "hmm_speed",
    "notation",
    "playback",
    "generation",
    "corpus",
    "reports",
)


class Inputs(NamedTuple):
    score: Path
    bars: int
    folder: Path
    songs: int
    sequences: Path
    ratings: Path
    copies: int  # of the sequences and of the ratings


def make_inputs(scratch, bars, songs, copies):
    (scratch / f"{bars}.krn").write_text(long_quartet(bars, seed=bars))
    planted = (SHARED / "sequences" / "planted-2.txt").read_text()
    (scratch / f"{copies}.txt").write_text(planted * copies)
    header, *rows = (SHARED / "ratings" / "povel-essens.csv").read_text().splitlines()
    fields = [row.split(",") for row in rows]
    # Each copy is rotated, so that it is another rhythm.
    turned = [f"{n},{p[k:]}{p[:k]},{r}" for k in range(copies) for n, p, r in fields]
    (scratch / f"{copies}.csv").write_text("\n".join([header, *turned]))
    folder = SHARED / "corpora" / "essen" / songs
    count = len(list(folder.rglob("*.krn")))
    files = (scratch / f"{copies}.txt", scratch / f"{copies}.csv")
    return Inputs(scratch / f"{bars}.krn", bars, folder, count, *files, copies)


def features(window, given, out):
    """Name, then what to do in the window, on the command line and in Python."""
    session, tabs, finish = window.session, window.tabs, ictus.finish
    score, folk, count = ictus.read(given.score)[0], ictus.load_profile("folk"), 10 * given.copies
    bars, songs = f"{given.bars:,} bars", f"{given.songs:,} songs"

    def front(name):
        tabs.show_workspace(name)
        return tabs.front

    def export(command, name):
        command()
        dialog = next(box for box in window.findChildren(QDialog) if box.isVisible())
        with mock.patch.object(file_dialogs, "_ask", return_value=[out / name]):
            dialog.save_button.click()

    def make_stimuli():
        page = front("generate").sets
        tabs.front.tabs.setCurrentWidget(page)
        page.form.count.setValue(count)
        page.make_button.click()

    def train_profile():
        from ictus_app.corpus.profiles import ask_to_train

        with mock.patch.object(QInputDialog, "getText", return_value=("Mine", True)):
            ask_to_train(tabs.front.store, window, tabs.front.store.rows)

    def pieces():
        return finish(read_many([given.folder])).pieces

    def sequences():
        return Dataset.of([line.split() for line in given.sequences.read_text().splitlines()])

    yield (
        f"Open and analyse, {bars}",
        lambda: window.open_paths([given.score]),
        ["analyze", given.score],
        lambda: ictus.analyze(ictus.read(given.score)[0]),
    )
    yield (
        f"Context model, {bars}",
        lambda: session.set_view(model="context"),
        ["analyze", given.score, "--model", "context"],
        lambda: ictus.analyze(score, model="context"),
    )
    session.set_view(model="hierarchical")
    yield (
        f"Classic measures, {bars}",
        tabs.front.docks["Measures"].bring_forward,
        ["analyze", given.score, "--by", "bar", "--measures"],
        lambda: [measure(score.rhythm(part)) for part in range(len(score.parts))],
    )
    tabs.front.docks["Hottest"].bring_forward()
    yield (
        f"Find the meter, {bars}",
        tabs.front.docks["Meter"].bring_forward,
        ["meter", given.score, "--json"],
        lambda: rank_meters(score),
    )
    tabs.front.docks["Whole Piece"].bring_forward()
    yield (
        f"Engrave every page, {bars}",
        tabs.front.commands.notation.trigger,
        None,
        lambda: (forget(), stop_engravers(), finish(engrave(score))),
    )
    tabs.front.commands.grid.trigger()
    exports = window.menus.exports
    yield f"Export the grid, {bars}", lambda: export(exports.export_figure, "a.pdf"), None, None
    yield f"Export notes, {bars}", lambda: export(exports.export_table, "a.csv"), None, None
    yield (
        f"PDF report, {bars}",
        lambda: export(exports.export_report, "b.pdf"),
        ["report", given.score, "-o", out / "c.pdf"],
        None,
    )
    yield (
        f"Load and score, {songs}",
        lambda: window.open_paths([given.folder]),
        ["analyze", given.folder, "--by", "piece"],
        lambda: finish(score_corpus(finish(read_corpus([given.folder])), "hierarchical", "folk")),
    )
    yield f"Compare music, {songs}", lambda: tabs.front.show_page("music"), None, None
    six = list(ictus.load_profile("folk").models)[:6]
    yield (
        f"Compare models, {songs}",
        lambda: tabs.front.show_page("models").compare(),
        ["compare", given.folder, "--models", ",".join(six)],
        lambda: finish(compare(pieces(), six)),
    )
    yield (
        f"Train a profile, {songs}",
        train_profile,
        ["train", given.folder, "-o", out / "a.ictus-profile"],
        lambda: finish(ictus.train(pieces(), "Mine")),
    )
    session.set_view(profile="folk")
    yield (
        f"Correlate {35 * given.copies} ratings",
        lambda: tabs.front.show_page("listeners").open_ratings(given.ratings),
        ["rate", given.ratings],
        lambda: finish(rate(read_ratings(given.ratings), Reading(), folk)),
    )
    yield "Choose Lab data", lambda: front("lab").open_paths([given.sequences]), None, None
    yield (
        f"Learn from {246 * given.copies:,} sequences",
        tabs.front.commands["start"].trigger,
        ["learn", given.sequences],
        lambda: finish(learn(sequences())),
    )
    levels = ["--bars", "2", "--levels", "3", "--count", count]
    yield (
        f"Generate {3 * count} stimuli",
        make_stimuli,
        ["generate", *levels, "--seed", "1", "-o", out / f"set{count}.mid"],
        lambda: finish(make_set(Recipe(bars=2), folk, count, Target(levels=3))),
    )
    yield "Save all that", lambda: window.keeper.save(out / "a.ictus"), None, None
    yield "Open it again", lambda: window.open_paths([out / "a.ictus"]), None, None


def in_window(window, act):
    """Seconds until every job has ended, and the longest that the window could not answer."""
    start = last = quiet_since = time.perf_counter()
    act()
    longest = 0.0
    while last - quiet_since < 0.4:
        turn()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        now = time.perf_counter()
        if window.session.runner.tasks or now - last > 0.01:
            quiet_since = now
        longest, last = max(longest, now - last), now
    return quiet_since - start, longest


def seconds(act):
    if act is None:
        return ""
    start = time.perf_counter()
    if isinstance(act, list):
        subprocess.run([ICTUS, *map(str, act)], check=True, capture_output=True)
    else:
        act()
    return f"{time.perf_counter() - start:.2f}"


def main(scratch):
    for variable in ("XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME"):
        os.environ[variable] = str(scratch / "home")
    speaker.BACKENDS = ("NULL",)
    window = launch([])
    window.resize(1366, 768)
    window.session.failed.connect(print)
    in_window(window, lambda: None)
    print(
        "| Work | Window, s | Longest pause, ms | Command, s | Python, s |\n|---|--:|--:|--:|--:|"
    )
    for given in (make_inputs(scratch, 30, "czech", 1), make_inputs(scratch, 2000, ".", 10)):
        in_window(window, window.keeper.start_afresh)
        for name, act, arguments, call in features(window, given, scratch):
            in_window(window, lambda: None)
            whole, pause = in_window(window, act)
            others = [""] * 2 if "--window" in sys.argv else map(seconds, (arguments, call))
            print(
                f"| {name} | {whole:.2f} | {1000 * pause:.0f} | {' | '.join(others)} |", flush=True
            )
    window.close_without_asking()


if __name__ == "__main__":
    compile_as_installed()
    # These go first: a child's peak memory starts from its parent's.
    for script in OTHER_TIMINGS if "--peers" in sys.argv else ():
        print(f"\n## {script}\n", flush=True)
        subprocess.run([sys.executable, HERE / f"{script}.py"], check=True)
    print("\n## features\n", flush=True)
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
