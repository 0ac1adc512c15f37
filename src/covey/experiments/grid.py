"""An entry under `experiments` in params.yaml, spelt out as trials."""

from dataclasses import dataclass
from itertools import product
from typing import Any

from covey.errors import CoveyError, check_choice
from covey.experiments.results import PROTOCOLS, Trial
from covey.experiments.settings import Settings, check_keys, dataset_of, entries, seeds_of, variant
from covey.methods.registry import build_steps
from covey.reading.corpus import Dataset

_KEYS = ["datasets", "methods", "seeds", "protocol", "train_shares", "sweep", "contrast"]


@dataclass(frozen=True)
class Experiment:
    """Trials to compare. `contrast` names two methods whose disagreements are listed."""

    name: str
    datasets: dict[str, Dataset]
    trials: list[Trial]
    contrast: list[str]


def read_experiment(settings: Settings, name: str) -> Experiment:
    """Check one experiment and return its grid: datasets x shares x methods x swept values."""
    known = entries(settings.sections, "experiments")
    check_choice("experiment", name, known)
    entry = known[name]
    check_keys(name, entry, _KEYS)
    protocol = entry.get("protocol", "whole")
    check_choice("protocol", protocol, PROTOCOLS)
    shares = [None] if protocol == "whole" else entry.get("train_shares", [0.9])
    sweep: dict[str, list[Any]] = entry.get("sweep", {})
    if not all(isinstance(values, list) for values in (shares, *sweep.values())):
        raise CoveyError(f"In {name}, train_shares and each swept parameter take a list of values.")
    methods = entries(entry, "methods") if "methods" in entry else settings.methods
    listed = (
        entries(entry, "datasets")
        if "datasets" in entry
        else entries(settings.sections, "datasets")
    )
    datasets, trials = {}, []
    for title, own in listed.items():
        seeds = seeds_of(own.get("seeds", entry.get("seeds", settings.seeds)))
        dataset = datasets[title] = dataset_of(
            title, {k: v for k, v in own.items() if k != "seeds"}
        )
        for share, label, values in product(shares, methods, product(*sweep.values())):
            method, parameters = variant(label, methods[label])
            swept = dict(zip(sweep, values, strict=True))
            parameters |= swept
            k = parameters.pop("k", dataset.k)
            if protocol == "inductive-clustering":
                k = dataset.k  # a swept k applies to the held-out texts, not to the fit
            build_steps(method, parameters)  # refuses a wrong parameter now, not an hour in
            trials.append(Trial(title, label, method, parameters, seeds, k, protocol, share, swept))
    contrast = entry.get("contrast", [])
    if contrast and (protocol != "whole" or sweep or len(set(contrast) & set(methods)) != 2):
        raise CoveyError(
            f"In {name}, contrast takes two of its methods, on whole corpora, with no sweep."
        )
    return Experiment(name, datasets, trials, contrast)
