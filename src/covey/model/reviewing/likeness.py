"""How alike two groups of texts are, and how likely a person is to call them one subject."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from covey.compute.arrays import (
    Array,
    Matrix,
    Sparse,
    centred,
    dense,
    group_means,
    unit_rows,
)
from covey.model.choices import Answer
from covey.model.placements import Members

_WORDS = 3000  # the commonest
# People draw the line between subjects at different likenesses. These are the lines considered.
_LINES = np.linspace(-0.2, 1.1, 53)
_USUAL_LINE, _SPREAD = 0.35, 0.25
_BLUR = 0.13  # of one person's line
_SLIPS = 0.08  # the share of answers that go against any line


@dataclass(frozen=True, eq=False)
class Views:
    """Three views of some texts: their meaning, the method's vectors, and their words."""

    meaning: Matrix
    vectors: Matrix
    words: Sparse
    usual_words: Array

    @classmethod
    def of(cls, members: Members, words: Sparse) -> Views:
        words = words[:, np.argsort(-words.getnnz(axis=0), kind="stable")[:_WORDS]]
        meaning, vectors = (centred(rows, rows) for rows in (members.meaning, members.vectors))
        return cls(meaning, vectors, words, dense(words.mean(axis=0)))

    def likeness(self, rows: Array, groups: Array) -> Array:
        """Return, for each pair of groups of some rows, the mean cosine of their three centres."""
        meaning, vectors, words = (
            group_means(view[rows], groups, groups.max() + 1)
            for view in (self.meaning, self.vectors, self.words)
        )
        centres = map(unit_rows, (meaning, vectors, words - self.usual_words))
        return np.mean([view @ view.T for view in centres], axis=0)


class Reviewer:
    """What the answers so far say of where the person draws the line."""

    def __init__(self, answers: Iterable[Answer]) -> None:
        belief = np.exp(-(((_LINES - _USUAL_LINE) / _SPREAD) ** 2) / 2)
        belief /= belief.sum()
        for answer in answers:
            same = _SLIPS + (1 - 2 * _SLIPS) * _above_each_line(answer.likeness)
            belief *= same if answer.is_same else 1 - same
            belief /= belief.sum()
        self._belief = belief

    def chance_of_same(self, likeness: float) -> float:
        return 0.95 * float(self._belief @ _above_each_line(likeness))


def _above_each_line(likeness: float) -> Array:
    return 1 / (1 + np.exp((_LINES - likeness) / _BLUR))
