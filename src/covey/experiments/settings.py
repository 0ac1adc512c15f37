"""Read and check params.yaml."""

import re
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, TypeVar

import yaml

from covey.errors import CoveyError, unknown
from covey.experiments.results import Trial
from covey.methods.registry import module_of
from covey.reading.catalog import catalog
from covey.reading.corpus import Dataset

Section = TypeVar("Section")


@dataclass(frozen=True)
class Settings:
    """The checked content of params.yaml. `sections` holds it as written."""

    datasets: dict[str, Dataset]
    methods: dict[str, dict[str, Any]]
    seeds: list[int]
    sections: dict[str, Any]

    def trial(self, dataset: str, name: str) -> Trial:
        """Return the comparison's trial of one method on one dataset."""
        method, parameters = variant(name, self.methods[name])
        return Trial(dataset, name, method, parameters, self.seeds, self.datasets[dataset].k)

    def trials(self) -> list[Trial]:
        """Return every trial of the comparison."""
        return [self.trial(dataset, name) for dataset in self.datasets for name in self.methods]

    def section(self, name: str, kind: type[Section]) -> Section:
        """Return an optional section as the dataclass whose fields are its settings."""
        section = self.sections.get(name) or {}
        if not isinstance(section, dict):
            raise CoveyError(f"`{name}` in params.yaml must map settings to values.")
        check_keys(name, section, list(kind.__annotations__))
        return kind(**section)

    @property
    def mlflow_experiment(self) -> str:
        return str(self.sections.get("mlflow_experiment", "covey"))


def read_settings(path: Path = Path("params.yaml")) -> Settings:
    """Read params.yaml, refusing mistakes before any work is done."""
    try:
        content = yaml.load(path.read_bytes(), _Loader)
        settings = Settings(
            {name: dataset_of(name, entry) for name, entry in entries(content, "datasets").items()},
            entries(content, "methods"),
            seeds_of(content.get("seeds", [0])),
            content,
        )
        settings.trials()
    except (OSError, yaml.YAMLError, CoveyError) as error:
        raise CoveyError(f"{path}: {error}") from None
    return settings


class _Loader(yaml.SafeLoader):
    """Reads 1e-3 as a number, as DVC does."""


_Loader.add_implicit_resolver("tag:yaml.org,2002:float", re.compile(r"[\d.]+[eE][-+]?\d+$"), None)


def entries(content: Any, section: str) -> dict[str, dict[str, Any]]:
    """Return a section that maps names to settings."""
    found = content.get(section) if isinstance(content, dict) else None
    if not isinstance(found, dict) or not found:
        raise CoveyError(f"`{section}` must map names to settings, one a line, as in `name: {{}}`.")
    for name, entry in found.items():
        if not (isinstance(name, str) and re.fullmatch(r"\w[\w-]*", name)):
            raise CoveyError(f"The name {name!r} must be text of letters, digits, _ and - only.")
        if not isinstance(entry, dict | None):
            raise CoveyError(f"The settings of {name} must be a mapping, as in `{name}: {{}}`.")
    return {name: entry or {} for name, entry in found.items()}


def check_keys(owner: str, entry: dict[str, Any], allowed: list[str]) -> None:
    """Refuse a misspelt setting."""
    for key in entry:
        if key not in allowed:
            raise unknown(f"setting of {owner}:", key, allowed)


def seeds_of(seeds: Any) -> list[int]:
    """Check a list of seeds."""
    whole = isinstance(seeds, list) and all(isinstance(seed, int) for seed in seeds)
    if not (whole and seeds and len(set(seeds)) == len(seeds)):
        raise CoveyError("`seeds` must be a list of different whole numbers, as in [0, 1, 2].")
    return seeds


def variant(name: str, entry: dict[str, Any]) -> tuple[str, dict[str, Any]]:
    """Split an entry under `methods` into the method, by default its name, and its parameters."""
    parameters = dict(entry)
    method = parameters.pop("method", name)
    module_of(method)
    return method, parameters


def dataset_of(name: str, entry: dict[str, Any]) -> Dataset:
    """Check an entry under `datasets`."""
    check_keys(name, entry, [item.name for item in fields(Dataset)][1:])
    dataset = Dataset(name, **entry)
    if not dataset.file and (dataset.catalog or name) not in catalog():
        refusal = unknown("dataset", dataset.catalog or name, catalog())
        raise CoveyError(f"{refusal} For a file of your own, write `{name}: {{file: PATH}}`.")
    if not (isinstance(dataset.k, int | None) or dataset.k == "classes"):
        raise CoveyError(f"k of {name} must be a whole number or `classes`, not {dataset.k!r}.")
    if not (dataset.rows is None or (isinstance(dataset.rows, int) and dataset.rows > 0)):
        raise CoveyError(f"rows of {name} must be a whole number from 1, not {dataset.rows!r}.")
    return dataset
