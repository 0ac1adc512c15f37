"""Latent semantic indexing with k-means."""

from covey.grouping.kmeans import KMeans
from covey.methods.method import Method
from covey.representations.bag_of_words import Count, Preprocess, Weight
from covey.representations.topics.factors import LatentSemantics


def build(rank: int | None = None) -> Method:
    return Method(
        preprocessing=[Preprocess(), Count(), Weight()],
        representation=[LatentSemantics(rank)],
        grouping=[KMeans()],
    )
