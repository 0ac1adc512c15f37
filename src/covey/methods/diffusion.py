"""The default method. See docs/diffusion.md."""

from covey.encoders.load import DEFAULT_ENCODER, EncoderChoice
from covey.errors import CoveyError
from covey.grouping.mixture import Refine
from covey.grouping.shortcut import Shortcut
from covey.grouping.tree_cut import TreeCut
from covey.representations.bag_of_words import Count, Preprocess, Weight
from covey.representations.clean import Clean
from covey.representations.diffusion import Diffuse, NeighbourGraph
from covey.representations.encode import Encode
from covey.representations.estimate import BUDGET
from covey.steps import Step
from covey.text.excerpts import MOST
from covey.text.words import PYSTEMMER


def steps(
    encoder: EncoderChoice = DEFAULT_ENCODER,
    clean: bool = True,
    excerpts: int = MOST,
    budget: int = BUDGET,
    neighbours: int = 15,
    word_weight: float = 0.3,
    hub_penalty: float = 0.5,
    rounds: int = 24,
    variance_left: float = 0.17,
    dimensions: int = 128,
    merge_exponent: float | None = None,
    refine_rounds: int = 4,
    sample: int = Shortcut.sample,
    sure_lead: float = Shortcut.sure_lead,
) -> list[Step]:
    if word_weight > 1:
        raise CoveyError(f"word_weight must be between 0 and 1, not {word_weight}.")
    return [
        *[Clean()] * clean,
        Preprocess(stemmer=PYSTEMMER),
        Count(),
        Weight(),
        Encode(encoder, excerpts, budget=budget),
        NeighbourGraph(neighbours, word_weight, hub_penalty),
        Diffuse(rounds, variance_left, dimensions),
        TreeCut(merge_exponent),
        Refine(refine_rounds),
        Shortcut(sample, sure_lead),
    ]
