"""The step that runs a pretrained encoder, or takes the user's vectors in its place."""

from dataclasses import dataclass, replace
from typing import Any

from covey.arrays import Array, unit_rows
from covey.encoders.load import DEFAULT_ENCODER, EncoderChoice, encode, full_name
from covey.errors import CoveyError
from covey.representations.described import with_nearest
from covey.representations.estimate import within_budget
from covey.steps import State, Step
from covey.text.excerpts import LENGTH, excerpts_of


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
        return encode(self.encoder, texts)

    def parameters(self) -> dict[str, Any]:
        name = full_name(self.encoder) if isinstance(self.encoder, str) else None
        return {**super().parameters(), "encoder": name}


@dataclass(eq=False)
class Encode(EncoderStep):
    """Give each text a vector of length 1.

    With `excerpts`, a long text's is the mean over that many passages. An encoder of the user's
    own, which may read any length, always gets whole texts. With a `budget`, a fit encodes that
    many texts and estimates the others' vectors, unless it is guided.
    """

    name = "encode"
    reads = ("texts", "embeddings", "terms", "guide", "descriptions")
    excerpts: int = 0
    excerpt_length: int = LENGTH
    budget: int = 0
    squeeze: bool = True

    def fit(self, state: State) -> State:
        if self.budget and not (state.embeddings.size or state.guide.size):
            vectors, untaught = within_budget(state.texts, state.terms, self._vectors, self.budget)
            if untaught:
                self.untaught_ = untaught
            return replace(state, embeddings=vectors, vectors=vectors)
        state = self.transform(state)
        if not state.descriptions:
            return state
        described = self.unit(self.run(list(state.descriptions.values())))
        mean = state.embeddings.mean(axis=0)
        cosines = unit_rows(described - mean) @ unit_rows(state.embeddings - mean).T
        return replace(state, guide=with_nearest(state.guide, state.descriptions, cosines))

    def transform(self, state: State) -> State:
        given = state.embeddings
        vectors = self.unit(given) if given.size else self._vectors(state.texts)
        return replace(state, embeddings=vectors, vectors=vectors)

    def _vectors(self, texts: list[str]) -> Array:
        if not (self.excerpts and isinstance(self.encoder, str)):
            return self.unit(self.run(texts))
        parts, shares = excerpts_of(texts, self.excerpts, self.excerpt_length, self.squeeze)
        return unit_rows(shares @ self.unit(self.run(parts)))
