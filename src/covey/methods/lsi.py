"""Latent semantic indexing with k-means."""

from covey.grouping.kmeans import KMeans
from covey.representations.bag_of_words import Count, Preprocess, Weight
from covey.representations.topics.factors import LatentSemantics
from covey.steps import Step


def steps(rank: int | None = None) -> list[Step]:
    return [Preprocess(), Count(), Weight(), LatentSemantics(rank), KMeans()]
