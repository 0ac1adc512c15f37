"""Log a comparison's table and chart, in an experiment of their own beside the runs."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

from covey.experiments.results import Result
from covey.files import hash_of
from covey.tracking.runs import new_run, reconcile
from covey.tracking.store import Store


def log_summary(store: Store, name: str, results: Sequence[Result], files: Sequence[Path]) -> None:
    """Log `files` and a chart of `results` as the current summary of the experiment `name`."""
    experiment = store.experiment(f"{name}-summary")
    key = hash_of([sorted(result.key for result in results), [file.name for file in files]])
    if reconcile(store, experiment, [key]):
        from covey.experiments.charts import draw  # matplotlib is slow to import

        with (
            new_run(store, experiment, name, key, {}) as run,
            tempfile.TemporaryDirectory() as folder,
        ):
            draw(results, Path(folder, "chart.png"))
            for file in [*files, Path(folder, "chart.png")]:
                store.client.log_artifact(run, str(file))
