"""An autoencoder on keyword correlation graphs, for long texts. See docs/papers.md."""

from dataclasses import replace

from covey.encoders.load import DEFAULT_ENCODER, EncoderChoice
from covey.encoders.word_vectors import word_vector_source
from covey.grouping.spectral import Spectral
from covey.messages.errors import check_choice
from covey.methods.method import Method
from covey.methods.registry import ZeroOrMore
from covey.representations.bag_of_words import Count, Preprocess
from covey.representations.kcg.autoencoder import GraphAutoencoder
from covey.representations.kcg.graphs import KeywordGraphs
from covey.representations.kcg.keywords import Keywords
from covey.representations.pooling import Centre
from covey.representations.sentences import EncodeSentences, MeanOfSentences, Sentences


def build(
    encoder: EncoderChoice = DEFAULT_ENCODER,
    node_features: str = "encoder",
    word_vectors: str | None = None,
    max_sentences: int = Sentences.max_sentences,
    keyword_model: str = Keywords.model,
    keywords: int = Keywords.count,
    rank: int | None = None,
    distinctive: bool = Keywords.distinctive,
    edges: str = KeywordGraphs.edges,
    centre: bool = KeywordGraphs.centre,
    scale_counts: bool = KeywordGraphs.scale_counts,
    autoencoder: str = GraphAutoencoder.kind,
    hidden: int = GraphAutoencoder.hidden,
    dimensions: int = GraphAutoencoder.dimensions,
    dropout: float = GraphAutoencoder.dropout,
    edge_dropout: float = GraphAutoencoder.edge_dropout,
    learning_rate: float = GraphAutoencoder.learning_rate,
    epochs: ZeroOrMore = GraphAutoencoder.epochs,
    patience: int = GraphAutoencoder.patience,
    tolerance: float = GraphAutoencoder.tolerance,
    contrast: bool = GraphAutoencoder.contrast,
    standardise: bool = GraphAutoencoder.standardise,
    binary_targets: bool = GraphAutoencoder.binary_targets,
    feature_weight: float = GraphAutoencoder.feature_weight,
    decoder_bias: bool = GraphAutoencoder.decoder_bias,
    deep_decoder: bool = GraphAutoencoder.deep_decoder,
    neighbours: int = Spectral.neighbours,
) -> Method:
    check_choice("node_features", node_features, ["encoder", "word-vectors"])
    source = word_vector_source(word_vectors) if node_features == "word-vectors" else None
    without_graphs = Method(
        preprocessing=[Sentences(max_sentences)],
        encoding=EncodeSentences(None if source else encoder, word_vectors=source),
        representation=[MeanOfSentences(), Centre()],
        grouping=[Spectral(neighbours=neighbours)],
    )
    if autoencoder == "none":  # the yardstick
        return without_graphs
    network = GraphAutoencoder(
        kind=autoencoder,
        hidden=hidden,
        dimensions=dimensions,
        dropout=dropout,
        edge_dropout=edge_dropout,
        learning_rate=learning_rate,
        epochs=epochs,
        patience=patience,
        contrast=contrast,
        standardise=standardise,
        binary_targets=binary_targets,
        tolerance=tolerance,
        feature_weight=feature_weight,
        decoder_bias=decoder_bias,
        deep_decoder=deep_decoder,
    )
    return replace(
        without_graphs,
        preprocessing=[Sentences(max_sentences), Preprocess(), Count()],
        representation=[
            Keywords(keyword_model, keywords, rank, distinctive),
            KeywordGraphs(edges, centre, scale_counts),
            network,
        ],
    )
