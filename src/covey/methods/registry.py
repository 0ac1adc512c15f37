"""The methods by name. Each lives in the module of that name, and is imported only when used."""

import inspect
from collections.abc import Mapping
from dataclasses import replace
from importlib import import_module
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any

from covey.errors import CoveyError, check_choice, unknown

if TYPE_CHECKING:
    from covey.steps import Step

DEFAULT_METHOD = "diffusion"
METHODS = {
    "diffusion": "Sentence vectors smoothed over a neighbour graph, cut from a merge tree",
    "idrl": "For short texts: GraphSAGE on a word graph with NMF features, with k-means",
    "kcg": "For long texts: an autoencoder on keyword graphs, with spectral clustering",
    "tfidf": "TF-IDF weights of stems, with k-means",
    "lsi": "Latent semantic indexing, with k-means",
    "lpp": "Locality preserving projection, with k-means",
    "nmf": "Non-negative factors of the documents x terms matrix",
    "graph-nmf": "IDRL's NMF word features alone, with k-means",
    "lda": "Latent Dirichlet allocation",
    "btm": "The biterm topic model",
    "gsdmm": "A Dirichlet multinomial mixture: one topic per text",
    "word2vec": "The mean of word vectors trained on the texts, with k-means",
    "doc2vec": "Paragraph vectors trained on the texts, with k-means",
    "sif": "Pretrained word vectors weighted by smooth inverse frequency, with k-means",
    "d2c": "Wasserstein clustering of distributions over pretrained word vectors",
    "avg-glove": "The mean of pretrained word vectors, with k-means",
    "avg-bert": "The mean of BERT's sentence vectors, with k-means",
    "avg-sbert": "Sentence vectors as they are, with k-means",
}
#: The methods that can take in more texts. The others have no way to represent new words.
UPDATABLE = ("diffusion", "idrl", "sif", "avg-glove", "avg-bert", "avg-sbert")
EFFORTS = ("normal", "high")
_MAY_BE_ZERO = {"rounds", "refine_rounds", "epochs", "budget"}


def module_of(method: str) -> str:
    """Return the name of the module that defines a method."""
    if method not in METHODS:
        raise unknown("method", method, METHODS)
    return f"covey.methods.{method.replace('-', '_')}"


def defaults_of(method: str) -> dict[str, Any]:
    """Return a method's parameters and their default values."""
    signature = inspect.signature(import_module(module_of(method)).steps)
    return {name: parameter.default for name, parameter in signature.parameters.items()}


def build_steps(method: str, parameters: Mapping[str, Any]) -> "list[Step]":
    """Return a method's unfitted steps, in order. Any method takes `language` and `effort`."""
    from covey.encoders.load import DEFAULT_ENCODER, default_encoder
    from covey.text.language import ENGLISH, checked_language

    defaults, parameters = defaults_of(method), dict(parameters)
    language = checked_language(parameters.pop("language", ENGLISH))
    check_choice("effort", effort := parameters.pop("effort", EFFORTS[0]), EFFORTS)
    if defaults.get("encoder") == DEFAULT_ENCODER and "encoder" not in parameters:
        parameters["encoder"] = default_encoder(language, effort)
    elif effort != EFFORTS[0]:
        raise CoveyError(
            "High effort adds a larger encoder. Use it with diffusion, and name no encoder."
        )
    for name, value in parameters.items():
        if name == "encoder" and name not in defaults:
            raise CoveyError(
                f"The method {method} uses no encoder. Leave it out, or use diffusion."
            )
        if name not in defaults:
            raise unknown(f"parameter of {method}:", name, defaults)
        _check_kind(f"{method}'s {name}", value, defaults[name], int(name not in _MAY_BE_ZERO))
    steps = import_module(module_of(method)).steps(**parameters)
    return [replace(s, language=language) if hasattr(s, "language") else s for s in steps]


def _check_kind(what: str, value: Any, default: Any, least: int) -> None:
    """Refuse a value that is not of its default's kind."""
    if isinstance(default, bool):
        if not isinstance(value, bool):
            raise CoveyError(f"{what} must be true or false, not {value!r}.")
    elif isinstance(default, int) or (what.endswith("rank") and value is not None):
        if not isinstance(value, Integral) or int(value) < least:
            raise CoveyError(f"{what} must be a whole number, {least} or more, not {value!r}.")
    elif (isinstance(default, float) or (what.endswith("exponent") and value is not None)) and not (
        isinstance(value, Real) and float(value) >= 0
    ):
        raise CoveyError(f"{what} must be a number, 0 or more, not {value!r}.")
