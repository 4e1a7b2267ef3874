"""How long the window cannot answer, in a random walk over a 2,000-bar score and 6,213 songs.

python tests/benchmarks/pauses.py [SEED [STEPS [JOBS]]]

Before each action the user waits until no more than JOBS jobs are running.
"""

import os
import sys
import tempfile
import time
from pathlib import Path

from endurance import CORPORA, FILES
from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QApplication
from window import long_quartet

from ictus import read
from ictus.sound import speaker
from ictus.writing import write_score
from ictus_app.window.application import launch
from support.random_walk import RandomWalk

LIMIT = 0.1


def wait(seconds):
    loop = QEventLoop()
    QTimer.singleShot(round(1000 * seconds), loop.quit)
    loop.exec()


class TimedWalk(RandomWalk):
    """``longest`` has, for each action, the longest wait of a 1 ms timer until the next."""

    def __init__(self, *arguments, jobs):
        super().__init__(*arguments)
        self.jobs, self.longest, self.last = jobs, [0.0], time.perf_counter()
        self.timer = QTimer(interval=1, timerType=Qt.TimerType.PreciseTimer)
        self.timer.timeout.connect(self.tick)
        self.timer.start()

    def tick(self):
        before, self.last = self.last, time.perf_counter()
        self.longest[-1] = max(self.longest[-1], self.last - before)

    def begin(self, description):
        super().begin(description)
        self.longest.append(0.0)
        self.last = time.perf_counter()  # choosing the action is no part of it

    def after_key(self):
        wait(0.03)

    def rest(self):
        wait(0.06)
        while len(self.session.runner.tasks) > self.jobs and not QApplication.activeModalWidget():
            wait(0.05)


def main(folder, seed=0, steps=1000, jobs=1):
    for variable in ("XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME"):
        os.environ[variable] = str(folder / "home")
    speaker.BACKENDS = ("NULL",)
    (score := folder / "long.krn").write_text(long_quartet(2000))
    large = [CORPORA / "essen", CORPORA.parent / "sequences" / "essen-intervals.txt", score]
    for suffix in (".musicxml", ".mid"):
        large.append(score.with_suffix(suffix))
        write_score(read(score)[0], large[-1])
    window = launch([])
    window.resize(1366, 768)
    wait(4)  # it loads the rest of its code after launch
    files = [*((CORPORA / name).resolve() for name in FILES), *large]
    walk = TimedWalk(window, files, folder, seed, jobs=jobs)
    walk.begin("open the corpus and the score")
    window.open_paths([large[0], score])
    while window.session.runner.tasks:
        wait(0.05)
    walk.run(steps)
    walk.timer.stop()
    window.close_without_asking()
    ranked = sorted(zip(walk.longest[1:], walk.log, strict=True), reverse=True)
    over = [(pause, action) for pause, action in ranked if pause > LIMIT]
    shares = (ranked[len(ranked) // part][0] for part in (2, 100, len(ranked) + 1))
    print("| Actions | Faults | Median pause, ms | 99th percentile | Longest | Over 100 ms |")
    print("|--:|--:|--:|--:|--:|--:|")
    figures = [len(ranked), len(walk.faults), *(round(1000 * each) for each in shares), len(over)]
    print(f"| {' | '.join(map(str, figures))} |")
    for line in [*(f"{1000 * pause:.0f} ms: {action}" for pause, action in over), *walk.faults]:
        print(line, file=sys.stderr)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch), *map(int, sys.argv[1:]))
