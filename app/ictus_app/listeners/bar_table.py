"""The classic measures of one line beside the models, bar by bar."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ictus.analysis import Lens, analyze
from ictus.bars import BarKind
from ictus.courtesy import giving_way
from ictus.jobs import Job, Progress
from ictus.measures import MEASURES, Blank, Measured, measure, number
from ictus.models import MODELS
from ictus.profile import Profile, load_profile
from ictus.score import Score
from ictus_app.tables import Table

_WHY_UNCOUNTED = {
    BarKind.UNMETERED: Blank.NO_METER,
    BarKind.SHORT: Blank.IRREGULAR,
    BarKind.OVERFULL: Blank.IRREGULAR,
}


class Subject(NamedTuple):
    score: Score
    parts: tuple[int, ...]  # several make a composite rhythm
    model: str  # shown before the measures; the other models follow them
    lens: Lens
    profile: Profile | str


class Column(NamedTuple):
    title: str
    explanation: str
    measured: Measured


@dataclass(frozen=True, slots=True)
class BarTable:
    columns: Sequence[Column]
    table: Table  # row 0 is the piece, and column 0 the bar's number

    def explain(self, row: int, column: int) -> str:
        if not 0 < column <= len(self.columns):
            return ""
        _, explanation, measured = self.columns[column - 1]
        value = measured.bars[row - 1] if row else measured.piece
        place = f"Bar {self.table.rows[row][0]}" if row else "The mean of the bars with a value"
        blank = f" is blank: {value}" if isinstance(value, Blank) else ""
        return f"{place}{blank}. {explanation}"


def measure_bars(subject: Subject) -> Job[BarTable]:
    score, parts, chosen, lens, _ = subject
    yield Progress()
    profile = load_profile(subject.profile)
    models: list[Column] = []
    names = sorted(profile.models, key=lambda name: name != chosen)
    for done, name in enumerate(names):
        yield Progress(done, len(names))
        analysis = analyze(score, model=name, profile=profile, parts=parts, composite=True)
        line, info = analysis.lines[0], MODELS[name]
        if analysis.shown_lens(lens) == lens:
            blanks = (_WHY_UNCOUNTED.get(kind, Blank.UNSURE) for kind in score.bars.kind.tolist())
            heats = zip(line.bar_heat(lens).tolist(), line.counted_bars, blanks, strict=True)
            bars = tuple(bits if counted else blank for bits, counted, blank in heats)
            piece = line.summary.per_bar(lens) if line.summary.bars else bars[0]
            explanation = f"{info.title} model: {lens} in bits a bar. {info.description}"
            models.append(Column(info.title, explanation, Measured(bars, piece)))
    classic = [
        Column(about.short_title, f"{about.title}: {about.explanation}", measured)
        for about, measured in zip(
            MEASURES.values(), measure(line.rhythm, counted=line.counted_bars).values(), strict=True
        )
    ]
    columns = [*models[:1], *classic, *models[1:]]
    values = zip(*((each.measured.piece, *each.measured.bars) for each in columns), strict=True)
    rows = []
    for label, cells in giving_way(zip(["Mean", *score.bars.number.tolist()], values, strict=True)):
        blank: dict[Blank, list[str]] = {}
        for column, cell in zip(columns, cells, strict=True):
            if isinstance(cell, Blank):
                blank.setdefault(cell, []).append(column.title)
        reasons = "; ".join(f"{', '.join(titles)}: {reason}" for reason, titles in blank.items())
        rows.append((label, *map(number, cells), reasons))
    headings = ("Bar", *(column.title for column in columns), "Blank because")
    title = f"Classic measures and {lens} by bar, {line.name or f'part {parts[0] + 1}'}"
    return BarTable(columns, Table(title, headings, rows))
