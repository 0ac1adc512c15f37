"""IDRL's NMF word features, pooled as IDRL pools its word vectors."""

from covey.grouping.kmeans import KMeans
from covey.representations.bag_of_words import Preprocess
from covey.representations.idrl.features import VertexFeatures
from covey.representations.idrl.word_graph import WordGraph
from covey.representations.pooling import PoolWords
from covey.steps import Step


def steps(rank: int | None = None, window: int = 5) -> list[Step]:
    return [Preprocess(), WordGraph(window), VertexFeatures(rank=rank), PoolWords(), KMeans()]
