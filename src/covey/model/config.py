"""Every setting of a model, with its default. `covey --help` reads this, so it imports little."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from numbers import Integral
from typing import TYPE_CHECKING, Any

from covey.messages.errors import CoveyError, check_choice
from covey.methods.registry import build_method, defaults_of, module_of

if TYPE_CHECKING:
    from covey.encoders.load import EncoderChoice
    from covey.methods.method import Method

EFFORTS = ("normal", "high")


@dataclass(frozen=True, kw_only=True)
class Config:
    """What the user chose. `TextClusterer` describes each setting."""

    method: Any = "diffusion"
    n_clusters: int | None = None
    n_themes: int | None = None
    seed: int = 0
    encoder: EncoderChoice | None = None
    language: str | None = None
    effort: str = "normal"
    method_params: Mapping[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if not self.has_own_transformer:
            module_of(str(self.method))
        counts: dict[str, Any] = {"clusters": self.n_clusters, "themes": self.n_themes}
        for name, k in counts.items():
            if k is not None and (isinstance(k, bool) or not isinstance(k, Integral) or int(k) < 1):
                raise CoveyError(f"The number of {name} must be a whole number from 1, not {k!r}.")
        if not 0 <= self.seed < 2**32:
            raise CoveyError(f"The seed must be from 0 to {2**32 - 1}, not {self.seed}.")
        check_choice("effort", self.effort, EFFORTS)

    @classmethod
    def of(cls, method_params: Mapping[str, Any] | None = None, **settings: Any) -> Config:
        """Like the constructor, but `method_params` may hold the encoder, language and effort."""
        parameters = {name: _plain(value) for name, value in (method_params or {}).items()}
        for name in ("encoder", "language", "effort"):
            default = getattr(cls, name)
            among_parameters = parameters.pop(name, default)
            if settings.get(name) in (None, default):
                settings[name] = among_parameters
        return cls(method_params=parameters, **{n: _plain(v) for n, v in settings.items()})

    def as_params(self) -> dict[str, Any]:
        """Return the settings as `TextClusterer` takes them."""
        settings = vars(self) | {"method_params": dict(self.method_params) or None}
        settings["random_state"] = settings.pop("seed")
        return settings

    @property
    def has_own_transformer(self) -> bool:
        return hasattr(self.method, "fit_transform")

    def new_method(self, language: str = "en") -> Method:
        """Return the unfitted method, with the encoder that suits a corpus in `language`."""
        from covey.encoders.load import DEFAULT_ENCODER, default_encoder

        if self.has_own_transformer:
            from covey.methods import custom

            if self.method_params or self.encoder is not None or self.effort != Config.effort:
                raise CoveyError(
                    "Your own transformer takes no encoder or method_params. Leave them out."
                )
            return custom.build(self.method)
        defaults, parameters = defaults_of(self.method), self._parameters(language)
        if self.encoder is None and defaults.get("encoder") == DEFAULT_ENCODER:
            parameters["encoder"] = default_encoder(language, self.effort)
        elif self.effort != Config.effort:
            raise CoveyError(
                "High effort chooses the encoders. Use it with diffusion, and name no encoder."
            )
        elif self.encoder is not None:
            if "encoder" not in defaults:
                raise CoveyError(
                    f"The method {self.method} uses no encoder. Leave it out, or use diffusion."
                )
            parameters["encoder"] = self.encoder
        return build_method(self.method, parameters)

    def with_encoder(self, encoder: EncoderChoice, language: str) -> Config:
        """Return the same settings, but for an encoder that effort no longer chooses."""
        parameters = self._parameters(language)
        return replace(self, encoder=_plain(encoder), effort="normal", method_params=parameters)

    def _parameters(self, language: str) -> dict[str, Any]:
        """Return the method's parameters. High effort adapts the encoder of normal effort."""
        from covey.encoders.load import default_encoder

        if self.effort == "high" and "adapted_encoder" in defaults_of(self.method):
            return {"adapted_encoder": default_encoder(language, "normal"), **self.method_params}
        return dict(self.method_params)


def _plain(value: Any) -> Any:
    return os.fspath(value) if isinstance(value, os.PathLike) else value
