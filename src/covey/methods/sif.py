"""Smooth inverse frequency (Arora et al., 2017)."""

from covey.encoders.word_vectors import word_vector_source
from covey.grouping.kmeans import KMeans
from covey.representations.bag_of_words import Preprocess
from covey.representations.pretrained import LookUp, SmoothInverseFrequency
from covey.steps import Step


def steps(word_vectors: str | None = None, smoothing: float = 0.001) -> list[Step]:
    return [
        Preprocess(stem=False),
        LookUp(word_vector_source(word_vectors)),
        SmoothInverseFrequency(smoothing),
        KMeans(),
    ]
