"""The step that runs a pretrained encoder, or takes the user's vectors in its place."""

from dataclasses import dataclass, replace
from typing import Any

from covey.arrays import Array, unit_rows
from covey.encoders.ahead import encoded_ahead
from covey.encoders.load import DEFAULT_ENCODER, EncoderChoice, encode, full_name
from covey.errors import CoveyError
from covey.steps import State, Step


@dataclass(eq=False)
class EncoderStep(Step):
    """A step that has an encoder.

    `encoder` is None in a model that was fitted on precomputed vectors, or loaded without the
    user's own encoder.
    """

    encoder: EncoderChoice | None = DEFAULT_ENCODER

    def unit(self, vectors: Array) -> Array:
        """Scale vectors to length 1, refusing any of another width than the first ones."""
        width = vars(self).setdefault("width_", vectors.shape[1])
        if vectors.shape[1] != width:
            raise CoveyError(
                f"This model was fitted on vectors of {width} numbers, not {vectors.shape[1]}. "
                "Use the encoder it was fitted with."
            )
        return unit_rows(vectors)

    def run(self, texts: list[str]) -> Array:
        """Return the encoder's vectors."""
        if self.encoder is None:
            raise CoveyError(
                "This model was fitted with your own vectors or encoder. "
                "Pass vectors=..., or load it with covey.load(folder, encoder=...)."
            )
        ready = encoded_ahead(self.encoder, texts)
        return encode(self.encoder, texts) if ready is None else ready

    def parameters(self) -> dict[str, Any]:
        name = full_name(self.encoder) if isinstance(self.encoder, str) else None
        return {**super().parameters(), "encoder": name}


@dataclass(eq=False)
class Encode(EncoderStep):
    """Give each text a vector of length 1."""

    name = "encode"
    reads = ("texts", "embeddings")

    def transform(self, state: State) -> State:
        vectors = self.unit(state.embeddings if state.embeddings.size else self.run(state.texts))
        return replace(state, embeddings=vectors, vectors=vectors)
