"""Progress of long work. The library announces it; the command line draws it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Listener = Callable[[str | None, float], None]

_listener: ContextVar[Listener | None] = ContextVar("progress", default=None)


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    """Call `listener(name, 0)` when a stage starts and `listener(None, share)` as it advances."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def begin(stage: str) -> None:
    """Announce a new stage."""
    if listener := _listener.get():
        listener(stage, 0.0)


def advance(share: float) -> None:
    """Announce how much of the current stage is done, from 0 to 1."""
    if listener := _listener.get():
        listener(None, share)


@contextmanager
def part(start: float, length: float) -> Iterator[None]:
    """Count the progress announced in a block as one stretch of the current stage."""
    outer = _listener.get() or (lambda stage, share: None)
    with listening(lambda stage, share: outer(stage, start + length * share)):
        yield
