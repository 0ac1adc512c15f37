"""pandas and Numba, which take a second to load and are not needed until the texts are encoded."""

from collections.abc import Callable
from functools import cache, wraps
from importlib import import_module
from typing import TYPE_CHECKING, Any, TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., Any])


class _Pandas:
    def __getattr__(self, name: str) -> Any:
        return getattr(import_module("pandas"), name)


if TYPE_CHECKING:
    import pandas as pd
else:
    pd = _Pandas()


def compiled(**options: bool) -> Callable[[Function], Function]:
    """Like Numba's `njit`, cached and without the GIL, but import Numba on the first call."""

    def decorate(function: Function) -> Function:
        @cache
        def kernel() -> Any:
            from numba import njit

            return njit(cache=True, nogil=True, **options)(function)

        return cast(Function, wraps(function)(lambda *arguments: kernel()(*arguments)))

    return decorate


def load_libraries() -> None:
    """Do the loading now."""
    import_module("pandas")
    _start_numba()


@compiled()
def _start_numba() -> None:
    """Numba sets most of itself up when the first kernel runs."""


__all__ = ["compiled", "load_libraries", "pd"]
