"""The default method's partition: the cut of a merge tree that best predicts the texts' words."""

from dataclasses import dataclass

from covey.compute.arrays import Array, group_means, unit_rows
from covey.compute.cores import on_all_cores
from covey.grouping.centres import nearest
from covey.grouping.guidance import steered
from covey.grouping.merge_tree import Tree, best_count
from covey.grouping.mixture import Refine, predictiveness
from covey.steps.state import State
from covey.steps.step import Stage, Step

_EXPONENTS = (0.8, 0.6, 1.0, 0.4)
_POLISH_ROUNDS = 3
_TRIAL_ROUNDS = 2


@dataclass(eq=False)
class TreeCut(Step):
    """Choose k unless given, cut trees that favour even and uneven sizes, and keep one cut."""

    name = "merge tree"
    stage = Stage.GROUPING
    merge_exponent: float | None = None

    def fit(self, state: State) -> State:
        tree = Tree(state.vectors, state.seed, state.n_clusters or 1)
        state = state.adding(k_scores=(k_scores := tree.scores(state.graph)))
        count = state.n_clusters or best_count(k_scores)
        if state.guide is not None:
            labels = steered(tree, count, bool(state.n_clusters), state.components, state.guide)
            return state.adding(groups=labels)
        present = state.term_counts.sign()

        def scored_cut(exponent: float) -> tuple[float, Array]:
            labels = _polished(state.vectors, tree.merged_by(exponent).labels(count))
            if len(exponents) == 1 or not present.nnz:
                return 0, labels
            # Rough borders would hide which cut has the better subjects.
            refined = Refine(_TRIAL_ROUNDS).fit(state.adding(groups=labels)).groups
            return predictiveness(present, refined), labels

        exponents = _EXPONENTS if self.merge_exponent is None else [self.merge_exponent]
        _, labels = max(on_all_cores(scored_cut, exponents), key=lambda cut: cut[0])
        return state.adding(groups=labels)

    def transform(self, state: State) -> State:
        return state  # the next step places unseen texts


def _polished(points: Array, labels: Array) -> Array:
    """Run a few rounds of spherical k-means."""
    count = labels.max() + 1
    for _ in range(_POLISH_ROUNDS):
        labels = nearest(points, unit_rows(group_means(points, labels, count)))
    return labels
