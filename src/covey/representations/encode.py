"""The step that runs a pretrained encoder, or takes the user's vectors in its place."""

from dataclasses import dataclass, replace
from typing import Any

from covey.arrays import Array, unit_rows
from covey.encoders.load import DEFAULT_ENCODER, EncoderChoice, encode, full_name
from covey.errors import CoveyError
from covey.steps import State, Step


@dataclass(eq=False)
class Encode(Step):
    """Give each text a vector of length 1.

    `encoder` is None in a model that was fitted on precomputed vectors, or loaded without the
    user's own encoder.
    """

    name = "encode"
    reads = ("texts", "embeddings")
    encoder: EncoderChoice | None = DEFAULT_ENCODER

    def fit(self, state: State) -> State:
        state = self.transform(state)
        self.width_ = state.embeddings.shape[1]
        return state

    def transform(self, state: State) -> State:
        vectors = unit_rows(state.embeddings if state.embeddings.size else self.run(state.texts))
        width = getattr(self, "width_", vectors.shape[1])
        if vectors.shape[1] != width:
            raise CoveyError(
                f"This model was fitted on vectors of {width} numbers, not {vectors.shape[1]}. "
                "Use the encoder it was fitted with."
            )
        return replace(state, embeddings=vectors, vectors=vectors)

    def run(self, texts: list[str]) -> Array:
        """Return the encoder's vectors."""
        if self.encoder is None:
            raise CoveyError(
                "This model was fitted with your own vectors or encoder. "
                "Pass vectors=..., or load it with covey.load(folder, encoder=...)."
            )
        return encode(self.encoder, texts)

    def parameters(self) -> dict[str, Any]:
        name = full_name(self.encoder) if isinstance(self.encoder, str) else None
        return {**super().parameters(), "encoder": name}
