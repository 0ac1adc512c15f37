"""Train an autoencoder on the keyword graphs, and pool its nodes into documents."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import torch

from covey.compute.arrays import Array, group_means, unit_rows
from covey.messages.errors import check_choice
from covey.representations import training
from covey.representations.kcg.network import KINDS, Autoencoder
from covey.steps.state import DocumentGraphs, State
from covey.steps.step import Stage, Step

_BATCH_DOCUMENTS = 20
_MIN_EPOCH_DOCUMENTS = 5000
_HELD_OUT_SHARE = 0.1
_MAX_HELD_OUT = 1000


@dataclass(eq=False)
class GraphAutoencoder(Step):
    """Training stops when the loss on held-out training documents falls by under `tolerance`."""

    name = "autoencoder training"
    stage = Stage.ENCODER_TRAINING
    kind: str = "mtgae"
    hidden: int = 256
    dimensions: int = 128
    dropout: float = 0.1
    edge_dropout: float = 0.75
    learning_rate: float = 0.001
    epochs: int = 50
    patience: int = 1
    tolerance: float = 0.005
    contrast: bool = True
    standardise: bool = True
    binary_targets: bool = True
    feature_weight: float = 100.0
    decoder_bias: bool = True
    deep_decoder: bool = False

    def __post_init__(self) -> None:
        check_choice("autoencoder", self.kind, KINDS)

    def fit(self, state: State) -> State:
        graphs = state.keyword_graphs
        self.features_, self.relations_ = graphs.nodes.shape[1], len(graphs.edges)
        mean = training.tensor(graphs.nodes.mean(axis=0))
        scale = training.tensor(graphs.nodes.std(axis=0) + 1e-6)
        random = np.random.default_rng(state.seed)
        documents = random.permutation(len(graphs.node_counts))
        held = min(_MAX_HELD_OUT, int(_HELD_OUT_SHARE * len(documents)))
        learned, held_out = documents[held:], documents[: held or None]

        def mean_loss(chosen: Array, learn: bool) -> float:
            network.train(learn)
            losses = []
            for nodes, edges, owners in _batches(graphs, chosen):
                # Cross-entropy against signed values has no minimum, so they are squashed.
                features = ((nodes - mean) / scale).sigmoid() if self.standardise else nodes
                targets = features, edges.sign() if self.binary_targets else edges
                if learn:
                    loops = torch.eye(len(nodes), dtype=torch.bool, device=nodes.device)
                    edges = edges * (loops | (torch.rand_like(edges) >= self.edge_dropout))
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
            passes = min(10, -(-_MIN_EPOCH_DOCUMENTS // len(learned)))
            loss = np.mean([mean_loss(random.permutation(learned), True) for _ in range(passes)])
            return {"train_loss": float(loss), "held_out_loss": mean_loss(held_out, learn=False)}

        with training.seeded(state.seed):
            network = self._new_network().to(training.device())
            optimiser = torch.optim.Adam(network.parameters(), self.learning_rate, fused=True)
            self.weights_, self.curves_ = training.train(
                network, epoch, self.epochs, self.patience, self.tolerance
            )
        return self.transform(state)

    def loss_curves(self) -> dict[str, list[float]]:
        return self.curves_

    def _new_network(self) -> Autoencoder:
        shape = self.features_, self.relations_, self.hidden, self.dimensions
        decoder = self.feature_weight, self.decoder_bias, self.deep_decoder
        return Autoencoder(self.kind, *shape, self.dropout, *decoder)

    @cached_property
    def network(self) -> Autoencoder:
        with training.seeded(0):
            return training.with_weights(self._new_network(), self.weights_)

    def transform(self, state: State) -> State:
        graphs = state.keyword_graphs
        documents = np.arange(len(graphs.node_counts))
        batches = _batches(graphs, documents)
        latent = torch.cat([self.network.encode(nodes, edges)[0] for nodes, edges, _ in batches])
        owners = np.repeat(documents, graphs.node_counts)
        return state.adding(
            vectors=unit_rows(group_means(latent.cpu().numpy(), owners, len(documents)))
        )


def _batches(graphs: DocumentGraphs, documents: Array) -> Iterator[tuple[Any, Any, Any]]:
    """Yield node features, kinds x nodes x nodes edges, and each node's document."""
    counts = graphs.node_counts[documents]
    owners = np.repeat(documents, counts)
    starts = np.cumsum([0, *counts])
    firsts = np.cumsum(graphs.node_counts) - graphs.node_counts
    rows = np.arange(len(owners)) + np.repeat(firsts[documents] - starts[:-1], counts)
    edges = [kind[rows][:, rows] for kind in graphs.edges]
    for first in range(0, len(documents), _BATCH_DOCUMENTS):
        batch = slice(starts[first], starts[min(first + _BATCH_DOCUMENTS, len(documents))])
        yield (
            training.tensor(graphs.nodes[rows[batch]]),
            training.tensor(np.stack([kind[batch, batch].toarray() for kind in edges])),
            training.tensor(owners[batch]),
        )
