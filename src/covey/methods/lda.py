"""Latent Dirichlet allocation."""

from covey.grouping.kmeans import TopicKMeans
from covey.methods.method import Method
from covey.representations.bag_of_words import Count, Preprocess
from covey.representations.topics.lda import DirichletAllocation


def build(
    rank: int | None = None,
    alpha: float = DirichletAllocation.alpha,
    sweeps: int = DirichletAllocation.sweeps,
) -> Method:
    return Method(
        preprocessing=[Preprocess(), Count()],
        representation=[DirichletAllocation(rank, alpha, sweeps)],
        grouping=[TopicKMeans()],
    )
