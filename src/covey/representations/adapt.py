"""Adapt a sentence encoder to the corpus, by training it on texts that are neighbours."""

import logging
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from covey.compute import devices
from covey.compute.arrays import Array, unit_rows
from covey.encoders.original import load_original
from covey.grouping.mixture import Refine
from covey.grouping.tree_cut import TreeCut
from covey.representations.diffusion import Diffuse, NeighbourGraph
from covey.representations.erase import Erase
from covey.steps.state import State
from covey.steps.step import Stage, Step
from covey.text.excerpts import excerpts, excerpts_of

if TYPE_CHECKING:
    from covey.encoders.tuning import Pairs

_PAIRS = 64  # in a batch
_FEWEST_TEXTS = 4 * _PAIRS  # fewer would give under eight steps of training

logger = logging.getLogger(__name__)


@dataclass(eq=False)
class Adapt(Step):
    """Tune a copy of `encoder` to tell each text's neighbours from the texts of other groups.

    Its vectors go beside the pretrained ones, which keep what the corpus could not teach. Training
    takes `epochs` pairs for each text, and stops after `most_batches`.
    """

    name = "adapt encoder"
    stage = Stage.ENCODER_TRAINING
    encoder: str
    epochs: int = 2
    most_batches: int = 300

    def fit(self, state: State) -> State:
        self.weights_: dict[str, Array] | None = None
        self.losses_: list[float] = []
        if len(state.texts) < _FEWEST_TEXTS:
            logger.info("The encoder is not adapted, since that takes %s texts.", _FEWEST_TEXTS)
            return state
        from covey.encoders.tuning import layers_of, tune
        from covey.representations.training import weights_of

        batches, original = self._batches(_grouped(state)), load_original(self.encoder)
        model = original.model.to(devices.device())
        self.losses_ = tune(model, batches, state.seed)
        self.revision_ = original.revision
        self.weights_ = {n: w.astype(np.float16) for n, w in weights_of(layers_of(model)).items()}
        return self.transform(state)

    def transform(self, state: State) -> State:
        if self.weights_ is None:
            return state
        both = np.hstack([state.vectors, self.tuned_vectors(state.texts)])
        return state.adding(vectors=unit_rows(both))

    def tuned_vectors(self, texts: list[str]) -> Array:
        """Return the tuned encoder's unit vectors. A long text's is the mean of its excerpts'."""
        parts, shares = excerpts_of(texts)
        return unit_rows(shares @ unit_rows(self._tuned.encode(parts, show_progress_bar=False)))

    def loss_curves(self) -> dict[str, list[float]]:
        return {"train_loss": self.losses_} if self.losses_ else {}

    @cached_property
    def _tuned(self) -> Any:
        from covey.encoders.tuning import layers_of
        from covey.representations.training import with_weights

        assert self.weights_ is not None
        model = load_original(self.encoder, self.revision_).model.to(devices.device())
        with_weights(layers_of(model), self.weights_)
        return model

    def _batches(self, grouped: State) -> list[Pairs]:
        """Return batches of linked texts of one group each. A long text gives one passage."""
        from covey.encoders.tuning import Pairs

        assert grouped.graph is not None
        random, links = np.random.default_rng(grouped.seed), grouped.graph.tocoo()
        texts, groups = grouped.texts, grouped.groups
        count = min(self.most_batches, self.epochs * len(texts) // _PAIRS)
        weights = links.data.astype(np.float64) * (groups[links.row] == groups[links.col])
        if not weights.any():  # every text is a group of its own
            weights = links.data.astype(np.float64)
        drawn = random.choice(links.nnz, (count, _PAIRS), p=weights / weights.sum())

        def passage(place: int) -> str:
            passages = excerpts(texts[place])
            return passages[random.integers(len(passages))]

        batches = np.hstack([links.row[drawn], links.col[drawn]])
        return [Pairs(list(map(passage, places)), groups[places]) for places in batches]


def _grouped(state: State) -> State:
    """Return a first grouping, by the pretrained vectors alone."""
    for step in (Erase(), NeighbourGraph(), Diffuse(), TreeCut(), Refine()):
        state = step.fit(state)
    return state
