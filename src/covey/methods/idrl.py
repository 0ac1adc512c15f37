"""Inductive document representation learning, for short texts. See docs/papers.md."""

from covey.grouping.kmeans import KMeans
from covey.representations.bag_of_words import Preprocess
from covey.representations.idrl.encoder import WordEncoder
from covey.representations.idrl.features import Extractor, VertexFeatures
from covey.representations.idrl.word_graph import WordGraph
from covey.steps import Step


def steps(
    window: int = 5,
    edge_weights: str = "normalised",
    features: str | Extractor = "nmf",
    rank: int | None = None,
    alpha: float = 0.01,
    normalise_features: bool = True,
    dimensions: int = 128,
    activation: str = "tanh",
    squash_output: bool = False,
    root_weight: bool = True,
    score_scale: float = 5.0,
    negatives: int = 5,
    learning_rate: float = 0.01,
    epochs: int = 100,
    idf: bool = True,
) -> list[Step]:
    encoder = WordEncoder(
        window=window,
        edge_weights=edge_weights,
        dimensions=dimensions,
        activation=activation,
        squash_output=squash_output,
        root_weight=root_weight,
        score_scale=score_scale,
        negatives=negatives,
        learning_rate=learning_rate,
        epochs=epochs,
        idf=idf,
    )
    return [
        Preprocess(),
        WordGraph(window),
        VertexFeatures(features, rank, alpha, edge_weights, normalise_features),
        encoder,
        KMeans(),
    ]
