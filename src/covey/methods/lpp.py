"""Locality preserving projection with k-means."""

from covey.grouping.kmeans import KMeans
from covey.methods.method import Method
from covey.representations.bag_of_words import Count, Preprocess, Weight
from covey.representations.topics.factors import LocalityPreserving


def build(rank: int | None = None, neighbours: int = LocalityPreserving.neighbours) -> Method:
    return Method(
        preprocessing=[Preprocess(), Count(), Weight()],
        representation=[LocalityPreserving(rank, neighbours)],
        grouping=[KMeans()],
    )
