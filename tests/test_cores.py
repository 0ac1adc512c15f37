"""Work that is spread over the cores leaves the process as it found it."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from covey.compute.cores import on_all_cores


def blas_threads(_=None):
    return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}


@pytest.fixture(autouse=True)
def two_blas_threads():
    np.ones((2, 2)) @ np.ones((2, 2))
    # Not a block: while one is open, threadpoolctl ignores the limits that other threads set.
    with ThreadPoolExecutor(1) as pool:
        before = pool.submit(threadpool_limits, 2, "blas").result()
    if blas_threads() != {2}:
        pytest.skip("needs a BLAS whose threads can be set")
    yield
    with before:
        pass


@pytest.mark.parametrize("same_thread", [True, False])
def test_the_call_that_started_first_may_end_first(same_thread):
    first, second = on_all_cores(abs, [1, 2]), on_all_cores(abs, [1, 2])
    with ThreadPoolExecutor(1) as one, ThreadPoolExecutor(1) as other:
        turns = [(one, first), (one if same_thread else other, second)]
        for step in (next, list):
            for thread, call in turns:
                thread.submit(step, call).result()
        assert blas_threads() == {2}


def test_nested_calls_run_on_one_blas_thread_and_restore_the_others():
    inner = on_all_cores(lambda _: list(on_all_cores(blas_threads, [1, 2])), [1, 2])
    assert list(inner) == [[{1}, {1}]] * 2
    assert blas_threads() == {2}
