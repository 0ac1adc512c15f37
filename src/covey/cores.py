"""Spread independent pieces of work over all cores."""

import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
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
        outcome = pool.submit(copy_context().run, work)
        yield outcome
        outcome.result()


class _OneBlasThread:
    """Hold BLAS to one thread from the first block that enters until the last one leaves.

    The limit is the whole process's, so a block that restored what it found could restore 1.
    """

    def __init__(self) -> None:
        self._lock, self._limit, self._blocks = threading.RLock(), ExitStack(), 0

    def __enter__(self) -> None:
        with self._lock:
            if not self._blocks:
                self._limit.enter_context(threadpool_limits(1, "blas"))
            self._blocks += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._blocks -= 1
            if not self._blocks:
                self._limit.close()


_one_blas_thread = _OneBlasThread()


def on_all_cores(work: Callable[[Piece], Result], pieces: Sequence[Piece]) -> Iterator[Result]:
    """Yield `work(piece)` in order, from one thread per core. `work` must release the GIL."""
    if len(pieces) < 2:
        yield from map(work, pieces)
        return
    pool, context = ThreadPoolExecutor(core_count()), copy_context()  # progress, cache switch
    try:
        with _one_blas_thread:
            yield from pool.map(lambda piece: context.copy().run(work, piece), pieces)
    finally:
        pool.shutdown(cancel_futures=True)
