"""Fit a step once for all the methods and seeds that give it the same input."""

import hashlib
import time
from dataclasses import fields, replace
from pathlib import Path

from covey.bundle import read_bundle, write_bundle
from covey.experiments.fingerprint import code_hash, files_stamp
from covey.files import hash_of
from covey.steps import State, Step


class SharedSteps:
    """A runner for one fit, which keeps the results of steps that declare `reads` in `folder`.

    Attributes
    ----------
    seconds
        What each step took when it was computed, so that sharing flatters no method.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.seconds: dict[str, float] = {}
        self._origins: dict[str, str] = {}  # for each state field, a hash of how it came to be

    def __call__(self, step: Step, state: State) -> State:
        if not self._origins:
            self._origins = {
                "texts": hash_of(state.texts),
                "seed": str(state.seed),
                "n_clusters": str(state.n_clusters),
                "embeddings": hashlib.sha256(state.embeddings.tobytes()).hexdigest(),
            }
        key = self._key(step)
        index = self.folder / key / "step.json"
        if step.reads and index.exists():
            outcome = read_bundle(index)
            vars(step).update(outcome["learned"])
        else:
            # With the other fields hidden, a wrong `reads` fails and shares no wrong result.
            before = State(**{n: getattr(state, n) for n in step.reads}) if step.reads else state
            started = time.perf_counter()
            after = step.fit(before)
            outcome = {
                "seconds": time.perf_counter() - started,
                "learned": step.learned(),
                "added": {
                    item.name: getattr(after, item.name)
                    for item in fields(State)
                    if getattr(after, item.name) is not getattr(before, item.name)
                },
            }
            if step.reads:
                write_bundle(index, outcome)
        self.seconds[step.name] = self.seconds.get(step.name, 0) + outcome["seconds"]
        self._origins |= dict.fromkeys(outcome["added"], key)
        return replace(state, **outcome["added"])

    def _key(self, step: Step) -> str:
        inputs = {name: self._origins.get(name) for name in step.reads or self._origins}
        parameters = step.parameters()
        kind = type(step)
        return hash_of(
            [
                kind.__name__,
                code_hash(kind.__module__),
                parameters,
                files_stamp(parameters.values()),
                inputs,
            ]
        )
