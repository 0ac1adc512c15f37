"""Run an exported encoder with ONNX Runtime. Imports no torch."""

import logging
import os
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np
from tokenizers import Tokenizer

from covey.compute.arrays import Array
from covey.compute.cores import on_all_cores
from covey.encoders.vector_cache import cached
from covey.messages import progress

_BATCH_TOKENS = 384  # activations of this size stay in a core's cache
_CHUNK_TEXTS = 20_000  # tokenised at a time, which bounds memory

logger = logging.getLogger(__name__)


def open_session(model: str | bytes) -> Any:
    """Open an ONNX model, by path or content, for single-threaded runs."""
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # read when the library loads
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(
        model,
        options,
        providers=["CPUExecutionProvider"],
        # The fused kernel takes four times as long as the two that it replaces.
        disabled_optimizers=["SkipLayerNormFusion"],
    )


class OnnxEncoder:
    """Encode batches of equally long texts, one batch per core, with no padding or mask.

    The model is opened only for a text that the cache lacks under `cache_key`.
    """

    def __init__(self, folder: Path, prompt: str, cache_key: str) -> None:
        self._folder, self._prompt, self._cache_key = folder, prompt, cache_key

    @cached_property
    def _session(self) -> Any:
        return open_session(str(self._folder / "model.onnx"))

    @cached_property
    def _tokenizer(self) -> Tokenizer:
        return Tokenizer.from_file(str(self._folder / "tokenizer.json"))

    @cached_property
    def _max_tokens(self) -> int:
        return (self._tokenizer.truncation or {})["max_length"]

    def encode(self, texts: list[str]) -> Array:
        """Return one float16 vector per text, from as many of its tokens as the model reads."""
        return cached(self._cache_key, texts, self.compute)

    def compute(self, texts: list[str]) -> Array:
        """Like `encode`, without the vector cache."""
        run = partial(_run, self._session)
        vectors = np.empty((0, 0), dtype=np.float16)
        done = cut = 0
        for start in range(0, len(texts), _CHUNK_TEXTS):
            batches = list(self._batches(texts[start : start + _CHUNK_TEXTS]))
            outputs = on_all_cores(run, [ids for _, ids in batches])
            for (rows, ids), output in zip(batches, outputs, strict=True):
                if not done:
                    vectors = np.empty((len(texts), output.shape[1]), dtype=np.float16)
                vectors[start + rows] = output
                done += len(rows)
                cut += len(rows) * (ids.shape[1] == self._max_tokens)
                progress.advance(done / len(texts))
        if cut:
            logger.info(
                "The encoder read the first %d tokens of %d long texts.", self._max_tokens, cut
            )
        return vectors

    def _batches(self, texts: list[str]) -> Iterator[tuple[Array, Array]]:
        longest = self._max_tokens * 64  # characters; spares tokenising a book to keep a page
        encodings = self._tokenizer.encode_batch_fast([self._prompt + t[:longest] for t in texts])
        rows_by_length = defaultdict(list)
        for row, encoding in enumerate(encodings):
            rows_by_length[len(encoding)].append(row)
        for length, rows in sorted(rows_by_length.items(), reverse=True):
            size = max(1, _BATCH_TOKENS // max(1, length))
            for start in range(0, len(rows), size):
                batch = rows[start : start + size]
                yield np.array(batch), np.array([encodings[row].ids for row in batch], np.int64)


def _run(session: Any, ids: Array) -> Array:
    return session.run(None, {"ids": ids})[0]
