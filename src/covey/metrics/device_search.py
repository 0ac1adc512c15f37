"""The neighbour search of `neighbours.Index`, in PyTorch on a graphics card."""

import numpy as np
import torch

from covey.compute.arrays import Array, Sparse, dense
from covey.messages import progress

_CELLS = 2**26  # in the largest matrix of one block


def search(
    held: tuple[Array, Sparse], queries: tuple[Array, Sparse] | None, count: int, device: str
) -> tuple[Array, Array]:
    """Return each query's nearest held rows and their similarities, nearest first.

    Without queries, each held row is one, and skips itself.
    """
    vectors, entries = torch.as_tensor(held[0], device=device), held[1].tocoo()
    terms = torch.sparse_coo_tensor(
        np.array([entries.row, entries.col], np.int64),
        entries.data.astype(np.float32),
        entries.shape,
        device=device,
        check_invariants=True,
    ).coalesce()
    asked, words = queries or held
    height, best_of_block = max(1, _CELLS // max(terms.shape)), []
    for top in range(0, len(asked), height):
        block = slice(top, top + height)
        scores = torch.as_tensor(asked[block], device=device) @ vectors.T
        query_words = torch.as_tensor(dense(words[block]), dtype=torch.float32, device=device)
        scores += torch.sparse.mm(terms, query_words.T).T
        if queries is None:
            scores.diagonal(top).fill_(-torch.inf)
        best_of_block.append([part.cpu().numpy() for part in scores.topk(count)])
        progress.advance(min(1, (top + height) / len(asked)))
    best, rows = map(np.vstack, zip(*best_of_block, strict=True))
    return rows.astype(np.int32), best
