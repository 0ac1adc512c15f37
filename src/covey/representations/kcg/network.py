"""The four autoencoders, as one network with parts switched on or off."""

from typing import Any

import torch
from torch.nn import functional

from covey.representations.graph_layers import DenseGCNConv

KINDS = ("mtgae", "gae", "vgae", "ae")


class Autoencoder(torch.nn.Module):
    """Two graph convolutions, Z = A' relu(A' X W0) W1 with A' = D^-1/2 A D^-1/2 (equation 2).

    gae rebuilds the edges, vgae adds a Gaussian prior, mtgae also rebuilds the node features, and
    ae rebuilds those alone and ignores the edges. With several kinds of edge, each has its own
    convolutions, which are averaged, and its own weights on the dimensions of the inner product.
    """

    def __init__(
        self,
        kind: str,
        features: int,
        relations: int,
        hidden: int,
        dimensions: int,
        dropout: float,
        feature_weight: float = 1.0,
        decoder_bias: bool = True,
        deep_decoder: bool = False,
    ) -> None:
        super().__init__()
        self.kind, self.feature_weight = kind, feature_weight
        outputs = dimensions * (2 if kind == "vgae" else 1)
        self.layers = torch.nn.ModuleList(
            torch.nn.ModuleList(DenseGCNConv(*shape) for _ in range(relations))
            for shape in ((features, hidden), (hidden, outputs))
        )
        self.dropout = torch.nn.Dropout(dropout)
        self.feature_decoder = (
            torch.nn.Sequential(
                torch.nn.Linear(dimensions, hidden),
                torch.nn.ReLU(),
                torch.nn.Linear(hidden, features),
            )
            if deep_decoder
            else torch.nn.Linear(dimensions, features)
        )
        self.edge_decoder = torch.nn.Parameter(torch.ones(relations, 1, dimensions), relations > 1)
        # Inner products cannot all be negative, so without this no edge could be ruled out.
        self.edge_bias = torch.nn.Parameter(torch.zeros(()), decoder_bias)

    def encode(self, nodes: Any, edges: Any) -> tuple[Any, Any]:
        """Return each node's latent mean and, for vgae, the log of its standard deviation."""
        if self.kind == "ae":
            edges = torch.eye(len(nodes), device=nodes.device).expand_as(edges)
        for number, layer in enumerate(self.layers):
            nodes = self.dropout(nodes.relu() if number else nodes)
            parts = [
                conv(nodes, links, add_loop=False)[0]
                for conv, links in zip(layer, edges, strict=True)
            ]
            nodes = sum(parts) / len(parts)
        return nodes.chunk(2, dim=1) if self.kind == "vgae" else (nodes, None)

    def loss(
        self, nodes: Any, edges: Any, targets: tuple[Any, Any], same: Any, contrast: bool
    ) -> Any:
        """Return the loss of rebuilding a batch's features and edges (equations 4, 5 and 8)."""
        latent, log_std = self.encode(nodes, edges)
        loss = 0
        if log_std is not None:
            log_std = log_std.clamp(max=10)
            loss = divergence(latent, log_std) / len(nodes)
            if self.training:
                latent = latent + torch.randn_like(latent) * log_std.exp()
        if self.kind != "ae":
            logits = (latent * self.edge_decoder) @ latent.T + self.edge_bias
            loss = loss + edge_loss(logits, targets[1], same, contrast)
        if self.kind in ("mtgae", "ae"):
            loss = loss + self.feature_weight * functional.binary_cross_entropy_with_logits(
                self.feature_decoder(latent), targets[0]
            )
        return loss


def edge_loss(logits: Any, edges: Any, same: Any, contrast: bool) -> Any:
    """Return the cross-entropy of sigmoid(Z Z^T) against the edges (equations 3 and 6).

    `same` marks pairs from one document. With `contrast`, pairs from different documents count as
    missing edges, and weigh as much in all as the others.
    """
    weights = same / same.sum()
    if contrast:
        weights = weights + ~same / (~same).sum().clamp(min=1)
    losses = functional.binary_cross_entropy_with_logits(logits, edges, reduction="none")
    return (losses * weights).sum() / len(edges)


def divergence(mean: Any, log_std: Any) -> Any:
    """Return KL(N(mean, std^2) || N(0, I)), averaged over nodes."""
    return 0.5 * (mean**2 + (2 * log_std).exp() - 1 - 2 * log_std).sum(dim=1).mean()
