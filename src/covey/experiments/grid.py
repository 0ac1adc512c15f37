"""An entry under `experiments` in params.yaml, spelt out as trials."""

from dataclasses import replace
from itertools import product
from typing import Any

from pydantic import Field
from pydantic.dataclasses import dataclass

from covey.experiments.results import PROTOCOLS, Trial
from covey.experiments.sections import STRICT, Entries, Seeds, checked
from covey.experiments.settings import Settings, dataset_of, variant
from covey.messages.errors import CoveyError, check_choice
from covey.model.config import Config
from covey.reading.dataset import Dataset


@dataclass(frozen=True, config=STRICT)
class Experiment:
    """Trials to compare. See docs/pipeline.md for the settings."""

    name: str
    datasets: Entries
    methods: Entries
    seeds: Seeds
    protocol: str = "whole"
    train_shares: list[float | int] = Field(
        default_factory=lambda: [0.9], description="a list of numbers, as in [0.5, 0.9]"
    )
    sweep: dict[str, list[Any]] = Field(
        default_factory=dict, description="a list of values for each parameter, as in {k: [5, 9]}"
    )
    contrast: list[str] = Field(default_factory=list, description="a list of some of its methods")
    timed: bool = True
    regroup: bool = False

    def __post_init__(self) -> None:
        check_choice("protocol", self.protocol, PROTOCOLS)
        are_methods = len(set(self.contrast) & set(self.methods)) == len(self.contrast) > 1
        if self.contrast and (self.protocol != "whole" or self.sweep or not are_methods):
            raise CoveyError(
                f"In {self.name}, contrast takes two or more of its methods, on whole corpora, "
                "with no sweep."
            )
        for trial in self.trials():  # refuses a wrong parameter now, not an hour in
            Config.of(trial.parameters, method=trial.method).new_method()

    def dataset(self, name: str) -> Dataset:
        entry = {key: value for key, value in self.datasets[name].items() if key != "seeds"}
        return dataset_of(name, entry)

    def trials(self) -> list[Trial]:
        """Return the grid: datasets x shares x methods x swept values.

        Each method keeps the model of its first trial.
        """
        shares = [None] if self.protocol == "whole" else self.train_shares
        sweeps = [
            dict(zip(self.sweep, values, strict=True)) for values in product(*self.sweep.values())
        ]
        grid = [self._trial(*cell) for cell in product(self.datasets, shares, self.methods, sweeps)]
        firsts = {trial.name: trial for trial in reversed(grid)}
        return [replace(trial, keeps_model=trial is firsts[trial.name]) for trial in grid]

    def _trial(self, dataset: str, share: float | None, name: str, swept: dict[str, Any]) -> Trial:
        listed = self.datasets[dataset].get("seeds", self.seeds)
        seeds = checked(_DatasetSeeds, dataset, {"seeds": listed}).seeds
        method, parameters = variant(name, self.methods[name] | swept)
        k = self.dataset(dataset).k
        if self.protocol == "inductive-clustering":  # its own k applies to the held-out texts
            held_out_k = parameters.pop("k", None)
        else:
            k, held_out_k = parameters.pop("k", k), None
        return Trial(
            *(dataset, name, method, parameters, seeds, k, self.protocol, share, swept),
            held_out_k=held_out_k,
            timed=self.timed,
            regroups=self.regroup,
        )


@dataclass(frozen=True, config=STRICT)
class _DatasetSeeds:
    seeds: Seeds


@dataclass(frozen=True, config=STRICT)
class _Listing:
    experiments: Entries


def read_experiments(settings: Settings, names: list[str]) -> list[Experiment]:
    """Check the named experiments, or all. They take what they leave out from the comparison."""
    section = {"experiments": settings.sections.get("experiments")}
    entries = checked(_Listing, "params.yaml", section).experiments
    defaults = {"datasets": settings.datasets, "methods": settings.methods, "seeds": settings.seeds}
    for name in names:
        check_choice("experiment", name, entries)
    return [
        checked(Experiment, name, defaults | entries[name], name=name) for name in names or entries
    ]
