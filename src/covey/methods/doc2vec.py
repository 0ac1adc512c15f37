"""Paragraph vectors trained on the texts."""

from covey.grouping.kmeans import KMeans
from covey.methods.method import Method
from covey.representations.bag_of_words import Preprocess
from covey.representations.pooling import Centre
from covey.representations.word2vec import ParagraphVectors


def build(dimensions: int = ParagraphVectors.dimensions) -> Method:
    return Method(
        preprocessing=[Preprocess()],
        representation=[ParagraphVectors(dimensions), Centre()],
        grouping=[KMeans()],
    )
