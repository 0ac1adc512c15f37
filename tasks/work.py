"""Run a piece of library work as a Prefect task of the same name."""

from collections.abc import Callable
from typing import Any, TypeVar

from prefect import task
from prefect.cache_policies import NO_CACHE

from covey.errors import CoveyError

Outcome = TypeVar("Outcome")
_RETRY_DELAYS = [2.0, 10.0, 30.0]


def as_task(name: str, work: Callable[[], Outcome], retry: bool = False) -> Outcome:
    """Do `work` in a task."""
    return task_of(name, work, retry)()


def task_of(name: str, work: Callable[[], Any], retry: bool = False) -> Any:
    """Return a task for `work`. With `retry`, failures other than refused input are tried again.

    The work arrives as a closure because Prefect walks and hashes a task's arguments, which takes
    seconds for a corpus.
    """

    @task(
        name=name,
        task_run_name=name,
        cache_policy=NO_CACHE,
        persist_result=False,
        retries=len(_RETRY_DELAYS) * retry,
        retry_delay_seconds=_RETRY_DELAYS,
        retry_condition_fn=lambda task, run, state: not isinstance(state.data, CoveyError),
    )
    def perform() -> Any:
        return work()

    return perform
