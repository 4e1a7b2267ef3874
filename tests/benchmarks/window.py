"""The Score workspace: launch, and a 2,000-bar score in four parts. Run it under a display."""

import compileall
import os
import random
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

EMPTY_WINDOW = """
import os, pyqtgraph
from PySide6.QtWidgets import QApplication
application = QApplication([])
window = pyqtgraph.PlotWidget()
window.resize(1366, 768)
window.show()
application.processEvents()
window.grab()
os._exit(0)
"""
FIRST_HEATMAP = """
import os
import ictus_app.cli.open
from PySide6.QtWidgets import QApplication
from ictus_app.examples import first_example
from ictus_app.window.application import launch
window = launch([first_example()])
while not window.tabs.front.overview.heatmap:
    QApplication.processEvents()
window.grab()
os._exit(0)
"""
# A half bar each, as (value, sixteenths).
FIGURES = [
    [("2", 8)],
    [("4", 4)] * 2,
    [("8", 2)] * 4,
    [("16", 1)] * 8,
    [("8", 2), ("4", 4), ("8", 2)],
    [("8.", 3), ("16", 1), ("16", 1), ("8", 2), ("16", 1)],
]


def long_quartet(bars, seed=0):
    """Kern text for four parts of random rhythm."""
    rng = random.Random(seed)
    lines = ["\t".join([token] * 4) for token in ("**kern", "*M4/4")]
    for half in range(2 * bars):
        if half % 2 == 0:
            lines.append("\t".join([f"={half // 2 + 1}"] * 4))
        rows = [["."] * 4 for _ in range(8)]
        for part in range(4):
            slot = 0
            for value, length in rng.choice(FIGURES):
                rows[slot][part] = value + rng.choice("cdefgab")
                slot += length
        lines += ["\t".join(row) for row in rows if set(row) != {"."}]
    return "\n".join([*lines, "\t".join(["*-"] * 4), ""])


def milliseconds(act):
    start = time.perf_counter()
    act()
    return 1000 * (time.perf_counter() - start)


def turn():
    """One turn of the event loop. Like the real one, it wakes as soon as a job calls."""
    from PySide6.QtCore import QEventLoop, Qt, QTimer
    from PySide6.QtWidgets import QApplication

    timer = QTimer(interval=1, timerType=Qt.TimerType.PreciseTimer)
    timer.start()
    QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)


def compile_as_installed():
    """An installed Ictus has its bytecode, as its peers do. A checkout may not."""
    for folder in ("analysis", "app"):
        compileall.compile_dir(Path(__file__).parents[2] / folder, quiet=1)


def launch_time(program):
    return statistics.median(
        milliseconds(lambda: subprocess.run([sys.executable, "-c", program], check=True))
        for _ in range(7)
    )


def main(folder):
    os.environ.update(XDG_CONFIG_HOME=str(folder), XDG_DATA_HOME=str(folder))
    compile_as_installed()
    empty, ours = launch_time(EMPTY_WINDOW), launch_time(FIRST_HEATMAP)
    print("| Work | Measured | Target |\n|---|---|---|")
    print(f"| Launch to first heatmap | {ours:.0f} ms, {ours / empty:.2f}x empty window | 2x |")

    from PySide6.QtWidgets import QApplication

    from ictus_app.window.application import launch

    def settled(act):
        act()
        while session.runner.tasks:
            turn()
        QApplication.processEvents()

    path = folder / "long.krn"
    path.write_text(long_quartet(2000))
    window = launch([])
    window.resize(1366, 768)
    session, grid = window.session, window.tabs.front.grid
    opening = milliseconds(lambda: settled(lambda: window.open_paths([path])))
    notes = sum(map(len, session.analysis.lines))
    print(f"| Open 2,000 bars, {notes:,} notes | {opening:.0f} ms | |")
    for model in session.profile.models:
        times = []
        for _ in range(6):
            settled(
                lambda m=model: session.set_view(model="duration" if m == "uniform" else "uniform")
            )
            times.append(milliseconds(lambda m=model: settled(lambda: session.set_view(model=m))))
        again = statistics.median(times[1:])
        print(f"| Switch to {model} | {again:.0f} ms, first time {times[0]:.0f} | 100 ms |")
    scroll = grid.verticalScrollBar()
    frames = sorted(
        milliseconds(lambda: settled(lambda: scroll.setValue(scroll.value() + 72)))
        for _ in range(400)
    )
    print(f"| Scroll frame | median {frames[200]:.1f} ms, 99% {frames[396]:.1f} | 16 ms |")
    print(
        f"| Zoom to the whole piece | {milliseconds(lambda: settled(grid.zoom_to_fit)):.0f} ms | |"
    )
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(f"| Peak memory | {peak:.0f} MB | 400 MB |")
    window.close_without_asking()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
