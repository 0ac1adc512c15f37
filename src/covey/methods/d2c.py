"""Wasserstein clustering of word distributions."""

from covey.encoders.word_vectors import word_vector_source
from covey.grouping.wasserstein import Wasserstein
from covey.methods.method import Method
from covey.representations.bag_of_words import Preprocess
from covey.representations.pooling import Centre, MeanOfWords
from covey.representations.pretrained import LookUp


def build(
    word_vectors: str | None = None,
    support: int = Wasserstein.support,
    max_words: int = Wasserstein.max_words,
) -> Method:
    return Method(
        preprocessing=[Preprocess(stem=False)],
        representation=[LookUp(word_vector_source(word_vectors)), MeanOfWords(), Centre()],
        grouping=[Wasserstein(support=support, max_words=max_words)],
    )
