"""Inductive document representation learning, for short texts. See docs/papers.md."""

from covey.grouping.kmeans import KMeans
from covey.methods.method import Method
from covey.methods.registry import ZeroOrMore
from covey.representations.bag_of_words import Preprocess
from covey.representations.idrl.encoder import WordEncoder
from covey.representations.idrl.features import Extractor, VertexFeatures
from covey.representations.idrl.word_graph import WordGraph


def build(
    drop_stop_words: bool = Preprocess.drop_stop_words,
    window: int = WordGraph.window,
    max_words: int = WordGraph.max_words,
    edge_weights: str = VertexFeatures.edge_weights,
    features: str | Extractor = VertexFeatures.features,
    rank: int | None = None,
    alpha: float = VertexFeatures.alpha,
    normalise_features: bool = VertexFeatures.normalise,
    dimensions: int = WordEncoder.dimensions,
    activation: str = WordEncoder.activation,
    squash_output: bool = WordEncoder.squash_output,
    root_weight: bool = WordEncoder.root_weight,
    score_scale: float = WordEncoder.score_scale,
    negatives: int = WordEncoder.negatives,
    learning_rate: float = WordEncoder.learning_rate,
    epochs: ZeroOrMore = WordEncoder.epochs,
    idf: bool = WordEncoder.idf,
    strengths: bool = WordEncoder.strengths,
    spelling: bool = WordEncoder.spelling,
) -> Method:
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
        strengths=strengths,
        spelling=spelling,
    )
    return Method(
        preprocessing=[Preprocess(stem=features != "encoder", drop_stop_words=drop_stop_words)],
        representation=[
            WordGraph(window, max_words),
            VertexFeatures(features, rank, alpha, edge_weights, normalise_features),
            encoder,
        ],
        grouping=[KMeans()],
        retrains=True,
    )
