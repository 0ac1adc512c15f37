"""Latent Dirichlet allocation."""

from covey.grouping.kmeans import TopicKMeans
from covey.representations.bag_of_words import Count, Preprocess
from covey.representations.topics.lda import DirichletAllocation
from covey.steps import Step


def steps(rank: int | None = None, alpha: float = 0.1, sweeps: int = 150) -> list[Step]:
    return [Preprocess(), Count(), DirichletAllocation(rank, alpha, sweeps), TopicKMeans()]
