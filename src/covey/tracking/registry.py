"""A model's versions in MLflow's registry.

Creating a version, tags and all, is the one step that commits it. The `champion` alias follows from
its tags, so a run that is cut off in between is finished by the next.
"""

import re
import tempfile
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

import mlflow
import pandas as pd
from mlflow.entities.model_registry import ModelVersion
from mlflow.exceptions import MlflowException

from covey.disk.files import hash_of
from covey.messages.errors import CoveyError
from covey.model.model import Model
from covey.model.saving.storage import load_model
from covey.tracking.privacy import masked_value
from covey.tracking.runs import discard_unfinished, new_run
from covey.tracking.store import WHERE_TO_RUN, Store, all_pages, open_store

CHAMPION = "champion"
VERDICT = "covey.verdict"  # "pending" until the alias is set, then "promoted"; or "refused"
_BRANCH = "covey.branch"  # an edit of a champion that later versions do not build on
_EDIT = "covey.edit"  # a version that adds no texts, so that a rollback can drop it
_NEXT_ID = "covey.next_id"
_NAME_CHARACTERS = 200
_URI = re.compile(r"models:/([^/@]+)(?:@([\w-]+)|/(\d+))")
#: MLflow reports an unknown alias as an invalid value.
_NO_SUCH_VERSION = ("RESOURCE_DOES_NOT_EXIST", "INVALID_PARAMETER_VALUE")


@dataclass(frozen=True)
class Record:
    """What is logged beside a version's model. `report` is the file of a masked report."""

    title: str
    tags: Mapping[str, str] = field(default_factory=dict)
    metrics: Mapping[str, float] = field(default_factory=dict)
    tables: Mapping[str, pd.DataFrame] = field(default_factory=dict)
    report: Path | None = None


@dataclass(frozen=True)
class Registry:
    """One registered model."""

    store: Store
    name: str

    def versions(self) -> list[ModelVersion]:
        """Return the versions, newest first."""
        if not re.fullmatch(r"\w[\w .-]*", self.name):
            raise CoveyError(
                f"A model's name takes letters, digits, _ and - only, not {self.name!r}."
            )
        search = partial(self.store.client.search_model_versions, f"name = '{self.name}'")
        return sorted(all_pages(search), key=lambda version: -int(version.version))

    def head(self) -> ModelVersion | None:
        """Return the version that holds every batch so far, champion or not."""
        for version in self.versions():
            undone = _EDIT in version.tags and version.tags.get(VERDICT) == "rolled back"
            if not undone and _BRANCH not in version.tags:
                return version
        return None

    def find(self, which: str = CHAMPION) -> ModelVersion:
        """Return a version by its alias or number."""
        client = self.store.client
        get = client.get_model_version if which.isdecimal() else client.get_model_version_by_alias
        try:
            return get(self.name, which)
        except MlflowException as error:
            if error.error_code not in _NO_SUCH_VERSION:
                raise
            raise CoveyError(
                f"MLflow has no version {which!r} of the model {self.name!r}. {WHERE_TO_RUN}"
            ) from None

    def load(self, version: ModelVersion) -> Model:
        """Read a version's arrays and JSON. The code that was logged beside them is not run."""
        source = self.store.client.get_model_version_download_uri(self.name, version.version)
        with tempfile.TemporaryDirectory() as folder:
            saved = mlflow.artifacts.download_artifacts(f"{source}/data/model", dst_path=folder)
            return load_model(Path(saved))

    def add(self, model: Model, record: Record, promote: bool) -> ModelVersion:
        """Log a model in a run of its own, and register it."""
        client, experiment = self.store.client, self.store.experiment(f"{self.name}-versions")
        discard_unfinished(self.store, experiment, {version.run_id for version in self.versions()})
        tags = masked_value({**record.tags, "covey.data_hash": hash_of(model.batches)})
        sizes = {"clusters": len(model.clusters), "texts": int(model.clusters["size"].sum())}
        key = hash_of([tags, record.title])
        with new_run(self.store, experiment, record.title, key, tags) as run:
            run.log_parameters({"method": model.config.method})
            run.log_metrics({**sizes, **record.metrics})
            for name, table in {"clusters": model.table, **record.tables}.items():
                run.log_table(name, table)
            if record.report:
                client.log_artifact(run.id, str(record.report))
            logged = run.log_model(model)
        if not client.search_registered_models(f"name = '{self.name}'"):
            client.create_registered_model(self.name)
        tags[_NEXT_ID] = str(model.next_id)
        tags[VERDICT] = "pending" if promote else "refused"
        version = client.create_model_version(
            self.name, logged.model_uri, run.id, tags, model_id=logged.model_id
        )
        self.settle()
        return version

    def settle(self) -> None:
        """Give the alias to versions that have won it."""
        for version in reversed(self.versions()):
            if version.tags.get(VERDICT) == "pending":
                self.store.client.set_registered_model_alias(self.name, CHAMPION, version.version)
                self.store.client.set_model_version_tag(
                    self.name, version.version, VERDICT, "promoted"
                )

    def roll_back(self, to: int | None = None) -> ModelVersion:
        """Give the alias to version `to`, or to the champion before this one."""
        self.settle()
        champion = self.find()
        earlier = (
            version
            for version in self.versions()
            if int(version.version) < int(champion.version)
            and version.tags.get(VERDICT) == "promoted"
        )
        target = next(earlier, None) if to is None else self.find(str(to))
        if target is None:
            raise CoveyError(f"Version {champion.version} is the first champion of {self.name}.")
        self.store.client.set_registered_model_alias(self.name, CHAMPION, target.version)
        if target.tags.get(VERDICT) == "rolled back":
            self.store.client.set_model_version_tag(self.name, target.version, VERDICT, "promoted")
        if int(target.version) < int(champion.version):
            self.store.client.set_model_version_tag(
                self.name, champion.version, VERDICT, "rolled back"
            )
        return target

    def edit(
        self, change: Callable[[Model], Model], summary: Callable[[Model, Model], str]
    ) -> tuple[str, ModelVersion]:
        """Register an edited champion, and carry the edit to the head if that differs.

        Return what `summary` says of the champion before and after, and the champion's version.
        """
        self.settle()
        champion, head, tags = self.find(), self.head(), {_EDIT: "true"}
        before = self.load(champion)
        later = self.load(head) if head and int(head.version) != int(champion.version) else None
        # A new subject must not take an id that any other version has given.
        next_id = max(int(version.tags.get(_NEXT_ID, 0)) for version in self.versions())
        before = replace(before, next_id=max(next_id, before.next_id, (later or before).next_id))
        edited = change(before)
        title = summary(before, edited)
        if edited is before:
            return title, champion
        name = masked_value(title.splitlines()[-1])[:_NAME_CHARACTERS]
        if later:
            self.add(change(replace(later, next_id=before.next_id)), Record(name), promote=False)
            tags[_BRANCH] = "true"
        return title, self.add(edited, Record(name, tags), promote=True)


def parse_uri(uri: str) -> tuple[str, str]:
    """Return the name, and the alias or version number, in `models:/...`."""
    if not (match := _URI.fullmatch(uri)):
        raise CoveyError(f"Write models:/NAME@champion or models:/NAME/VERSION, not {uri}.")
    return match[1], match[2] or match[3]


def load_registered(uri: str) -> Model:
    """Read the model at `models:/NAME@ALIAS` or `models:/NAME/VERSION`."""
    name, which = parse_uri(uri)
    with open_store(create=False) as store:
        registry = Registry(store, name)
        return registry.load(registry.find(which))
