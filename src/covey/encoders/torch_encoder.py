"""Run an encoder through sentence-transformers, on the processor or a graphics card."""

from typing import Any

import numpy as np

from covey.compute.arrays import Array
from covey.encoders.vector_cache import cached


class TorchEncoder:
    """Encode with the original model, and keep the vectors in the cache under `cache_key`."""

    def __init__(self, original: Any, prompt: str, cache_key: str) -> None:
        self._original, self._prompt, self._cache_key = original, prompt, cache_key

    def encode(self, texts: list[str]) -> Array:
        """Return one float16 vector per text."""
        return cached(self._cache_key, texts, self._compute)

    def _compute(self, texts: list[str]) -> Array:
        vectors = self._original.encode(
            texts, prompt=self._prompt, batch_size=128, show_progress_bar=False
        )
        return vectors.astype(np.float16)
