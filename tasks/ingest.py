"""Tasks that take one file into the registered model."""

import re
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

import pandas as pd

from covey.messages.errors import CoveyError
from covey.model.assigning.assign import assign
from covey.model.corpus import corpus_of_batch
from covey.model.fitting.fit import fit
from covey.model.model import BatchId, Model
from covey.model.updating.update import update
from covey.operations import gate
from covey.operations.inbox import file_away, read_batch, stamp_of
from covey.operations.settings import Ingest
from covey.output.results import findings_on, write_results
from covey.reading.batch import Batch
from covey.tracking.registry import Record, Registry
from covey.tracking.store import open_store
from tasks.work import as_task


@dataclass(frozen=True)
class Receipt:
    """What became of one file. `run` is the MLflow experiment and run of its version."""

    outcome: str
    run: tuple[str, str] | None = None
    changes: pd.DataFrame = field(default_factory=pd.DataFrame)


@dataclass(frozen=True)
class _Registered:
    """The registry when work on a file began: the version to build on, and the one in service."""

    head_version: int
    head: Model
    champion: Model


def take_in(path: Path, settings: Ingest) -> Receipt:
    """Update, judge, assign and register. A run that is cut off anywhere can be repeated."""
    before = as_task("load model", partial(_load_registered, settings.model), retry=True)
    stamp = stamp_of(path)
    try:
        fewest_texts = 1 if before else settings.k or 1
        batch = as_task("read file", partial(read_batch, path, settings, fewest_texts), retry=True)
    except CoveyError as error:
        file_away(path, stamp, str(error))
        return Receipt(f"Set aside: {error}")
    corpus, source = corpus_of_batch(batch), batch.table.digest()
    batch_id = BatchId.of(corpus, source)
    if before and batch_id.is_among(before.head.batches):
        file_away(path, stamp)
        return Receipt("Taken in before; nothing changed.")

    if before:
        taken_in = as_task("update", partial(update, before.head, corpus, source), retry=True)
    else:
        taken_in = as_task("fit", partial(fit, settings.config, corpus, source=source), retry=True)
    model = taken_in.model
    verdict = None
    if before:
        verdict = as_task("judge", partial(_judge, model, before, batch, settings), retry=True)
    promote = verdict is None or verdict.passed

    # Dashboards get the ids that are being served, and the same columns from the first file on.
    served = replace(taken_in, kind="update")
    if before and not promote:
        served = as_task("assign", partial(assign, before.champion, corpus), retry=True)
    folder = Path(settings.outbox, f"{re.sub(r'[^A-Za-z0-9_-]', '_', path.stem)[:80]}-{source[:8]}")
    write = partial(write_results, folder, findings_on(served, batch), batch)
    as_task("write results", partial(write, with_model=False), retry=True)

    reason = str(verdict or "the first model")
    tags = {"covey.file": path.name, "covey.reason": reason}
    scores = verdict.scores if verdict else {}
    record = Record(path.name, tags, scores, {"changes": taken_in.changes}, folder / "report.html")
    register = partial(_register, settings.model, model, record, promote, before, batch_id)
    version, run = as_task("register", register, retry=True)
    file_away(path, stamp)
    fate = "is the champion" if promote else "was refused"
    return Receipt(f"Version {version} {fate}: {reason}.", run, taken_in.changes)


def _load_registered(name: str) -> _Registered | None:
    with open_store() as store:
        registry = Registry(store, name)
        registry.settle()
        if not (head := registry.head()):
            return None
        model, champion = registry.load(head), registry.find()
        same = int(champion.version) == int(head.version)
        return _Registered(int(head.version), model, model if same else registry.load(champion))


def _judge(model: Model, before: _Registered, batch: Batch, settings: Ingest) -> gate.Verdict:
    if not settings.held_out:
        return gate.rehearse(before.head, before.champion, batch, settings.metric)
    held = read_batch(Path(settings.held_out), settings)
    return gate.judge(model, before.champion, list(held.texts), held.labels, settings.metric)


def _register(
    name: str,
    model: Model,
    record: Record,
    promote: bool,
    before: _Registered | None,
    batch_id: BatchId,
) -> tuple[int, tuple[str, str]]:
    """Return the number of the version that holds the batch, and its experiment and run."""
    with open_store() as store:
        registry = Registry(store, name)
        version = registry.head()
        if version is None or (before and before.head_version == int(version.version)):
            version = registry.add(model, record, promote)
        elif batch_id.is_among(registry.load(version).batches):
            registry.settle()  # an earlier try got this far
        else:
            raise CoveyError(f"{name} was edited meanwhile. The next run takes {record.title} in.")
        run = store.client.get_run(str(version.run_id)).info
    return int(version.version), (run.experiment_id, run.run_id)
