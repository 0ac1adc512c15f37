"""What is asked of one trial, and the record that it leaves."""

import statistics
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from covey.disk.files import hash_of, read_json, write_json

PROTOCOLS = ("whole", "inductive-clustering", "classification")
_CIRCUMSTANCES: dict[str, Any] = {"git_commit": "", "seconds": {}, "peak_memory_mb": 0.0}


@dataclass(frozen=True)
class Trial:
    """One method on one dataset, over some seeds.

    Attributes
    ----------
    name
        What tables call it: the method, or a variant of it.
    protocol
        "whole" clusters every text. The others fit on `train_share` of the texts, then cluster or
        classify the vectors of the rest.
    held_out_k
        The clusters to make of the rest. By default `k`, with "classes" counted among the rest.
    timed
        Whether seconds and memory are measured. That turns the cache off, which would flatter them.
    keeps_model
        Whether the first seed's model is saved, with its report and assignments.
    regroups
        Whether the vectors are also scored under both k-means and spectral clustering.
    """

    dataset: str
    name: str
    method: str
    parameters: dict[str, Any]
    seeds: list[int]
    k: int | str | None = None
    protocol: str = "whole"
    train_share: float | None = None
    swept: dict[str, Any] = field(default_factory=dict)  # the values of a sweep that it takes
    held_out_k: int | str | None = None
    timed: bool = True
    keeps_model: bool = True
    regroups: bool = False

    @property
    def title(self) -> str:
        """Its name, with the swept values."""
        return " ".join([self.name, *(f"{name}={value}" for name, value in self.swept.items())])


@dataclass
class Result:
    """A trial's outcome. `scores` holds one value per seed; `error` is set if it failed."""

    trial: Trial
    data_hash: str
    code_hash: str
    git_commit: str = ""
    error: str = ""
    parameters: dict[str, Any] = field(default_factory=dict)  # the defaults included
    scores: dict[str, list[float]] = field(default_factory=dict)
    seconds: dict[str, float] = field(default_factory=dict)
    peak_memory_mb: float = 0.0
    curves: dict[str, list[float]] = field(default_factory=dict)

    @property
    def key(self) -> str:
        """A hash of everything that decides the outcome."""
        return hash_of([asdict(self.trial), self.data_hash, self.code_hash, bool(self.error)])

    def metrics(self) -> dict[str, float]:
        """Return each score's mean and standard deviation over seeds, and the costs."""
        if self.error:
            return {}
        metrics = {}
        for name, values in self.scores.items():
            metrics[name] = statistics.fmean(values)
            metrics[f"{name}_std"] = statistics.stdev(values) if len(values) > 1 else 0.0
        if self.seconds:
            metrics.update(seconds=sum(self.seconds.values()), peak_memory_mb=self.peak_memory_mb)
        return metrics

    def set_circumstances_apart(self, folder: Path) -> Result:
        """Write what differs from run to run to `folder`, and return the result without it."""
        write_json(folder / f"{self.key}.json", {n: getattr(self, n) for n in _CIRCUMSTANCES})
        return replace(self, **_CIRCUMSTANCES)

    def with_circumstances(self, folder: Path) -> Result:
        """Undo `set_circumstances_apart`, if this machine made the result."""
        file = folder / f"{self.key}.json"
        return replace(self, **read_json(file)) if file.exists() else self

    def write(self, folder: Path) -> None:
        """Write `result.json`, whose presence marks the folder as finished."""
        write_json(folder / "result.json", asdict(self))

    @classmethod
    def read(cls, folder: Path) -> Result:
        """Read what `write` wrote."""
        content = read_json(folder / "result.json")
        return cls(**content | {"trial": Trial(**content["trial"])})

    @classmethod
    def find(cls, folder: Path) -> Result | None:
        """Read the result in `folder`, if a trial has ended there."""
        return cls.read(folder) if (folder / "result.json").exists() else None
