"""Serve the scheduled flows, or run `ingest` once."""

import os
import signal
import sys
from pathlib import Path
from typing import Any

from covey.errors import CoveyError
from covey.experiments.settings import read_settings
from covey.operations.settings import Ingest, Schedules
from flows import server
from flows.ui import MLFLOW_UI, user_interfaces


def serve() -> None:
    """Start Prefect's server unless PREFECT_API_URL names one, and run both deployments."""
    settings = read_settings()
    schedules = settings.section("schedules", Schedules)
    inbox = Path(settings.section("ingest", Ingest).inbox)
    inbox.mkdir(parents=True, exist_ok=True)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    server.connect()
    import prefect
    from prefect.client.schemas.objects import ConcurrencyLimitConfig, ConcurrencyLimitStrategy
    from prefect.schedules import Cron
    from prefect.types.entrypoint import EntrypointType

    from flows import scheduled

    def deployment(flow: Any, cron: str | None) -> Any:
        one = ConcurrencyLimitConfig(
            limit=1, collision_strategy=ConcurrencyLimitStrategy.CANCEL_NEW
        )
        try:
            schedule = Cron(cron, timezone=schedules.timezone) if cron else None
            return flow.to_deployment(
                flow.name,
                schedule=schedule,
                concurrency_limit=one,
                entrypoint_type=EntrypointType.MODULE_PATH,
            )
        except (ValueError, TypeError) as error:
            raise CoveyError(
                f"Check the cron line of {flow.name} and the timezone in params.yaml: {error}"
            ) from None

    both = (
        deployment(scheduled.ingest, schedules.ingest),
        deployment(scheduled.compare, schedules.compare),
    )
    with user_interfaces() as mlflow:
        os.environ[MLFLOW_UI] = mlflow
        print(f"Serving ingest and compare. Put files in {inbox}. Ctrl-C stops.", flush=True)
        prefect.serve(*both, print_starting_message=False)


def ingest() -> None:
    """Take in the files that are in the inbox now."""
    read_settings().section("ingest", Ingest)
    server.connect()
    from flows import scheduled

    scheduled.ingest()
