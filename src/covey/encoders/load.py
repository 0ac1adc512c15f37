"""Find the encoder for a name: the cached int8 export, made on first use."""

import logging
import platform
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any, Protocol

import numpy as np

from covey import devices
from covey.arrays import Array, dense, unit_rows
from covey.errors import CoveyError
from covey.files import cache_folder, folder_stamp, hash_of, lock_on, read_json

DEFAULT_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
_AND = " + "  # between the names of encoders whose vectors are put end to end
#: By whether the corpus is English, and by effort.
_ENCODERS = {
    (True, "normal"): DEFAULT_ENCODER,
    (True, "high"): f"{DEFAULT_ENCODER}{_AND}sentence-transformers/all-mpnet-base-v2",
    (False, "normal"): "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    (False, "high"): "sentence-transformers/paraphrase-multilingual-mpnet-base-v2",
}
_EXPORT_VERSION = 2

logger = logging.getLogger(__name__)


class Encoder(Protocol):
    """Anything that gives one vector per text."""

    def encode(self, texts: list[str], /) -> Any:
        """Return a texts x dimensions array."""


#: A sentence-transformers name or folder, an `Encoder`, or a function like its `encode`.
EncoderChoice = str | Encoder | Callable[[list[str]], Any]


def default_encoder(language: str, effort: str) -> str:
    """Return the encoder for a corpus where the user names none."""
    return _ENCODERS[language == "en", effort]


def encode(encoder: EncoderChoice, texts: list[str]) -> Array:
    """Return one float32 vector per text."""
    if isinstance(encoder, str):
        encoder = load_encoder(encoder)
    function = getattr(encoder, "encode", encoder)
    if not callable(function):
        raise CoveyError("An encoder is a model name, a function, or an object with encode(texts).")
    return checked_vectors(function(texts), len(texts))


def checked_vectors(vectors: Any, count: int) -> Array:
    """Return `vectors` as float32, or refuse them if they are not `count` rows of numbers."""
    try:
        matrix = dense(vectors).astype(np.float32, copy=False)
    except (TypeError, ValueError) as error:
        raise CoveyError(f"Vectors must be rows of numbers: {error}") from None
    if matrix.ndim != 2 or len(matrix) != count or not matrix.shape[1]:
        raise CoveyError(
            f"Expected one vector for each of {count} texts, not shape {matrix.shape}."
        )
    if not np.isfinite(matrix).all():
        raise CoveyError("Some vectors hold NaN or infinity. Every value must be a finite number.")
    return matrix


def full_name(name: str) -> str:
    """Return a name that means the same model from any working folder."""
    folder = Path(name).expanduser()
    if folder.is_dir():
        return str(folder.resolve())
    if _AND in name:
        return _AND.join(map(full_name, name.split(_AND)))
    return DEFAULT_ENCODER if name == DEFAULT_ENCODER.split("/")[1] else name


def load_encoder(name: str) -> Encoder:
    """Return the encoder for a sentence-transformers name or folder."""
    name = full_name(name)
    if _AND in name and not Path(name).is_dir():
        return _Joined([load_encoder(part) for part in name.split(_AND)])
    return _open(name, _export_folder(name), devices.device())


@dataclass(frozen=True)
class _Joined:
    encoders: list[Encoder]

    def encode(self, texts: list[str]) -> Array:
        return np.hstack([unit_rows(encode(encoder, texts)) for encoder in self.encoders])


def _export_folder(name: str) -> Path:
    # The check against the original holds for one kind of processor only.
    simd = np.show_config(mode="dicts").get("SIMD Extensions")
    files = folder_stamp(Path(name)) if Path(name).is_dir() else []
    key = hash_of([_EXPORT_VERSION, name, files, platform.machine(), simd])
    return cache_folder() / "encoders" / f"{re.sub(r'[^A-Za-z0-9.-]', '_', Path(name).name)}-{key}"


@lru_cache(maxsize=2)
def _open(name: str, folder: Path, device: str) -> Encoder:
    from covey.encoders.onnx_encoder import OnnxEncoder

    if device != devices.CPU:
        return _original(name, folder, device)
    record = folder / "export.json"
    with lock_on(folder):
        if not record.exists():
            from covey.encoders.export import export

            logger.info("Preparing the encoder %s. This happens once.", name)
            export(name, record)
    verdict = read_json(record)
    if verdict["faithful"]:
        return OnnxEncoder(folder, verdict["prompt"])

    logger.warning(
        "%s runs through sentence-transformers, which is slower, because %s",
        name,
        verdict["reason"],
    )
    return _original(name, folder, device)


def _original(name: str, folder: Path, device: str) -> Encoder:
    from covey.encoders.export import load_original
    from covey.encoders.torch_encoder import TorchEncoder

    return TorchEncoder(load_original(name).to(device), f"{folder.name}-original")
