"""The biterm topic model."""

from covey.grouping.kmeans import TopicKMeans
from covey.representations.bag_of_words import Count, Preprocess
from covey.representations.topics.btm import Biterms
from covey.steps import Step


def steps(
    rank: int | None = None,
    window: int = 14,
    beta: float = 0.01,
    sweeps: int = 60,
    max_biterms: int = 500_000,
) -> list[Step]:
    return [Preprocess(), Count(), Biterms(rank, window, beta, sweeps, max_biterms), TopicKMeans()]
