"""The step that runs a pretrained encoder, or takes the user's vectors in its place."""

import copy
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Self

from covey.compute.arrays import Array, unit_rows
from covey.encoders.load import DEFAULT_ENCODER, EncoderChoice, full_name
from covey.encoders.pin import EncoderPin, check_pin, encode_pinned, pin_of
from covey.messages.errors import CoveyError
from covey.steps.state import State
from covey.steps.step import Stage, Step
from covey.text.excerpts import LENGTH, excerpts_of


@dataclass(eq=False)
class EncoderStep(Step):
    """A step that has an encoder.

    `encoder` is None in a model that was fitted on precomputed vectors, or loaded without the
    user's own encoder. `pin` says which vectors the encoder must give. A model has none if its
    vectors were given, or if it was saved in a format before 4.
    """

    stage = Stage.ENCODE
    #: Whether the user's vectors, one for each text, can stand in for the encoder.
    takes_vectors: ClassVar[bool] = False

    encoder: EncoderChoice | None = DEFAULT_ENCODER
    pin: EncoderPin | None = field(default=None, kw_only=True)

    def __post_init__(self) -> None:
        if isinstance(self.pin, dict):  # as it was saved
            self.pin = EncoderPin.from_content(self.pin)

    def encode(self, texts: list[str]) -> Array:
        """Return the encoder's vectors, scaled to length 1."""
        if self.encoder is None:
            raise CoveyError(
                "This model was fitted with your own vectors or encoder. "
                "Pass vectors=..., or load it with covey.load(folder, encoder=...)."
            )
        return self.unit(encode_pinned(self.encoder, texts, self.pin))

    def unit(self, vectors: Array) -> Array:
        """Scale vectors to length 1, refusing any of another width than the first ones."""
        width = vars(self).setdefault("width_", vectors.shape[1])
        if vectors.shape[1] != width:
            raise CoveyError(
                f"This model was fitted on vectors of {width} numbers, not {vectors.shape[1]}. "
                "Use the encoder it was fitted with."
            )
        return unit_rows(vectors)

    def pinned(self) -> Self:
        """Return a copy for a new fit, which holds the encoder to what it is now."""
        return self if self.encoder is None else replace(self, pin=pin_of(self.encoder))

    def with_encoder(self, encoder: EncoderChoice | None) -> Self:
        """Return a copy with what this step has learned, and an encoder that agrees with it."""
        if self.pin and encoder is not None:
            check_pin(encoder, self.pin)
        other = copy.copy(self)
        other.encoder = encoder
        return other

    def parameters(self) -> dict[str, Any]:
        name = full_name(self.encoder) if isinstance(self.encoder, str) else None
        return {**super().parameters(), "encoder": name, "pin": self.pin and self.pin.content()}


@dataclass(eq=False)
class Encode(EncoderStep):
    """Give each text a vector of length 1.

    With `excerpts`, a long text's is the mean over that many passages. An encoder of the user's
    own, which may read any length, always gets whole texts.
    """

    name = "encode"
    takes_vectors = True
    excerpts: int | None = None
    excerpt_length: int = LENGTH
    squeeze: bool = True

    def transform(self, state: State) -> State:
        if state.given_vectors is not None:
            vectors = self.unit(state.given_vectors)
        elif self.excerpts and isinstance(self.encoder, str):
            parts, shares = excerpts_of(
                state.texts, self.excerpts, self.excerpt_length, self.squeeze
            )
            vectors = unit_rows(shares @ self.encode(parts))
        else:
            vectors = self.encode(state.texts)
        return state.adding(embeddings=vectors, vectors=vectors)
