"""Spread independent pieces of work over all cores."""

import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from contextvars import copy_context
from functools import cache

from joblib import cpu_count
from threadpoolctl import threadpool_limits

_limiting_blas = threading.Lock()


@cache
def core_count() -> int:
    """Return the number of cores this process may use, container limits included."""
    return int(cpu_count())


@contextmanager
def meanwhile[Result](work: Callable[[], Result]) -> Iterator[Future[Result]]:
    """Run `work` in a thread beside the block, which it or `work` should spend outside the GIL."""
    with ThreadPoolExecutor(1) as pool:
        outcome = pool.submit(copy_context().run, work)
        yield outcome
        outcome.result()


@contextmanager
def _one_blas_thread() -> Iterator[None]:
    """Hold BLAS to one thread, unless another block is doing so.

    The limit is the whole process's, so a second block would find 1 and might restore it last.
    Nor can the last to leave lift it: threadpoolctl heeds only the thread that set it.
    """
    with ExitStack() as stack:
        if _limiting_blas.acquire(blocking=False):
            stack.callback(_limiting_blas.release)
            stack.enter_context(threadpool_limits(1, "blas"))
        yield


def on_all_cores[Piece, Result](
    work: Callable[[Piece], Result], pieces: Sequence[Piece]
) -> Iterator[Result]:
    """Yield `work(piece)` in order, from one thread per core. `work` must release the GIL."""
    if len(pieces) < 2:
        yield from map(work, pieces)
        return
    pool, context = ThreadPoolExecutor(core_count()), copy_context()  # progress, cache switch
    try:
        with _one_blas_thread():
            yield from pool.map(lambda piece: context.copy().run(work, piece), pieces)
    finally:
        pool.shutdown(cancel_futures=True)
