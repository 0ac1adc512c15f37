"""Locality preserving projection with k-means."""

from covey.grouping.kmeans import KMeans
from covey.representations.bag_of_words import Count, Preprocess, Weight
from covey.representations.topics.factors import LocalityPreserving
from covey.steps import Step


def steps(rank: int | None = None, neighbours: int = 15) -> list[Step]:
    return [Preprocess(), Count(), Weight(), LocalityPreserving(rank, neighbours), KMeans()]
