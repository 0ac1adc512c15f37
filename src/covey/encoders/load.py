"""Find the encoder for a name, and check what an encoder returns."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

import numpy as np

from covey.compute.arrays import Array, dense, unit_rows
from covey.encoders.pretrained import Pretrained
from covey.messages.errors import CoveyError

DEFAULT_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
_AND = " + "  # between the names of encoders whose vectors are put end to end
#: By whether the corpus is English, and by effort.
_ENCODERS = {
    (True, "normal"): DEFAULT_ENCODER,
    (True, "high"): "sentence-transformers/all-mpnet-base-v2",
    (False, "normal"): "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    (False, "high"): "sentence-transformers/paraphrase-multilingual-mpnet-base-v2",
}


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


def models_in(name: str) -> list[Pretrained]:
    """Return the model that a name or folder stands for, or each of those in "A + B"."""
    name = full_name(name)
    return [Pretrained(part) for part in ([name] if Path(name).is_dir() else name.split(_AND))]


def load_encoder(name: str) -> Encoder:
    """Return the encoder for a sentence-transformers name or folder, with its default prompt."""
    return joined([model.encoder(model.profile().default_prompt) for model in models_in(name)])


def joined(encoders: list[Encoder]) -> Encoder:
    """Return an encoder that puts the vectors of several end to end, or the only one."""
    return _Joined(encoders) if len(encoders) > 1 else encoders[0]


@dataclass(frozen=True)
class _Joined:
    encoders: list[Encoder]

    def encode(self, texts: list[str]) -> Array:
        return np.hstack([unit_rows(encode(encoder, texts)) for encoder in self.encoders])
