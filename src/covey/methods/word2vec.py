"""The mean of skip-gram vectors trained on the texts."""

from covey.grouping.kmeans import KMeans
from covey.representations.bag_of_words import Preprocess
from covey.representations.pooling import Centre, MeanOfWords
from covey.representations.word2vec import SkipGram
from covey.steps import Step


def steps(dimensions: int = 128, window: int = 5) -> list[Step]:
    return [Preprocess(), SkipGram(dimensions, window), MeanOfWords(), Centre(), KMeans()]
