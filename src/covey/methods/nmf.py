"""NMF of the documents x terms matrix."""

from covey.grouping.kmeans import TopicKMeans
from covey.methods.method import Method
from covey.representations.bag_of_words import Count, Preprocess, Weight
from covey.representations.topics.factors import NonNegativeFactors


def build(rank: int | None = None) -> Method:
    return Method(
        preprocessing=[Preprocess(), Count(), Weight()],
        representation=[NonNegativeFactors(rank)],
        grouping=[TopicKMeans()],
    )
