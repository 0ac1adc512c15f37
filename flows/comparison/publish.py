"""Bring an MLflow experiment up to date with results on disk."""

from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from covey.experiments.results import Result
from covey.servers import prefect_server
from covey.tracking.comparisons import log_summary
from covey.tracking.runs import reconcile
from covey.tracking.store import open_store


def publish(name: str, results: Mapping[Path, Result], tables: Mapping[str, pd.DataFrame]) -> None:
    """Log what MLflow lacks, in a flow. With nothing to log, Prefect is not even imported."""
    with open_store() as store:
        experiment = store.experiment(name)
        if missing := reconcile(store, experiment, [result.key for result in results.values()]):
            prefect_server.connect()
            from prefect import flow

            from tasks.trials import log_to_mlflow

            @flow(name="publish", flow_run_name=f"publish {name}")
            def log_missing() -> None:
                for folder, result in results.items():
                    if result.key in missing:
                        log_to_mlflow(store, experiment, result, folder)

            log_missing()
        log_summary(store, name, list(results.values()), tables)
