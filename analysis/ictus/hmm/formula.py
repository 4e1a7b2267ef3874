"""A synthetic stand-in for the paper's cadential formula, whose 246 examples are unpublished.

It follows the rules of the paper's section 4.1 around the pitches G F E F G. Only the 82% of
stressed openings is the paper's; the other proportions are invented.
"""

import numpy as np

from ictus.barring import Measure, lay_bars
from ictus.courtesy import giving_way
from ictus.reading.values import LETTERS, key_number
from ictus.score import Part, Score, Syllable, plain_notes

EXAMPLES = 246

# Each stage is a choice among runs of syllables. A syllable is the notes that it is sung to,
# in capitals if it is stressed.
_OPENING = {"G": 0.82, "g": 0.18}  # R1
_RECITING = {"": 0.6, "g": 0.3, "g g": 0.1}  # R4
_DESCENT = {  # R3 and R4: at most one stress, on the F or the E
    "fe": 0.1,
    "f e": 0.4,
    "f f e": 0.15,
    "f F e": 0.15,
    "f E e": 0.1,
    "f f E e": 0.1,
}
_CLOSE = {"f G": 0.3, "FG g": 0.35, "FA g": 0.05, "F g g": 0.3}  # R2


def synthetic_formulas(seed: int = 0) -> list[Score]:
    random = np.random.default_rng(seed)
    stages = (_OPENING, _RECITING, _DESCENT, _CLOSE)
    return [
        _score(
            " ".join(random.choice([*stage], p=[*stage.values()]) for stage in stages).split(),
            number,
        )
        for number in giving_way(range(1, EXAMPLES + 1))
    ]


def _score(syllables: list[str], number: int) -> Score:
    steps: list[int] = []
    lyrics = []
    for notes in syllables:
        lyrics.append(
            Syllable(len(steps), "dá" if notes.isupper() else "da", True, notes.isupper())
        )
        steps += [28 + LETTERS.index(letter) for letter in notes.upper()]
    pitches = np.array([key_number(step, 0) for step in steps])
    melody = plain_notes(np.arange(len(steps)), np.ones(len(steps), np.int64), pitches)
    melody["step"] = steps
    bars = lay_bars([Measure(len(steps), None)], 2)
    title = {"title": f"Synthetic formula {number}"}
    return Score((Part("Chant", melody, lyrics=tuple(lyrics)),), bars, title)
