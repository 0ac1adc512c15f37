"""The mean of BERT's sentence vectors, each the mean of its last layer."""

from covey.encoders.load import EncoderChoice
from covey.grouping.kmeans import KMeans
from covey.representations.pooling import Centre
from covey.representations.sentences import EncodeSentences, MeanOfSentences, Sentences
from covey.steps import Step


def steps(
    encoder: EncoderChoice = "google-bert/bert-base-uncased", max_sentences: int = 40
) -> list[Step]:
    return [
        Sentences(max_sentences),
        EncodeSentences(encoder),
        MeanOfSentences(),
        Centre(),
        KMeans(),
    ]
