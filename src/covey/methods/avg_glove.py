"""The mean of pretrained word vectors."""

from covey.encoders.word_vectors import word_vector_source
from covey.grouping.kmeans import KMeans
from covey.representations.bag_of_words import Preprocess
from covey.representations.pooling import Centre, MeanOfWords
from covey.representations.pretrained import LookUp
from covey.steps import Step


def steps(word_vectors: str | None = None) -> list[Step]:
    return [
        Preprocess(stem=False),
        LookUp(word_vector_source(word_vectors)),
        MeanOfWords(),
        Centre(),
        KMeans(),
    ]
