"""The flows of the comparison that `dvc repro` runs."""

from prefect import flow

from covey.disk.files import write_json
from covey.experiments.settings import read_settings
from covey.messages.errors import CoveyError
from covey.reading.dataset import LabelledTexts
from flows.comparison import places
from tasks.trials import read_dataset, run_steps


@flow(name="prepare", flow_run_name="prepare {dataset}")
def prepare(dataset: str) -> None:
    """Bring a dataset into the form that trials read."""
    read_dataset(read_settings().dataset(dataset)).write(places.corpus(dataset))


@flow(name="cluster", flow_run_name="{method} on {dataset}")
def cluster(dataset: str, method: str) -> None:
    """Run one method on one dataset, once per seed."""
    trial = read_settings().trial(dataset, method)
    result = run_steps(trial, LabelledTexts.read(places.corpus(dataset)), places.run(trial))
    result = result.set_circumstances_apart(places.CIRCUMSTANCES)
    result.write(places.run(trial))
    write_json(places.metrics(trial), {name: round(v, 4) for name, v in result.metrics().items()})
    if result.error:
        raise CoveyError(result.error)
