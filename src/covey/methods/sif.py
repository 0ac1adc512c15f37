"""Smooth inverse frequency (Arora et al., 2017)."""

from covey.encoders.word_vectors import word_vector_source
from covey.grouping.kmeans import KMeans
from covey.methods.method import Method
from covey.representations.bag_of_words import Preprocess
from covey.representations.pretrained import LookUp, SmoothInverseFrequency


def build(
    word_vectors: str | None = None, smoothing: float = SmoothInverseFrequency.smoothing
) -> Method:
    return Method(
        preprocessing=[Preprocess(stem=False)],
        representation=[
            LookUp(word_vector_source(word_vectors)),
            SmoothInverseFrequency(smoothing),
        ],
        grouping=[KMeans()],
    )
