"""Take out of the vectors and words what says who wrote a text, or in which language."""

from dataclasses import dataclass
from itertools import compress

import numpy as np
from scipy import sparse

from covey.compute.arrays import Array, Sparse, dense, membership, row_sums, stochastic, unit_rows
from covey.scaling.ridge import ridge
from covey.steps.state import State
from covey.steps.step import Stage, Step
from covey.text.language import language_of

_MIN_TEXTS = 3  # in a category; the mean of fewer is their subject
_MOST_AXES = 16
_LARGELY = 0.25  # of the variance along a direction
_PURITY = 0.8
_LIFT = 1.5
_CHANCE = 0.01


@dataclass(eq=False)
class Erase(Step):
    """Take each category's offset from its texts' vectors, and drop the words of one category.

    The categories are those of the ignored columns and, in a corpus of several languages, the
    languages. A direction that they largely explain is projected out, also for unseen texts, which
    so need no category. Projecting out the other directions would lose the subjects along them.
    """

    name = "erase"
    stage = Stage.PREPROCESS

    def fit(self, state: State) -> State:
        self.axes_ = self.is_kept_ = None
        columns = [] if state.ignored is None else [state.ignored]
        if state.ignored is not None:
            telltale = _is_telltale(_categories(columns), state.term_counts.sign())
            state = state.adding(ignored_words=frozenset(compress(state.vocabulary, telltale)))
        if len(languages := state.language.split("+")) > 1:
            codes = [language_of(text, languages) for text in state.texts]
            columns.append(
                membership(np.array(list(map(languages.index, codes))), len(languages)).T
            )
        if columns and (categories := _categories(columns)).nnz:
            axes = _axes_between(categories, state.vectors)
            self.axes_, self.is_kept_ = axes, ~_is_telltale(categories, state.term_counts.sign())
            if axes.size:
                along, features = (state.vectors - state.vectors.mean(axis=0)) @ axes, categories.T
                offsets = features @ ridge(features.tocsr(), along)
                self.axes_ = axes[:, offsets.var(axis=0) >= _LARGELY * along.var(axis=0)]
                state = state.adding(vectors=state.vectors - offsets @ axes.T)
        return self.transform(state)

    def transform(self, state: State) -> State:
        if self.axes_ is None or self.is_kept_ is None:
            return state
        kept = sparse.diags(self.is_kept_.astype(np.float32))
        return state.adding(
            vectors=unit_rows(state.vectors - state.vectors @ self.axes_ @ self.axes_.T),
            term_counts=(state.term_counts @ kept).tocsr(),
            term_weights=unit_rows(state.term_weights @ kept),
        )


def _categories(columns: list[Sparse]) -> Sparse:
    """Return categories x texts, for the categories that are large enough."""
    categories = sparse.hstack(columns).T.tocsr()
    return categories[row_sums(categories) >= _MIN_TEXTS]


def _axes_between(categories: Sparse, vectors: Array) -> Array:
    """Return the directions that hold the variance between the categories' means."""
    offsets = stochastic(categories) @ vectors - vectors.mean(axis=0)
    variances, axes = np.linalg.eigh(offsets.T * row_sums(categories) @ offsets)
    most = min(_MOST_AXES, vectors.shape[1] // 4)
    wanted = np.flatnonzero(variances > 1e-3 * variances.max() + 1e-6)[::-1][:most]
    return axes[:, wanted].astype(np.float32)


def _is_telltale(categories: Sparse, present: Sparse) -> Array:
    """Say of each word whether nearly all its texts are in one category, and not by chance."""
    counts = (categories @ present).tocoo()
    purity = counts.data / dense(present.sum(axis=0)).ravel()[counts.col]
    share = row_sums(categories)[counts.row] / present.shape[0]
    tells = (purity >= np.maximum(_PURITY, _LIFT * share)) & (share**counts.data < _CHANCE)
    return np.bincount(counts.col[tells], minlength=present.shape[1]) > 0
