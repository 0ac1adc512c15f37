"""Place texts by their words alone where those leave no doubt, which spares the encoder."""

from dataclasses import dataclass

import numpy as np

from covey.arrays import Array, dense, membership, row_sums, scale_rows, squared_norms
from covey.representations.ridge import ridge
from covey.steps import State, Step
from covey.text.terms import inverse_frequency, term_weights


@dataclass(eq=False)
class Shortcut(Step):
    """Ridge regression from TF-IDF weights to groups, learned only in a fit on a sample.

    A corpus of over `sample` distinct texts is fitted on that many. Any other text whose best group
    leads the next by `sure_lead`, where 1 is a clear member's score, is never encoded.
    """

    name = "shortcut"
    sample: int = 20_000
    sure_lead: float = 0.2

    def fit(self, state: State) -> State:
        if state.sampled and state.terms.nnz and state.labels.max():
            self.idf_ = inverse_frequency(state.terms)
            wanted = dense(membership(state.labels, state.labels.max() + 1).T)
            self.weights_ = ridge(state.terms, wanted)
            leads = _leads(state.terms @ self.weights_)
            line = np.column_stack([leads, np.ones_like(leads)])
            self.confidence_line_ = np.linalg.lstsq(line, state.confidence)[0]
        return state

    def transform(self, state: State) -> State:
        return state  # a text that has come this far is placed already

    @property
    def ready(self) -> bool:
        return hasattr(self, "weights_")

    def place(self, state: State) -> tuple[Array, Array, Array]:
        """Return each text's group, the confidence, and whether that is sure, from term counts.

        Unknown words count as the rarest, so that a text on another subject is not sure.
        """
        weights = term_weights(state.terms, self.idf_)
        unknown = np.array(list(map(len, state.tokens))) - row_sums(state.terms)
        lengths = np.sqrt(squared_norms(weights) + unknown * self.idf_.max() ** 2)
        scores = scale_rows(weights, lengths) @ self.weights_
        leads = _leads(scores)
        confidence = np.polyval(self.confidence_line_, leads).clip(0, 1)
        return scores.argmax(axis=1), confidence, leads > self.sure_lead


def _leads(scores: Array) -> Array:
    second, best = np.partition(scores, -2, axis=1)[:, -2:].T
    return best - second
