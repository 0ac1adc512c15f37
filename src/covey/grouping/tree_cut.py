"""The default method's partition: the cut of a merge tree that best predicts the texts' words."""

from dataclasses import dataclass
from functools import partial
from itertools import product
from typing import Any

import numpy as np

from covey.compute.arrays import Array, Sparse, group_means, unit_rows
from covey.compute.cores import on_all_cores
from covey.grouping.centres import nearest
from covey.grouping.guidance import steered
from covey.grouping.merge_tree import K_SCORES, Tree, best_count
from covey.grouping.mixture import Refine, predictiveness
from covey.steps.state import State
from covey.steps.step import Stage, Step

_EXPONENTS = (0.6, 1.0, 0.4)
_POLISH_ROUNDS = 3
_TRIAL_ROUNDS = 2
_FEW_TEXTS = 30
_ONE_SUBJECT = 0.6


@dataclass(eq=False)
class TreeCut(Step):
    """Choose k unless given, cut several trees there, and keep one cut.

    The trees are built on lightly and on fully diffused vectors, and favour even or uneven sizes.
    """

    name = "merge tree"
    stage = Stage.GROUPING
    merge_exponent: float | None = None

    def fit(self, state: State) -> State:
        grow = partial(Tree, seed=state.seed, at_least=state.n_clusters or 1)
        trees = list(on_all_cores(grow, [state.vectors, state.lightly_diffused]))
        scores = np.mean(list(on_all_cores(lambda tree: tree.scores(state.graph), trees)), axis=0)
        state = state.adding(k_scores=dict(zip(K_SCORES, scores.tolist(), strict=True)))
        count = state.n_clusters or best_count(scores)
        if state.guide is not None:
            labels = steered(trees[0], count, bool(state.n_clusters), state.components, state.guide)
            return state.adding(groups=labels)
        present = state.term_counts.sign()

        def scored_cut(choice: tuple[Tree, float]) -> tuple[float, Array]:
            tree, exponent = choice
            labels = _polished(tree.points, tree.merged_by(exponent).labels(count))
            if not present.nnz:
                return 0, labels
            # Rough borders would hide which cut has the better subjects.
            refined = Refine(_TRIAL_ROUNDS).fit(state.adding(groups=labels)).groups
            return predictiveness(present, refined), labels

        exponents = _EXPONENTS if self.merge_exponent is None else [self.merge_exponent]
        cuts = on_all_cores(scored_cut, list(product(trees, exponents)))
        _, labels = max(cuts, key=lambda cut: cut[0])
        if not state.n_clusters and _is_one_subject(state.embeddings, present, labels):
            labels = np.zeros_like(labels)
        return state.adding(groups=labels)

    def transform(self, state: State) -> State:
        return state  # the next step places unseen texts


def _is_one_subject(embeddings: Any, present: Sparse, labels: Array) -> bool:
    """Say whether a few texts share a word, and are nearly as alike across groups as within.

    The cut sees only how the texts differ from their mean, and so would part any set of them.
    """
    if len(labels) > _FEW_TEXTS or not 0 < labels.max() < len(labels) - 1:
        return False
    if 2 * present.getnnz(axis=0).max() <= len(labels):
        return False
    cosines, together = embeddings @ embeddings.T, labels[:, None] == labels
    within = cosines[together & ~np.eye(len(labels), dtype=bool)].mean()
    return bool(cosines[~together].mean() >= _ONE_SUBJECT * within)


def _polished(points: Array, labels: Array) -> Array:
    """Run a few rounds of spherical k-means."""
    count = labels.max() + 1
    for _ in range(_POLISH_ROUNDS):
        labels = nearest(points, unit_rows(group_means(points, labels, count)))
    return labels
