"""Run a piece of library work as a Prefect task."""

from collections.abc import Callable
from typing import Any

from prefect import task
from prefect.cache_policies import NO_CACHE

from covey.messages.errors import CoveyError

_RETRY_DELAYS = [2.0, 10.0, 30.0]


def task_named(name: str, description: str | None = None, retry: bool = False) -> Any:
    """Return a task that does the work it is called with.

    The work arrives as a closure because Prefect walks and hashes a task's arguments, which takes
    seconds for a corpus. With `retry`, failures other than refused input are tried again.
    """

    @task(
        name=name,
        description=description,
        task_run_name=name.replace("{", "{{").replace("}", "}}"),  # Prefect fills in braces
        cache_policy=NO_CACHE,
        persist_result=False,
        retries=len(_RETRY_DELAYS) if retry else 0,
        retry_delay_seconds=_RETRY_DELAYS,
        retry_condition_fn=lambda task, run, state: not isinstance(state.data, CoveyError),
    )
    def do(work: Callable[[], Any]) -> Any:
        return work()

    return do


def as_task[Returned](name: str, work: Callable[[], Returned], retry: bool = False) -> Returned:
    """Do `work` in a task of its own."""
    return task_named(name, retry=retry)(work)
