"""Reading many files, on all cores."""

import os
from collections.abc import Callable, Iterable
from contextlib import closing, suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, Generic, TypeAlias, TypeVar, overload

from ictus.courtesy import giving_way
from ictus.errors import IctusError, ReadError
from ictus.jobs import Job, Progress
from ictus.reading import find_scores, in_file, load_bytes, read_pieces
from ictus.score import Score
from ictus.workers import cores, spread

T = TypeVar("T")
Paths: TypeAlias = Iterable[str | os.PathLike[str]]

# Work is counted in bytes of kern. Tasks are short, so that cancelling is prompt.
_TASK_BYTES = 100_000
_COST_OF_A_FILE = 1_000
_DENSER = 3  # other formats hold about this much more music in a byte
_TASKS_WORTH_A_PROCESS = 8


@dataclass(slots=True)
class Batch(Generic[T]):
    pieces: list[T] = field(default_factory=list)  # in the order of their files
    failures: list[ReadError] = field(default_factory=list)


@overload
def read_many(paths: Paths, digest: None = None) -> Job[Batch[Score]]: ...
@overload
def read_many(paths: Paths, digest: Callable[[Score], T]) -> Job[Batch[T]]: ...
def read_many(paths: Paths, digest: Callable[[Score], Any] | None = None) -> Job[Batch[Any]]:
    """Read files and folders. A bad file or piece is noted in ``failures``, and the rest go on.

    With ``digest``, only what it returns for each score is kept. It runs on all cores if it
    can be imported, as a function of a module or a ``partial`` of one can.
    """
    batch = Batch[Any]()
    found: dict[str, Path] = {}
    for path in paths:
        yield Progress(message="Finding scores")
        try:
            files = find_scores([path])
            if not files:
                raise ReadError("there are no scores in this folder", file=str(path))
            for file in giving_way(files):  # once each, however it was named
                found.setdefault(os.path.abspath(file), file)  # noqa: PTH100 (resolve is slow)
        except ReadError as error:
            batch.failures.append(error)
    tasks = _tasks(found.values())
    children = min(cores() - 1, len(tasks) // _TASKS_WORTH_A_PROCESS)
    results: dict[int, Batch[Any]] = {}
    with closing(spread(partial(_read_files, digest), tasks, children)) as steps:
        for results in steps:
            done = sum(len(tasks[index]) for index in list(results))
            yield Progress(done, len(found), "Reading")
    for index in range(len(tasks)):
        batch.pieces += results[index].pieces
        batch.failures += results[index].failures
    return batch


def _tasks(files: Iterable[Path]) -> list[list[Path]]:
    tasks: list[list[Path]] = []
    size = _TASK_BYTES
    for file in giving_way(files):
        if size >= _TASK_BYTES:
            tasks.append([])
            size = 0
        tasks[-1].append(file)
        size += _COST_OF_A_FILE
        with suppress(OSError):  # reading it will say why
            size += file.stat().st_size * (1 if file.suffix.lower() == ".krn" else _DENSER)
    return tasks


def _read_files(digest: Callable[[Score], Any] | None, files: list[Path]) -> Batch[Any]:
    batch = Batch[Any]()
    for file in giving_way(files):
        try:
            scores, faults = read_pieces(load_bytes(file), file)
        except ReadError as error:
            scores, faults = [], [error]
        except Exception as error:  # a fault in a reader must not cost the other files
            scores, faults = [], [in_file(IctusError(f"Ictus failed to read it: {error!r}"), file)]
        batch.failures += faults
        for score in giving_way(scores):
            try:
                batch.pieces.append(digest(score) if digest else score)
            except IctusError as error:
                batch.failures.append(in_file(error, file))
    return batch
