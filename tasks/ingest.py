"""Tasks that take one file into the registered model."""

import copy
import re
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import pandas as pd

from covey import CoveyError, TextClusterer
from covey.model.updating import batch_identity, has_batch
from covey.operations import gate
from covey.operations.inbox import file_away, read_batch
from covey.operations.settings import Ingest
from covey.output.results import Outcome, write_results
from covey.reading.batch import Batch
from covey.text.distinct import distinct_texts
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
    head: TextClusterer
    champion: TextClusterer


def take_in(path: Path, settings: Ingest) -> Receipt:
    """Update, judge, assign and register. A run that is cut off anywhere can be repeated."""
    before = as_task("load model", partial(_load_registered, settings.model), retry=True)
    try:
        fewest_texts = 1 if before else settings.k or 1
        batch = as_task("read file", partial(read_batch, path, settings, fewest_texts), retry=True)
    except CoveyError as error:
        file_away(path, str(error))
        return Receipt(f"Set aside: {error}")
    if before and _has_taken_in(before.head, batch):
        file_away(path)
        return Receipt("Taken in before; nothing changed.")

    source = batch.table.digest()
    model = copy.copy(before.head) if before else _new_model(settings)
    update = partial(model.partial_fit, batch.texts, source=source)
    as_task("update" if before else "fit", update, retry=True)
    verdict = None
    if before:
        verdict = as_task("judge", partial(_judge, model, before, batch, settings), retry=True)
    promote = verdict is None or verdict.passed

    # Dashboards get the ids that are being served.
    serving = before.champion if before and not promote else model
    outcome = Outcome("update" if promote else "assign", batch, serving)
    folder = Path(settings.outbox, f"{re.sub(r'[^A-Za-z0-9_-]', '_', path.stem)[:80]}-{source[:8]}")
    as_task("assign", partial(write_results, folder, outcome, with_model=False), retry=True)

    reason = str(verdict or "the first model")
    tags = {"covey.file": path.name, "covey.reason": reason}
    scores = verdict.scores if verdict else {}
    record = Record(path.name, tags, scores, {"changes": model.changes_}, folder / "report.html")
    register = partial(_register, settings.model, model, record, promote, before, batch)
    version, run = as_task("register", register, retry=True)
    file_away(path)
    fate = "is the champion" if promote else "was refused"
    return Receipt(f"Version {version} {fate}: {reason}.", run, model.changes_)


def _has_taken_in(model: TextClusterer, batch: Batch) -> bool:
    identity = batch_identity(distinct_texts(batch.texts), batch.table.digest())
    return has_batch(model.fitted_, identity)


def _new_model(settings: Ingest) -> TextClusterer:
    return TextClusterer(settings.method, settings.k, method_params=settings.method_params)


def _load_registered(name: str) -> _Registered | None:
    with open_store() as store:
        registry = Registry(store, name)
        registry.settle()
        if not (head := registry.head()):
            return None
        model, champion = registry.load(head), registry.find()
        same = int(champion.version) == int(head.version)
        return _Registered(int(head.version), model, model if same else registry.load(champion))


def _judge(
    model: TextClusterer, before: _Registered, batch: Batch, settings: Ingest
) -> gate.Verdict:
    if not settings.held_out:
        return gate.rehearse(before.head, before.champion, batch, settings.metric)
    held = read_batch(Path(settings.held_out), settings)
    return gate.judge(model, before.champion, list(held.texts), held.labels, settings.metric)


def _register(
    name: str,
    model: TextClusterer,
    record: Record,
    promote: bool,
    before: _Registered | None,
    batch: Batch,
) -> tuple[int, tuple[str, str]]:
    """Return the number of the version that holds the batch, and its experiment and run."""
    with open_store() as store:
        registry = Registry(store, name)
        version = registry.head()
        if version is None or (before and before.head_version == int(version.version)):
            version = registry.add(model, record, promote)
        elif _has_taken_in(registry.load(version), batch):
            registry.settle()  # an earlier try got this far
        else:
            raise CoveyError(f"{name} was edited meanwhile. The next run takes {batch.name} in.")
        run = store.client.get_run(str(version.run_id)).info
    return int(version.version), (run.experiment_id, run.run_id)
