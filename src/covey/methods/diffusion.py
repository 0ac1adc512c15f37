"""The default method. See docs/diffusion.md."""

from covey.encoders.load import DEFAULT_ENCODER, EncoderChoice
from covey.grouping.mixture import Refine
from covey.grouping.screen import Screen
from covey.grouping.tree_cut import TreeCut
from covey.messages.errors import CoveyError
from covey.methods.method import Method, Scaling
from covey.methods.registry import ZeroOrMore
from covey.representations.adapt import Adapt
from covey.representations.bag_of_words import Count, Preprocess, Weight
from covey.representations.clean import Clean
from covey.representations.diffusion import Diffuse, NeighbourGraph
from covey.representations.encode import Encode
from covey.representations.erase import Erase
from covey.text.excerpts import MOST
from covey.text.words import PYSTEMMER


def build(
    encoder: EncoderChoice = DEFAULT_ENCODER,
    adapted_encoder: str | None = None,
    clean: bool = True,
    excerpts: int = MOST,
    budget: ZeroOrMore = Scaling.budget,
    neighbours: int = NeighbourGraph.neighbours,
    word_weight: float = NeighbourGraph.word_weight,
    hub_penalty: float = NeighbourGraph.hub_penalty,
    rounds: ZeroOrMore = Diffuse.rounds,
    variance_left: float = Diffuse.variance_left,
    dimensions: int = Diffuse.dimensions,
    merge_exponent: float | None = None,
    refine_rounds: ZeroOrMore = Refine.rounds,
    sample: int = Scaling.sample,
    sure_lead: float = Scaling.sure_lead,
) -> Method:
    if word_weight > 1:
        raise CoveyError(f"word_weight must be between 0 and 1, not {word_weight}.")
    return Method(
        cleaning=[Clean()] if clean else [],
        preprocessing=[Preprocess(stemmer=PYSTEMMER), Count(), Weight()],
        encoding=Encode(encoder, excerpts=excerpts),
        screening=Screen(),
        representation=[
            *([Adapt(adapted_encoder)] if adapted_encoder else []),
            Erase(),
            NeighbourGraph(neighbours, word_weight, hub_penalty),
            Diffuse(rounds, variance_left, dimensions),
        ],
        grouping=[TreeCut(merge_exponent), Refine(refine_rounds)],
        scaling=Scaling(sample, budget, sure_lead),
    )
