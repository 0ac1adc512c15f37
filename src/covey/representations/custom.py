"""A scikit-learn transformer of the user's own, as a step."""

from dataclasses import dataclass
from typing import Any

from scipy import sparse
from sklearn.base import clone

from covey.compute.arrays import unit_rows
from covey.encoders.load import checked_vectors
from covey.steps.state import State
from covey.steps.step import Stage, Step


@dataclass(eq=False)
class Custom(Step):
    """Fit a copy of a transformer that takes a list of texts."""

    name = "transformer"
    stage = Stage.ENCODE
    transformer: Any

    def fit(self, state: State) -> State:
        self.transformer = clone(self.transformer)
        return self._with(state, self.transformer.fit_transform(state.texts))

    def transform(self, state: State) -> State:
        return self._with(state, self.transformer.transform(state.texts))

    def _with(self, state: State, vectors: Any) -> State:
        if not sparse.issparse(vectors):
            vectors = checked_vectors(vectors, len(state.texts))
        return state.adding(vectors=unit_rows(vectors))
