"""Log a comparison: a run for each trial, and its tables and chart in an experiment beside them."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path

import pandas as pd

from covey.disk.files import hash_of, write_json
from covey.experiments.results import Result
from covey.methods.registry import module_of
from covey.model.saving.storage import load_model
from covey.tracking.privacy import masked_value
from covey.tracking.runs import new_run, reconcile
from covey.tracking.store import Store


def log_result(store: Store, experiment: str, result: Result, folder: Path) -> None:
    """Log a trial's result, with the files and the model in `folder`."""
    trial = result.trial
    name = f"{trial.dataset} / {trial.title}"
    tags = {
        "covey.data_hash": result.data_hash,
        "covey.code_hash": result.code_hash,
        "mlflow.source.name": f"{module_of(trial.method).rpartition('.')[2]}.py",
        "mlflow.source.type": "LOCAL",
    }
    parameters: dict[str, object] = {
        "dataset": trial.dataset,
        "data_hash": result.data_hash,
        "method": trial.method,
        "k": trial.k or "auto",
        "seeds": trial.seeds,
        "protocol": trial.protocol,
    }
    if trial.train_share:
        name += f" / {trial.train_share:.0%}"
        parameters["train_share"] = trial.train_share
    if result.git_commit:
        tags["mlflow.source.git.commit"] = result.git_commit
    if result.error:
        tags["covey.error"] = masked_value(result.error)[:2000]
    step_seconds = {f"seconds_{step}": seconds for step, seconds in result.seconds.items()}
    with new_run(store, experiment, name, result.key, tags, bool(result.error)) as run:
        run.log_parameters(parameters | result.parameters)
        run.log_dataset(trial.dataset, result.data_hash)
        run.log_metrics(result.metrics() | step_seconds)
        run.log_curves(result.curves)
        with run.new_file("result.json") as path:
            write_json(path, masked_value(asdict(result)))
        if (folder / "clusters.csv").exists():
            cells = pd.read_csv(folder / "clusters.csv", dtype=str, keep_default_na=False)
            run.log_table("clusters", cells.astype({"size": int}))
        if (folder / "report.html").exists():  # a trial's report is always masked
            store.client.log_artifact(run.id, str(folder / "report.html"))
        if (folder / "model").exists() and not result.error:
            run.log_model(load_model(folder / "model"))


def log_summary(
    store: Store, name: str, results: Sequence[Result], tables: Mapping[str, pd.DataFrame]
) -> None:
    """Log `tables` and a chart of `results` as the current summary of the experiment `name`."""
    experiment = store.experiment(f"{name}-summary")
    key = hash_of([sorted(result.key for result in results), sorted(tables)])
    if reconcile(store, experiment, [key]):
        from covey.experiments.charts import draw  # matplotlib is slow to import

        with new_run(store, experiment, name, key, {}) as run:
            for title, table in tables.items():
                run.log_table(title, table)
            with run.new_file("chart.png") as path:
                draw(results, path)
