"""An autoencoder on keyword correlation graphs, for long texts. See docs/papers.md."""

from covey.encoders.load import DEFAULT_ENCODER, EncoderChoice
from covey.encoders.word_vectors import word_vector_source
from covey.errors import check_choice
from covey.grouping.spectral import Spectral
from covey.representations.bag_of_words import Count, Preprocess
from covey.representations.kcg.autoencoder import GraphAutoencoder
from covey.representations.kcg.graphs import KeywordGraphs
from covey.representations.kcg.keywords import Keywords
from covey.representations.sentences import EncodeSentences, MeanOfSentences, Sentences
from covey.steps import Step


def steps(
    encoder: EncoderChoice = DEFAULT_ENCODER,
    node_features: str = "encoder",
    word_vectors: str | None = None,
    max_sentences: int = 40,
    keyword_model: str = "nmf",
    keywords: int = 50,
    rank: int | None = None,
    edges: str = "similarity",
    autoencoder: str = "mtgae",
    hidden: int = 256,
    dimensions: int = 128,
    dropout: float = 0.5,
    edge_dropout: float = 0.75,
    learning_rate: float = 0.001,
    epochs: int = 50,
    patience: int = 1,
    contrast: bool = True,
    standardise: bool = True,
    binary_targets: bool = True,
    neighbours: int = 30,
) -> list[Step]:
    check_choice("node_features", node_features, ["encoder", "word-vectors"])
    source = word_vector_source(word_vectors) if node_features == "word-vectors" else None
    sentences = [Sentences(max_sentences), EncodeSentences(encoder, source)]
    grouping = Spectral(neighbours=neighbours)
    if autoencoder == "none":  # the yardstick: no graph, under the same grouping
        return [*sentences, MeanOfSentences(), grouping]
    return [
        *sentences,
        Preprocess(),
        Count(),
        Keywords(keyword_model, keywords, rank),
        KeywordGraphs(edges),
        GraphAutoencoder(
            autoencoder,
            hidden,
            dimensions,
            dropout,
            edge_dropout,
            learning_rate,
            epochs,
            patience,
            contrast,
            standardise,
            binary_targets,
        ),
        grouping,
    ]
