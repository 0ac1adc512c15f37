"""Spread independent pieces of work over all cores."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import copy_context
from functools import cache
from typing import TypeVar

from joblib import cpu_count
from threadpoolctl import threadpool_limits

Piece = TypeVar("Piece")
Result = TypeVar("Result")


@cache
def core_count() -> int:
    """Return the number of cores this process may use, container limits included."""
    return int(cpu_count())


@contextmanager
def meanwhile(work: Callable[[], Result]) -> Iterator[Future[Result]]:
    """Run `work` in a thread beside the block, which it or `work` should spend outside the GIL."""
    with ThreadPoolExecutor(1) as pool:
        outcome = pool.submit(work)
        yield outcome
        outcome.result()


def on_all_cores(work: Callable[[Piece], Result], pieces: Sequence[Piece]) -> Iterator[Result]:
    """Yield `work(piece)` in order, from one thread per core. `work` must release the GIL."""
    if len(pieces) < 2:
        yield from map(work, pieces)
        return
    pool, context = ThreadPoolExecutor(core_count()), copy_context()  # for progress reports
    try:
        with threadpool_limits(1, "blas"):
            yield from pool.map(lambda piece: context.copy().run(work, piece), pieces)
    finally:
        pool.shutdown(cancel_futures=True)
