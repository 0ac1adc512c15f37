"""Group texts as the default method would, from their vectors and words alone."""

import numpy as np

from covey.compute.arrays import Sparse
from covey.messages import progress
from covey.model.config import Config
from covey.model.model import Model
from covey.model.placements import Members
from covey.steps.state import State
from covey.text.terms import inverse_frequency, tfidf


def grouped_afresh(
    model: Model, members: Members, words: Sparse, count: int | None = None
) -> State:
    """Run the last two parts of the default method, with the model's parameters if it is that."""
    present = words[:, np.flatnonzero(words.getnnz(axis=0) > 1)].astype(bool).astype(np.float32)
    state = State(
        texts=[""] * len(members),
        counts=members.counts,
        n_clusters=count,
        seed=model.config.seed,
        embeddings=members.meaning,
        vectors=members.meaning,
        term_counts=present,
        term_weights=tfidf(present, inverse_frequency(present)),
    )
    config = model.config if model.growth else Config()
    method = config.new_method(model.language)
    with progress.listening(lambda stage, share: None):
        for step in [*method.representation, *method.grouping]:
            state = step.fit(state)
    return state
