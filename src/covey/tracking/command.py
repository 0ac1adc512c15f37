"""Log what `covey cluster --track` did."""

from covey import __version__
from covey.analysis.findings import Findings
from covey.disk.files import hash_of
from covey.reading.batch import Batch
from covey.report.page import Report
from covey.tracking.runs import KEY, STATUS, new_run
from covey.tracking.store import open_store

EXPERIMENT = "covey-cli"


def log_fit(findings: Findings, batch: Batch, seconds: float) -> str:
    """Log a run with its table, report and model, unless an equal one is there. Return its id."""
    model, scores = findings.assignment.model, findings.label_scores
    parameters = {"file": batch.name, "data_hash": batch.table.digest(), **model.config.as_params()}
    key = hash_of([__version__, parameters, scores, model.clusters.to_csv()])
    with open_store() as store:
        experiment = store.experiment(EXPERIMENT)
        if earlier := store.runs(experiment, f"tags.`{KEY}` = '{key}' and tags.`{STATUS}` != ''"):
            return earlier[0].info.run_id
        with new_run(store, experiment, f"{batch.name} / {model.config.method}", key, {}) as run:
            run.log_parameters(parameters)
            run.log_dataset(batch.name, parameters["data_hash"])
            run.log_metrics({**scores, "clusters": len(model.clusters), "seconds": seconds})
            run.log_table("clusters", model.table)
            with run.new_file("report.html") as path:
                Report.of(findings, mask=True).save(path)
            run.log_model(model)
        return run.id
