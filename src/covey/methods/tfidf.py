"""TF-IDF with k-means."""

from covey.grouping.kmeans import KMeans
from covey.representations.bag_of_words import Count, Preprocess, Weight
from covey.steps import Step


def steps(min_texts: int = 2, restarts: int = 5) -> list[Step]:
    return [Preprocess(), Count(min_texts), Weight(), KMeans(restarts)]
