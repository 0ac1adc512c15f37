"""The mean of skip-gram vectors trained on the texts."""

from covey.grouping.kmeans import KMeans
from covey.methods.method import Method
from covey.representations.bag_of_words import Preprocess
from covey.representations.pooling import Centre, MeanOfWords
from covey.representations.word2vec import SkipGram


def build(dimensions: int = SkipGram.dimensions, window: int = SkipGram.window) -> Method:
    return Method(
        preprocessing=[Preprocess()],
        representation=[SkipGram(dimensions, window), MeanOfWords(), Centre()],
        grouping=[KMeans()],
    )
