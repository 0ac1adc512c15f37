"""The two-layer GraphSAGE and its loss."""

import warnings
from typing import Any

import numpy as np
import torch
from scipy import sparse
from torch.nn import functional

from covey.compute.arrays import Sparse, scale_rows, stochastic
from covey.representations.graph_layers import SAGEConv
from covey.representations.training import device

ACTIVATIONS = {"tanh": torch.tanh, "relu": torch.relu, "sigmoid": torch.sigmoid}


class Sage(torch.nn.Module):
    """v <- act(W MEAN({v} and its neighbours)), scaled to length 1 (equation 2, algorithm 1).

    With `root_weight` a word passes through a matrix of its own and is left out of the mean, as in
    GraphSAGE's mean aggregator. The last layer is linear unless `squash_output` is set.
    """

    def __init__(
        self,
        features: int,
        dimensions: int,
        activation: str,
        squash_output: bool,
        root_weight: bool,
    ) -> None:
        super().__init__()
        self.layers = torch.nn.ModuleList(
            SAGEConv(width, dimensions, aggr="mean", root_weight=root_weight, bias=False)
            for width in (features, dimensions)
        )
        self.activation = ACTIVATIONS[activation]
        self.squash_output = squash_output
        self.root_weight = root_weight

    def layer(self, number: int, sources: Any, targets: Any, neighbourhoods: Any) -> Any:
        """Return the targets' next vectors, from those of their neighbours among `sources`."""
        vectors = self.layers[number]((sources, targets), neighbourhoods)
        if number == 0 or self.squash_output:
            vectors = self.activation(vectors)
        return functional.normalize(vectors, dim=1)

    def forward(self, features: Any, first: Any, second: Any) -> Any:
        hidden = self.layer(0, features, features, first)
        return self.layer(1, hidden, hidden, second)

    def neighbourhoods(self, links: Sparse) -> Any:
        """Turn targets x sources weights into the tensor whose plain mean is the weighted mean.

        The targets are the last rows of the sources.
        """
        shares = stochastic(links)
        if not self.root_weight:
            self_links = sparse.eye(
                *links.shape, k=links.shape[1] - links.shape[0], dtype=np.float32
            )
            shares = stochastic(
                sparse.diags(links.getnnz(axis=1).astype("f")) @ shares + self_links
            )
        shares = scale_rows(shares, 1 / np.maximum(shares.getnnz(axis=1), 1))
        shares.sort_indices()
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sparse CSR tensor support is in beta")
            return torch.sparse_csr_tensor(
                *(shares.indptr.astype(np.int64), shares.indices.astype(np.int64), shares.data),
                size=shares.shape,
                device=device(),
                check_invariants=False,
            )


def negative_sampling_loss(targets: Any, contexts: Any, negatives: Any, scale: float) -> Any:
    """Return the mean of -ln s(c v_p . v_i) - sum_j ln s(-c v_j . v_i) (equation 3, with c = 1)."""
    near = functional.logsigmoid(scale * (targets * contexts).sum(dim=-1))
    far = functional.logsigmoid(-scale * (targets[:, None] * negatives).sum(dim=-1))
    return -(near + far.sum(dim=1)).mean()
