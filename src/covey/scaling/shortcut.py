"""Place texts by their words alone where those leave no doubt, which spares the encoder."""

from dataclasses import dataclass

import numpy as np

from covey.compute.arrays import Array, dense, membership, row_sums, scale_rows, squared_norms
from covey.scaling.ridge import ridge
from covey.steps.state import State
from covey.text.terms import term_weights


@dataclass(frozen=True, eq=False)
class Shortcut:
    """Ridge regression from TF-IDF weights to groups, learned in a fit on a sample.

    A text whose best group leads the next by `sure_lead`, where 1 is a clear member's score, is
    never encoded. `confidence_line` has the slope and offset that turn a lead into a confidence.
    """

    weights: Array
    confidence_line: Array
    sure_lead: float

    def place(self, state: State) -> tuple[Array, Array, Array]:
        """Return each preprocessed text's group, the confidence, and whether that is sure.

        Unknown words count as the rarest, so that a text on another subject is not sure.
        """
        weights = term_weights(state.term_counts, state.idf)
        unknown = np.array(list(map(len, state.tokens))) - row_sums(state.term_counts)
        lengths = np.sqrt(squared_norms(weights) + unknown * state.idf.max() ** 2)
        scores = scale_rows(weights, lengths) @ self.weights
        leads = _leads(scores)
        confidence = np.polyval(self.confidence_line, leads).clip(0, 1).astype(np.float32)
        return scores.argmax(axis=1), confidence, leads > self.sure_lead


def learn_shortcut(grouped: State, sure_lead: float) -> Shortcut | None:
    """Return the shortcut to a fit's groups, or None if it has no words or only one group."""
    if not (grouped.term_weights.nnz and grouped.groups.max()):
        return None
    wanted = dense(membership(grouped.groups, grouped.groups.max() + 1).T)
    weights = ridge(grouped.term_weights, wanted)
    leads = _leads(grouped.term_weights @ weights)
    line = np.linalg.lstsq(np.column_stack([leads, np.ones_like(leads)]), grouped.confidence)[0]
    return Shortcut(weights, line, sure_lead)


def _leads(scores: Array) -> Array:
    second, best = np.partition(scores, -2, axis=1)[:, -2:].T
    return best - second
