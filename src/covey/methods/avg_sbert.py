"""Sentence-transformers vectors with k-means."""

from covey.encoders.load import DEFAULT_ENCODER, EncoderChoice
from covey.grouping.kmeans import KMeans
from covey.methods.method import Method
from covey.representations.encode import Encode


def build(encoder: EncoderChoice = DEFAULT_ENCODER, restarts: int = KMeans.restarts) -> Method:
    return Method(encoding=Encode(encoder), grouping=[KMeans(restarts)])
