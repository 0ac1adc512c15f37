"""Hold a fitted model to the encoder it was fitted with.

A probe is taken from the original model and kept in its export's record. So it is the same on
every processor and device, and checking it opens no model.
"""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np

from covey.compute.arrays import Array
from covey.encoders.load import EncoderChoice, encode, joined, load_encoder, models_in
from covey.encoders.pretrained import Pretrained
from covey.encoders.probe import PROBE_TEXTS, agree, probe_from, vectors_in
from covey.messages.errors import CoveyError

_TOLERANCE = 0.05  # between two originals, which differ by rounding only
_CUSTOM_TOLERANCE = 0.5  # a user's own encoder may be quantised, or read to another length


@dataclass(frozen=True)
class EncoderPin:
    """What an encoder was when a model was fitted.

    `revisions` and `prompts` have an item for each name in "A + B", and none for a user's own
    encoder. A folder's revision is None. `probe` holds the vectors of a few fixed texts.
    """

    revisions: tuple[str | None, ...]
    prompts: tuple[str, ...]
    probe: str

    def content(self) -> dict[str, Any]:
        """Return the pin as JSON values."""
        return asdict(self)

    @classmethod
    def from_content(cls, content: dict[str, Any]) -> Self:
        """Undo `content`."""
        vectors_in(content["probe"])  # raises if it is damaged
        return cls(tuple(content["revisions"]), tuple(content["prompts"]), content["probe"])


def pin_of(encoder: EncoderChoice) -> EncoderPin | None:
    """Return the pin for a new fit, with each model's own clustering or query prompt.

    A user's own encoder is called once, with five fixed texts. If it cannot encode them, as a
    look-up table cannot, there is no pin.
    """
    if not isinstance(encoder, str):
        probe = _custom_probe(encoder)
        return EncoderPin((), (), probe) if probe else None
    models = models_in(encoder)
    profiles = [model.profile() for model in models]
    prompts = tuple(profile.clustering_prompt for profile in profiles)
    revisions = tuple(profile.revision for profile in profiles)
    return EncoderPin(revisions, prompts, _probe(models, prompts))


def encode_pinned(encoder: EncoderChoice, texts: list[str], pin: EncoderPin | None) -> Array:
    """Like `encode`, but a named encoder must be the pinned one, and gets the pinned prompt.

    Without a pin it gets its default prompt. A user's own encoder is given `texts` and nothing
    else: `check_pin` checks it.
    """
    if pin is None or not isinstance(encoder, str):
        return encode(encoder, texts)
    if not pin.prompts:
        check_pin(encoder, pin)
        return encode(encoder, texts)
    models = zip(_pinned_models(encoder, pin), pin.prompts, strict=True)
    return encode(joined([model.encoder(prompt) for model, prompt in models]), texts)


def check_pin(encoder: EncoderChoice, pin: EncoderPin) -> None:
    """Refuse an encoder that does not give the pinned vectors."""
    if isinstance(encoder, str) and pin.prompts:
        _pinned_models(encoder, pin)
        return
    probe = _custom_probe(load_encoder(encoder) if isinstance(encoder, str) else encoder)
    if probe and not agree(pin.probe, probe, _CUSTOM_TOLERANCE):
        raise _refusal("The encoder", pin)


def _pinned_models(name: str, pin: EncoderPin) -> list[Pretrained]:
    """Return the models now under `name` if they are the pinned ones, else the pinned revisions."""
    failures = []
    for models in _candidates(models_in(name), pin):
        try:
            if agree(pin.probe, _probe(models, pin.prompts), _TOLERANCE):
                return models
            failures.append(_refusal(f"The encoder {name!r}", pin))
        except CoveyError as cannot_load:
            failures.append(cannot_load)
    raise failures[0] if failures else _refusal(f"The encoder {name!r}", pin)


def _candidates(present: list[Pretrained], pin: EncoderPin) -> Iterator[list[Pretrained]]:
    if len(present) != len(pin.prompts):
        return
    yield present
    pinned = [
        model if Path(model.name).is_dir() else Pretrained(model.name, revision)
        for model, revision in zip(present, pin.revisions, strict=True)
    ]
    if pinned != present:
        yield pinned


def _probe(models: list[Pretrained], prompts: Sequence[str]) -> str:
    probes = [model.probe(prompt) for model, prompt in zip(models, prompts, strict=True)]
    return probe_from(np.hstack([vectors_in(probe) for probe in probes]))


def _custom_probe(encoder: EncoderChoice) -> str | None:
    try:
        return probe_from(encode(encoder, list(PROBE_TEXTS)))
    except Exception:  # the user's code, which need not know texts other than the user's
        return None


def _refusal(encoder: str, pin: EncoderPin) -> CoveyError:
    revisions = ", ".join(filter(None, pin.revisions))
    fitted_with = f" (revision {revisions})" if revisions else ""
    return CoveyError(
        f"{encoder} gives other vectors than the one this model was fitted with{fitted_with}, so "
        "its answers would be wrong. Put that encoder back, give it with "
        "covey.load(folder, encoder=...), or fit again."
    )
