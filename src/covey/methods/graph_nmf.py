"""IDRL's NMF word features, pooled as IDRL pools its word vectors."""

from covey.grouping.kmeans import KMeans
from covey.methods.method import Method
from covey.representations.bag_of_words import Preprocess
from covey.representations.idrl.features import VertexFeatures
from covey.representations.idrl.word_graph import WordGraph
from covey.representations.pooling import PoolWords


def build(rank: int | None = None, window: int = WordGraph.window) -> Method:
    return Method(
        preprocessing=[Preprocess()],
        representation=[WordGraph(window), VertexFeatures(rank=rank), PoolWords()],
        grouping=[KMeans()],
    )
