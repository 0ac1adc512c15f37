"""The two flows that run on a schedule. One lock keeps any two of their runs from overlapping."""

import subprocess
import sys
from pathlib import Path
from typing import Any

import pandas as pd
from prefect import flow
from prefect.client.schemas.objects import ConcurrencyLimitConfig, ConcurrencyLimitStrategy
from prefect.schedules import Cron
from prefect.types.entrypoint import EntrypointType

from covey.disk.files import lock_on
from covey.experiments.settings import read_settings
from covey.messages.errors import CoveyError
from covey.operations.inbox import arrivals
from covey.operations.settings import Ingest, Schedules
from flows.comparison import places
from flows.production import summary
from tasks.work import as_task

_ONE_AT_A_TIME = Path(".work/scheduled")


@flow(name="ingest")
def ingest() -> None:
    """Take the new files in the inbox into the registered model."""
    settings = read_settings().section("ingest", Ingest)
    paragraphs = []
    with lock_on(_ONE_AT_A_TIME):
        ready, waiting = arrivals(settings)
        try:
            for path in ready:
                from tasks.ingest import take_in  # most runs find no file, and need not import this

                receipt = take_in(path, settings)
                print(f"{path.name}: {receipt.outcome}")
                link = summary.mlflow_link(*receipt.run) if receipt.run else ""
                paragraphs.append(
                    f"**{summary.plain(path.name)}** {summary.plain(receipt.outcome)} {link}"
                )
                if not receipt.changes.empty:
                    paragraphs.append(summary.table(receipt.changes))
        finally:
            paragraphs += [
                f"**{summary.plain(path.name)}** is still being written." for path in waiting
            ]
            summary.leave("ingest", paragraphs or ["No file was taken in."])


@flow(name="compare")
def compare() -> None:
    """Run `dvc repro`."""
    from covey.tracking.store import open_store

    with lock_on(_ONE_AT_A_TIME):
        try:
            as_task("dvc repro", _reproduce, retry=True)
        except (CoveyError, RuntimeError) as error:
            summary.leave("compare", [f"**Failed.** {summary.plain(str(error))}"])
            raise
        board = pd.read_csv(places.LEADERBOARD, dtype={"rank": "Int64"})
    with open_store() as store:
        experiment = store.experiment(read_settings().mlflow_experiment)
    summary.leave("compare", [summary.mlflow_link(experiment), summary.table(board)])


def _reproduce() -> None:
    dvc = subprocess.run([sys.executable, "-m", "dvc", "repro"], stderr=subprocess.PIPE, text=True)
    if dvc.returncode:
        # A stage exits with 2 when it refuses its input, which no retry will change.
        kind = CoveyError if "exited with 2" in dvc.stderr else RuntimeError
        raise kind(dvc.stderr[-2000:])


def deployments(schedules: Schedules) -> list[Any]:
    """Return both flows with their schedules. A run that is due during the last one is dropped."""
    no_overlap = ConcurrencyLimitConfig(
        limit=1, collision_strategy=ConcurrencyLimitStrategy.CANCEL_NEW
    )

    def deployment(scheduled: Any, cron: str | None) -> Any:
        try:
            return scheduled.to_deployment(
                scheduled.name,
                schedule=Cron(cron, timezone=schedules.timezone) if cron else None,
                concurrency_limit=no_overlap,
                entrypoint_type=EntrypointType.MODULE_PATH,
            )
        except (ValueError, TypeError) as error:
            raise CoveyError(
                f"Check the cron line of {scheduled.name} and the timezone in params.yaml: {error}"
            ) from None

    return [deployment(ingest, schedules.ingest), deployment(compare, schedules.compare)]
