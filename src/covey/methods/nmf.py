"""NMF of the documents x terms matrix."""

from covey.grouping.kmeans import TopicKMeans
from covey.representations.bag_of_words import Count, Preprocess, Weight
from covey.representations.topics.factors import NonNegativeFactors
from covey.steps import Step


def steps(rank: int | None = None) -> list[Step]:
    return [Preprocess(), Count(), Weight(), NonNegativeFactors(rank), TopicKMeans()]
