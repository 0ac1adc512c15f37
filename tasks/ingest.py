"""Tasks that take one file into the registered model."""

import copy
import re
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from covey import CoveyError, TextClusterer
from covey.operations import gate
from covey.operations.inbox import file_away, read_batch
from covey.operations.settings import Ingest
from covey.output.results import Outcome, write_results
from covey.reading.batch import Batch
from covey.tracking.registry import BATCH, Registry
from covey.tracking.store import open_store
from tasks.work import as_task


@dataclass(frozen=True)
class Receipt:
    """What became of one file. `run` is the MLflow experiment and run of its version."""

    file: str
    outcome: str
    run: tuple[str, str] | None = None
    changes: list[list[str]] = field(default_factory=list)


@dataclass(frozen=True)
class _Standing:
    """The registry when work on a file began."""

    taken: set[str]
    version: str | None = None
    head: TextClusterer | None = None
    champion: TextClusterer | None = None


def take_in(path: Path, settings: Ingest) -> Receipt:
    """Assign, update, judge and register. A run that is cut off anywhere can be repeated."""
    now = as_task("load model", partial(_standing, settings.model), retry=True)
    try:
        least = 1 if now.head else settings.k or 1
        batch = as_task("read file", partial(read_batch, path, settings, least), retry=True)
    except CoveyError as error:
        file_away(path, str(error))
        return Receipt(path.name, f"Set aside: {error}")
    source = batch.table.digest()
    if source in now.taken:
        file_away(path)
        return Receipt(path.name, "Taken in before; nothing changed.")

    model = copy.copy(now.head) if now.head else _new_model(settings)
    update = partial(model.partial_fit, batch.texts, source=source)
    as_task("update" if now.head else "fit", update, retry=True)
    verdict = as_task("judge", partial(_judge, model, now, batch, settings), retry=True)
    # Dashboards get the ids that are being served.
    serving = now.champion if now.champion and verdict and not verdict.passed else model
    folder = Path(settings.outbox, f"{re.sub(r'[^A-Za-z0-9_-]', '_', path.stem)[:80]}-{source[:8]}")

    def assign() -> None:
        kind = "update" if serving is model else "assign"
        write_results(folder, Outcome(kind, batch, serving), with_model=False)

    as_task("assign", assign, retry=True)
    register = partial(_register, model, now, verdict, path.name, source, folder, settings.model)
    receipt = as_task("register", register, retry=True)
    file_away(path)
    return receipt


def _new_model(settings: Ingest) -> TextClusterer:
    return TextClusterer(settings.method, settings.k, method_params=settings.method_params)


def _standing(name: str) -> _Standing:
    with open_store() as store:
        registry = Registry(store, name)
        registry.settle()
        taken = {version.tags.get(BATCH, "") for version in registry.versions()}
        if not (head := registry.head()):
            return _Standing(taken)
        model, champion = registry.load(head), registry.find()
        same = int(champion.version) == int(head.version)
        return _Standing(
            taken, str(head.version), model, model if same else registry.load(champion)
        )


def _judge(
    model: TextClusterer, now: _Standing, batch: Batch, settings: Ingest
) -> gate.Verdict | None:
    if not (now.head and now.champion):
        return None
    if not settings.held_out:
        return gate.rehearse(now.head, now.champion, batch, settings.metric)
    held = read_batch(Path(settings.held_out), settings)
    return gate.judge(model, now.champion, list(held.texts), held.labels, settings.metric)


def _register(
    model: TextClusterer,
    now: _Standing,
    verdict: gate.Verdict | None,
    file: str,
    source: str,
    folder: Path,
    name: str,
) -> Receipt:
    promote = verdict is None or verdict.passed
    reason = str(verdict or "the first model")
    scores = (
        {verdict.metric: verdict.candidate, f"champion_{verdict.metric}": verdict.champion}
        if verdict
        else {}
    )
    with open_store() as store:
        registry = Registry(store, name)
        version = registry.head()
        if version and version.tags.get(BATCH) == source:
            registry.settle()  # an earlier try got this far
        elif (version and str(version.version)) != now.version:
            raise CoveyError(f"{name} was edited meanwhile. The next run takes {file} in.")
        else:
            tags = {BATCH: source, "covey.file": file, "covey.reason": reason}
            files = [
                path for path in (folder / "changes.csv", folder / "report.html") if path.exists()
            ]
            version = registry.add(model, file, promote, tags, scores, files)
        run = store.client.get_run(str(version.run_id)).info
    outcome = (
        f"Version {version.version} {'is the champion' if promote else 'was refused'}: {reason}."
    )
    changes = model.changes_.astype(str).to_numpy().tolist()
    return Receipt(file, outcome, (run.experiment_id, run.run_id), changes)
