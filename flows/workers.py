"""Run a flow's jobs as tasks, on Dask's workers if params.yaml names a scheduler."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import cloudpickle
from prefect.settings import PREFECT_CLIENT_SERVER_VERSION_CHECK_ENABLED, temporary_settings

import flows
import tasks
from covey.messages.errors import CoveyError
from covey.remote.settings import Dask
from tasks.work import as_task, task_named

_CONNECT_SECONDS = 10


def on_workers(flow: Any, dask: Dask) -> Any:
    """Return the flow with Prefect's Dask runner, or as it is if there is no scheduler."""
    if not dask.scheduler:
        return flow
    from distributed import Client
    from prefect_dask import DaskTaskRunner

    try:
        Client(dask.scheduler, timeout=_CONNECT_SECONDS, set_as_default=False).close()
    except (OSError, ValueError) as error:
        raise CoveyError(
            f"No Dask scheduler answers at {dask.scheduler} ({error}). Start one, or take "
            "`scheduler` out of params.yaml."
        ) from None
    for package in (flows, tasks):  # workers have the wheel, which holds neither
        cloudpickle.register_pickle_by_value(package)
    return flow.with_options(task_runner=DaskTaskRunner(address=dask.scheduler))


def spread(jobs: Sequence[tuple[str, Callable[[], Any]]], dask: Dask) -> Iterator[Any]:
    """Yield each named job's result, in order. Dask gives the jobs of a lost worker to another."""
    if not dask.scheduler:
        yield from (as_task(name, job) for name, job in jobs)
        return
    # Prefect's server is on this machine's loopback, and a worker must manage without it.
    with temporary_settings({PREFECT_CLIENT_SERVER_VERSION_CHECK_ENABLED: False}):
        futures = [task_named(name).submit(job) for name, job in jobs]
    for future in futures:
        yield future.result()
