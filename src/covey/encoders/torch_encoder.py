"""Run an encoder through sentence-transformers, on the processor or a graphics card."""

from typing import Any

import numpy as np

from covey.arrays import Array
from covey.encoders.vector_cache import cached


class TorchEncoder:
    """Encode with the original model, and keep the vectors in the cache under `name`."""

    def __init__(self, original: Any, name: str) -> None:
        self._original, self._name = original, name

    def encode(self, texts: list[str]) -> Array:
        """Return one float16 vector per text."""
        return cached(self._name, texts, self._compute)

    def _compute(self, texts: list[str]) -> Array:
        vectors = self._original.encode(texts, batch_size=128, show_progress_bar=False)
        return vectors.astype(np.float16)
