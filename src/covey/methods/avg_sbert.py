"""Sentence-transformers vectors with k-means."""

from covey.encoders.load import DEFAULT_ENCODER, EncoderChoice
from covey.grouping.kmeans import KMeans
from covey.representations.encode import Encode
from covey.steps import Step


def steps(encoder: EncoderChoice = DEFAULT_ENCODER, restarts: int = 5) -> list[Step]:
    return [Encode(encoder), KMeans(restarts)]
