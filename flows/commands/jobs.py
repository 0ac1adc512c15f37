"""The commands that run a flow once, outside `dvc repro`."""

from covey.cli.terminal import messages
from covey.experiments.grid import read_experiments
from covey.experiments.settings import read_settings
from covey.messages.errors import CoveyError
from covey.operations.settings import Ingest
from covey.remote.settings import Dask, Shards
from covey.servers import prefect_server


def experiments(names: list[str], prepared: bool = False) -> None:
    """Run the named entries of `experiments` in params.yaml, or all, past any that fails."""
    settings = read_settings()
    names = [experiment.name for experiment in read_experiments(settings, names)]
    dask = settings.section("dask", Dask)
    prefect_server.connect()
    from flows.comparison.grid import experiment
    from flows.workers import on_workers

    run = on_workers(experiment, dask)
    with messages():
        failed = [
            name for name in names if not run(name, prepared, return_state=True).is_completed()
        ]
    if failed:
        raise CoveyError(
            f"Failed: {', '.join(failed)}. Run the command again to retry what is missing."
        )


def shards() -> None:
    """Label the files that `shards` in params.yaml names."""
    settings = read_settings()
    dask = settings.section("dask", Dask)
    settings.section("shards", Shards)
    prefect_server.connect()
    from flows.production.shards import assign_shards
    from flows.workers import on_workers

    on_workers(assign_shards, dask)()


def ingest() -> None:
    """Take in the files that are in the inbox now."""
    read_settings().section("ingest", Ingest)
    prefect_server.connect()
    from flows.production import scheduled

    scheduled.ingest()
