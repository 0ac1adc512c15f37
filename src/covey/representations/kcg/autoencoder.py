"""Train an autoencoder on the keyword graphs, and pool its nodes into documents."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import torch

from covey.arrays import Array, group_means, unit_rows
from covey.errors import check_choice
from covey.representations import training
from covey.representations.kcg.network import KINDS, Autoencoder
from covey.steps import State, Step

_BATCH_DOCUMENTS = 20
_MIN_EPOCH_DOCUMENTS = 1000
_HELD_OUT_SHARE = 0.1
_MAX_HELD_OUT = 1000


@dataclass(eq=False)
class GraphAutoencoder(Step):
    """Training stops when the loss on held-out training documents stops falling."""

    name = "autoencoder training"
    kind: str = "mtgae"
    hidden: int = 256
    dimensions: int = 32
    dropout: float = 0.5
    learning_rate: float = 0.001
    epochs: int = 50
    patience: int = 3
    contrast: bool = True
    standardise: bool = True

    def __post_init__(self) -> None:
        check_choice("autoencoder", self.kind, KINDS)

    def fit(self, state: State) -> State:
        self.relations_ = len(state.edges)
        self.mean_ = state.nodes.mean(axis=0) * self.standardise
        self.scale_ = (
            state.nodes.std(axis=0) + 1e-6 if self.standardise else np.ones_like(self.mean_)
        )
        random = np.random.default_rng(state.seed)
        documents = random.permutation(len(state.node_counts))
        held = min(_MAX_HELD_OUT, int(_HELD_OUT_SHARE * len(documents)))
        learned, held_out = documents[held:], documents[: held or None]

        def mean_loss(chosen: Array, learn: bool) -> float:
            network.train(learn)
            losses = []
            for nodes, edges, owners in self._batches(state, chosen):
                # Cross-entropy against signed values has no minimum, so they are squashed.
                targets = nodes.sigmoid() if self.standardise else nodes
                with torch.set_grad_enabled(learn):
                    loss = network.loss(
                        nodes, edges, targets, owners == owners[:, None], self.contrast
                    )
                if learn:
                    optimiser.zero_grad()
                    loss.backward()
                    optimiser.step()
                losses.append(loss.detach())
            return torch.stack(losses).mean().item()

        def epoch() -> dict[str, float]:
            # A small corpus is passed over several times, so that an epoch is long enough to judge.
            passes = min(5, -(-_MIN_EPOCH_DOCUMENTS // len(learned)))
            loss = np.mean([mean_loss(random.permutation(learned), True) for _ in range(passes)])
            return {"train_loss": float(loss), "held_out_loss": mean_loss(held_out, learn=False)}

        with training.seeded(state.seed):
            network = self._new_network().to(training.device())
            optimiser = torch.optim.Adam(network.parameters(), self.learning_rate, fused=True)
            self.weights_, self.curves_ = training.train(
                network, epoch, self.epochs, self.patience, 0.003
            )
        return self.transform(state)

    def _new_network(self) -> Autoencoder:
        shape = len(self.mean_), self.relations_, self.hidden, self.dimensions
        return Autoencoder(self.kind, *shape, self.dropout)

    @cached_property
    def network(self) -> Autoencoder:
        with training.seeded(0):
            return training.with_weights(self._new_network(), self.weights_)

    def transform(self, state: State) -> State:
        documents = np.arange(len(state.node_counts))
        batches = self._batches(state, documents)
        latent = torch.cat([self.network.encode(nodes, edges)[0] for nodes, edges, _ in batches])
        owners = np.repeat(documents, state.node_counts)
        return replace(
            state, vectors=unit_rows(group_means(latent.cpu().numpy(), owners, len(documents)))
        )

    def _batches(self, state: State, documents: Array) -> Iterator[tuple[Any, Any, Any]]:
        """Yield node features, kinds x nodes x nodes edges, and each node's document."""
        counts = state.node_counts[documents]
        owners = np.repeat(documents, counts)
        starts = np.cumsum([0, *counts])
        firsts = np.cumsum(state.node_counts) - state.node_counts
        rows = np.arange(len(owners)) + np.repeat(firsts[documents] - starts[:-1], counts)
        edges = [kind[rows][:, rows] for kind in state.edges]
        for first in range(0, len(documents), _BATCH_DOCUMENTS):
            own = slice(starts[first], starts[min(first + _BATCH_DOCUMENTS, len(documents))])
            yield (
                training.tensor((state.nodes[rows[own]] - self.mean_) / self.scale_),
                training.tensor(np.stack([kind[own, own].toarray() for kind in edges])),
                training.tensor(owners[own]),
            )
