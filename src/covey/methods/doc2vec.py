"""Paragraph vectors trained on the texts."""

from covey.grouping.kmeans import KMeans
from covey.representations.bag_of_words import Preprocess
from covey.representations.pooling import Centre
from covey.representations.word2vec import ParagraphVectors
from covey.steps import Step


def steps(dimensions: int = 128) -> list[Step]:
    return [Preprocess(), ParagraphVectors(dimensions), Centre(), KMeans()]
