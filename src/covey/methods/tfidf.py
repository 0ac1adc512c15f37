"""TF-IDF with k-means."""

from covey.grouping.kmeans import KMeans
from covey.methods.method import Method
from covey.representations.bag_of_words import Count, Preprocess, Weight


def build(min_texts: int = Count.min_texts, restarts: int = KMeans.restarts) -> Method:
    return Method(
        preprocessing=[Preprocess(), Count(min_texts), Weight()], grouping=[KMeans(restarts)]
    )
