"""The mean of pretrained word vectors."""

from covey.encoders.word_vectors import word_vector_source
from covey.grouping.kmeans import KMeans
from covey.methods.method import Method
from covey.representations.bag_of_words import Preprocess
from covey.representations.pooling import Centre, MeanOfWords
from covey.representations.pretrained import LookUp


def build(word_vectors: str | None = None) -> Method:
    return Method(
        preprocessing=[Preprocess(stem=False)],
        representation=[LookUp(word_vector_source(word_vectors)), MeanOfWords(), Centre()],
        grouping=[KMeans()],
    )
