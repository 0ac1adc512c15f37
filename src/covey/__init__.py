"""Covey groups texts by subject."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from covey.messages.errors import CoveyError

if TYPE_CHECKING:
    from covey.estimator.clusterer import TextClusterer, load
    from covey.reading.batch import read

__version__ = "0.4.0"
__all__ = ["CoveyError", "TextClusterer", "load", "read"]


def __getattr__(name: str) -> Any:
    # scikit-learn takes seconds to import, which `covey --help` should not pay.
    if name in __all__:
        module = "covey.reading.batch" if name == "read" else "covey.estimator.clusterer"
        return getattr(import_module(module), name)
    raise AttributeError(f"module 'covey' has no attribute {name!r}")
