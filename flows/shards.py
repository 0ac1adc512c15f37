"""Label a sharded corpus, here or on Dask's workers."""

from covey.experiments.settings import read_settings
from covey.remote.settings import Dask, Shards
from flows import server


def shards() -> None:
    """Run the `shards` section of params.yaml."""
    settings = read_settings()
    dask = settings.section("dask", Dask)
    settings.section("shards", Shards)
    server.connect()
    from flows.sharded import assign_shards
    from flows.workers import on_workers

    on_workers(assign_shards, dask)()
