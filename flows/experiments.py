"""Run experiments by name, and carry on past one that fails."""

from covey.cli.terminal import messages
from covey.errors import CoveyError
from covey.experiments.grid import read_experiments
from covey.experiments.settings import read_settings
from covey.remote.settings import Dask
from flows import server


def experiments(names: list[str]) -> None:
    """Run the named entries of `experiments` in params.yaml, or all of them."""
    settings = read_settings()
    names = [experiment.name for experiment in read_experiments(settings, names)]
    dask = settings.section("dask", Dask)
    server.connect()
    from flows.grid import experiment
    from flows.workers import on_workers

    run = on_workers(experiment, dask)
    with messages():
        failed = [name for name in names if not run(name, return_state=True).is_completed()]
    if failed:
        raise CoveyError(
            f"Failed: {', '.join(failed)}. Run the command again to retry what is missing."
        )
