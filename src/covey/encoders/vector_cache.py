"""Keep an encoder's vectors on disk, so that a rerun or a grown file pays only for what is new.

Each shard is one array of (hash of a text, vector) records, and is named by its checksum.
"""

import hashlib
import io
import logging
from collections.abc import Callable
from contextlib import suppress

import numpy as np

from covey.compute.arrays import Array
from covey.disk import disk_cache
from covey.disk.bundle import DAMAGE
from covey.disk.files import checksum_of, checksum_of_file
from covey.messages import progress

_MIN_TEXTS = 100  # fewer are encoded sooner than they are looked up
_SHARD_TEXTS = 50_000
_KEY = "S16"

logger = logging.getLogger(__name__)


def cached(encoder: str, texts: list[str], encode: Callable[[list[str]], Array]) -> Array:
    """Return `encode(texts)`, which must be float16, computing only what the cache lacks."""
    if len(texts) < _MIN_TEXTS or not disk_cache.limit_mb():
        return encode(texts)
    keys = np.array(
        [hashlib.blake2b(text.encode(), digest_size=16).digest() for text in texts], _KEY
    )
    vectors, missing = np.empty((0, 0), np.float16), np.ones(len(texts), bool)

    def fill(rows: Array, known: Array) -> None:
        nonlocal vectors
        if not vectors.size:
            vectors = np.empty((len(texts), known.shape[1]), np.float16)
        vectors[rows], missing[rows] = known, False

    order = np.argsort(keys)
    ordered = keys[order]
    for shard in disk_cache.entries(encoder):
        # Another run may have dropped the shard. Then, or if it is damaged, its texts are encoded.
        with suppress(*DAMAGE):
            records = np.load(shard, mmap_mode="r", allow_pickle=False)
            places = np.searchsorted(ordered, records["key"]).clip(max=len(keys) - 1)
            hits = np.flatnonzero((ordered[places] == records["key"]) & missing[order[places]])
            if len(hits) and checksum_of_file(shard) == shard.stem:
                fill(order[places[hits]], records["vector"][hits])
                disk_cache.mark_used(shard)
    new = np.flatnonzero(missing)
    if len(new) < len(texts):
        logger.debug("Took %d of %d vectors from the cache.", len(texts) - len(new), len(texts))
    for start in range(0, len(new), _SHARD_TEXTS):
        rows = new[start : start + _SHARD_TEXTS]
        with progress.part(start / len(new), len(rows) / len(new)):
            fill(rows, encode([texts[row] for row in rows]))
        _store(encoder, keys[rows], vectors[rows])
    return vectors


def _store(encoder: str, keys: Array, vectors: Array) -> None:
    records = np.empty(len(keys), [("key", _KEY), ("vector", "<f2", vectors.shape[1:])])
    records["key"], records["vector"] = keys, vectors
    np.save(content := io.BytesIO(), records)
    content.seek(0)
    path = disk_cache.folder() / encoder / f"{checksum_of(content)}.npy"
    disk_cache.store(path, lambda file: file.write(content.getbuffer()))
