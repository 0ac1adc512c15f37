"""Import gensim, which a plain install lacks."""

from importlib import import_module
from importlib.util import find_spec
from typing import Any

from covey.messages.errors import CoveyError


def gensim_part(module: str) -> Any:
    """Return a module of gensim, or say how to install it."""
    if find_spec("gensim") is None:
        raise CoveyError(
            "Methods on word vectors need gensim. In a copy of Covey's repository, run "
            '`python scripts/build_gensim.py dist` and `pip install -f dist ".[word-vectors]"`.'
        )
    return import_module(f"gensim.{module}")
