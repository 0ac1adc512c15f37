"""The flow that encodes and assigns a corpus of many files."""

from functools import partial

from prefect import flow

from covey.cli.models import load
from covey.experiments.settings import read_settings
from covey.messages.errors import CoveyError
from covey.remote.logins import without_logins
from covey.remote.settings import Dask, Shards
from covey.remote.shards import shards_of, share_model
from covey.remote.storage import Address
from flows.workers import spread
from tasks.work import as_task


@flow(name="shards")
def assign_shards() -> None:
    """Label each file that has no result from this model yet. Fails last, if any was refused."""
    settings = read_settings()
    dask, corpus = settings.section("dask", Dask), settings.section("shards", Shards)
    model = as_task(
        "share model", partial(share_model, load(corpus.model), Address.of(dask.storage))
    )
    shards = shards_of(corpus, model)
    outcomes = spread([(f"assign {shard.name}", shard) for shard in shards], dask)
    receipts = dict(zip((shard.name for shard in shards), outcomes, strict=True))
    done = [receipt for receipt in receipts.values() if "rows" in receipt]
    rows, novel = (sum(receipt[name] for receipt in done) for name in ("rows", "novel"))
    out = without_logins(corpus.out)
    print(f"Files: {len(done):,}; rows: {rows:,}; novel: {novel:,}. Results are in {out}")
    if refused := [f"{name}: {r['refused']}" for name, r in receipts.items() if "refused" in r]:
        raise CoveyError("\n".join([f"{len(refused)} of the files were refused.", *refused[:20]]))
