"""The methods by name. Each lives in the module of that name, and is imported only when used."""

import inspect
from collections.abc import Callable, Mapping
from importlib import import_module
from numbers import Integral, Real
from typing import TYPE_CHECKING, Annotated, Any

from covey.messages.errors import CoveyError, unknown

if TYPE_CHECKING:
    from covey.methods.method import Method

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
#: The methods that can be steered by examples, descriptions and columns to ignore.
GUIDABLE = ("diffusion",)
#: The methods that can read pretrained word vectors.
USES_WORD_VECTORS = ("kcg", "sif", "d2c", "avg-glove")

#: For a parameter that may be 0. A plain `int` must be 1 or more.
ZeroOrMore = Annotated[int, "0 or more"]

_Rule = tuple[str, Callable[[Any], bool]]
_WHOLE: _Rule = "a whole number, 1 or more", lambda v: isinstance(v, Integral) and int(v) >= 1
_NUMBER: _Rule = "a number, 0 or more", lambda v: isinstance(v, Real) and float(v) >= 0
_RULES: dict[Any, _Rule] = {
    bool: ("true or false", lambda v: isinstance(v, bool)),
    ZeroOrMore: ("a whole number, 0 or more", lambda v: isinstance(v, Integral) and int(v) >= 0),
    int: _WHOLE,
    int | None: _WHOLE,
    float: _NUMBER,
    float | None: _NUMBER,
}


def module_of(method: str) -> str:
    """Return the name of the module that defines a method."""
    if method not in METHODS:
        raise unknown("method", method, METHODS)
    return f"covey.methods.{method.replace('-', '_')}"


def builder_of(method: str) -> Callable[..., Method]:
    """Import a method, which registers its steps, and return the function that builds it."""
    return import_module(module_of(method)).build


def defaults_of(method: str) -> dict[str, Any]:
    """Return a method's parameters and their default values."""
    declared = inspect.signature(builder_of(method)).parameters
    return {name: parameter.default for name, parameter in declared.items()}


def build_method(method: str, parameters: Mapping[str, Any]) -> Method:
    """Return an unfitted method, after checking each parameter against its annotation."""
    build = builder_of(method)
    declared = inspect.signature(build).parameters
    for name, value in parameters.items():
        if name not in declared:
            raise unknown(f"parameter of {method}:", name, declared)
        if value is not declared[name].default and declared[name].annotation in _RULES:
            wanted, allows = _RULES[declared[name].annotation]
            if not allows(value):
                raise CoveyError(f"{method}'s {name} must be {wanted}, not {value!r}.")
    return build(**parameters)
