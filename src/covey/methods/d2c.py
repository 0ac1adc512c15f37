"""Wasserstein clustering of word distributions."""

from covey.encoders.word_vectors import word_vector_source
from covey.grouping.wasserstein import Wasserstein
from covey.representations.bag_of_words import Preprocess
from covey.representations.pooling import Centre, MeanOfWords
from covey.representations.pretrained import LookUp
from covey.steps import Step


def steps(word_vectors: str | None = None, support: int = 16, max_words: int = 48) -> list[Step]:
    return [
        Preprocess(stem=False),
        LookUp(word_vector_source(word_vectors)),
        MeanOfWords(),
        Centre(),
        Wasserstein(support=support, max_words=max_words),
    ]
