"""K-means, with k chosen from the merge tree where the user gives none."""

from dataclasses import dataclass

from scipy import sparse
from sklearn.utils.extmath import randomized_svd

from covey.arrays import Array, Matrix, unit_rows
from covey.grouping.centres import Grouping, kmeans
from covey.grouping.merge_tree import Tree
from covey.metrics.neighbours import neighbour_graph
from covey.steps import State

_SAMPLE = 10_000


def choose_count(vectors: Matrix, seed: int) -> int:
    """Return the number of clusters at the best cut of a merge tree over a sample."""
    sample = vectors[:_SAMPLE]  # the texts come in the order of their hashes
    graph = neighbour_graph(sample, count=15)
    if sparse.issparse(sample):
        left, values, _ = randomized_svd(sample, 128, random_state=seed)
        sample = left * values
    return Tree(unit_rows(sample), seed).best_count(graph)


@dataclass(eq=False)
class KMeans(Grouping):
    """The best of several k-means++ runs."""

    name = "k-means"
    restarts: int = 5

    def partition(self, state: State) -> Array:
        count = state.n_clusters or choose_count(state.vectors, state.seed)
        return kmeans(state.vectors, count, state.seed, n_init=self.restarts)
