"""The mean of BERT's sentence vectors, each the mean of its last layer."""

from covey.encoders.load import EncoderChoice
from covey.grouping.kmeans import KMeans
from covey.methods.method import Method
from covey.representations.pooling import Centre
from covey.representations.sentences import EncodeSentences, MeanOfSentences, Sentences


def build(
    encoder: EncoderChoice = "google-bert/bert-base-uncased",
    max_sentences: int = Sentences.max_sentences,
) -> Method:
    return Method(
        preprocessing=[Sentences(max_sentences)],
        encoding=EncodeSentences(encoder),
        representation=[MeanOfSentences(), Centre()],
        grouping=[KMeans()],
    )
