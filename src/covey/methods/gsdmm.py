"""The Dirichlet multinomial mixture."""

from covey.grouping.kmeans import TopicKMeans
from covey.representations.bag_of_words import Count, Preprocess
from covey.representations.topics.gsdmm import MultinomialMixture
from covey.steps import Step


def steps(
    rank: int | None = None, alpha: float = 0.1, beta: float = 0.1, sweeps: int = 30
) -> list[Step]:
    return [Preprocess(), Count(), MultinomialMixture(rank, alpha, beta, sweeps), TopicKMeans()]
