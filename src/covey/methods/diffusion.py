"""The default method. See docs/methods.md."""

from covey.encoders.load import DEFAULT_ENCODER, EncoderChoice
from covey.errors import CoveyError
from covey.grouping.merge_tree import MergeTree
from covey.representations.bag_of_words import Count, Preprocess, Weight
from covey.representations.diffusion import Diffuse, NeighbourGraph
from covey.representations.encode import Encode
from covey.steps import Step


def steps(
    encoder: EncoderChoice = DEFAULT_ENCODER,
    neighbours: int = 15,
    word_weight: float = 0.3,
    rounds: int = 12,
    dimensions: int = 128,
    merge_exponent: float = 0.6,
) -> list[Step]:
    if word_weight > 1:
        raise CoveyError(f"word_weight must be between 0 and 1, not {word_weight}.")
    return [
        Preprocess(),
        Count(),
        Weight(),
        Encode(encoder),
        NeighbourGraph(neighbours, word_weight),
        Diffuse(rounds, dimensions),
        MergeTree(merge_exponent),
    ]
