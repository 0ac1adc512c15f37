"""Read and check params.yaml."""

import re
from pathlib import Path
from typing import Any

import yaml
from pydantic import Field
from pydantic.dataclasses import dataclass

from covey.experiments.results import Trial
from covey.experiments.sections import STRICT, Entries, Seeds, checked
from covey.messages.errors import CoveyError, unknown
from covey.methods.registry import module_of
from covey.reading.catalog import catalog
from covey.reading.dataset import Dataset

_COMPARISON = ("datasets", "methods", "seeds", "mlflow_experiment")


@dataclass(frozen=True, config=STRICT)
class Settings:
    """What `dvc repro` compares. `sections` is the whole file, for the commands that need more."""

    sections: Any
    datasets: Entries
    methods: Entries
    seeds: Seeds = Field(default_factory=lambda: [0])
    mlflow_experiment: str = Field(default="covey", strict=False, coerce_numbers_to_str=True)

    def dataset(self, name: str) -> Dataset:
        return dataset_of(name, self.datasets[name])

    def trial(self, dataset: str, name: str) -> Trial:
        """Return the comparison's trial of one method on one dataset."""
        method, parameters = variant(name, self.methods[name])
        return Trial(dataset, name, method, parameters, self.seeds, self.dataset(dataset).k)

    def trials(self) -> list[Trial]:
        """Return every trial of the comparison."""
        return [self.trial(dataset, name) for dataset in self.datasets for name in self.methods]

    def section[Section](self, name: str, kind: type[Section]) -> Section:
        """Check an optional section."""
        return checked(kind, name, self.sections.get(name) or {})


def read_settings(path: Path = Path("params.yaml")) -> Settings:
    """Read params.yaml, refusing mistakes before any work is done."""
    try:
        with path.open("rb") as file:  # errors in a stream quote no line, and so no password
            content = yaml.load(file, _Loader)
        sections = content if isinstance(content, dict) else {}
        comparison = {name: sections[name] for name in _COMPARISON if name in sections}
        settings = checked(Settings, "the comparison", comparison, sections=sections)
        settings.trials()
    except (OSError, yaml.YAMLError, CoveyError) as error:
        raise CoveyError(f"{path}: {error}") from None
    return settings


class _Loader(yaml.SafeLoader):
    """Reads 1e-3 as a number, as DVC does."""


_Loader.add_implicit_resolver("tag:yaml.org,2002:float", re.compile(r"[\d.]+[eE][-+]?\d+$"), None)


def variant(name: str, entry: dict[str, Any]) -> tuple[str, dict[str, Any]]:
    """Split an entry under `methods` into the method, by default its name, and its parameters."""
    parameters = dict(entry)
    method = parameters.pop("method", name)
    module_of(method)
    return method, parameters


def dataset_of(name: str, entry: dict[str, Any]) -> Dataset:
    """Check an entry under `datasets`."""
    dataset = checked(Dataset, name, entry, name=name)
    if not dataset.file and (dataset.catalog or name) not in catalog():
        refusal = unknown("dataset", dataset.catalog or name, catalog())
        raise CoveyError(f"{refusal} For a file of your own, write `{name}: {{file: PATH}}`.")
    return dataset
