"""The base of every step, and the register of steps by the names under which models save them."""

from dataclasses import dataclass, fields
from enum import StrEnum
from typing import Any, ClassVar

from covey.steps.state import State

DEFAULT_RANK = 30

_REGISTERED: dict[str, type[Step]] = {}


class Stage(StrEnum):
    """The kind of work that a step does. The pipeline has one task for each."""

    PREPROCESS = "preprocess"
    ENCODE = "encode"
    GRAPH_BUILD = "graph build"
    NMF = "NMF"
    ENCODER_TRAINING = "encoder training"
    BASELINES = "baselines"
    GROUPING = "grouping"


@dataclass(eq=False)
class Step:
    """One step of a method.

    Dataclass fields are its parameters. Attributes that end in `_` are what it learned, and hold
    only arrays and JSON values, so that one piece of code saves every step.
    """

    #: Shown in progress bars and stored in saved models, so no two steps may share one.
    name: ClassVar[str]
    stage: ClassVar[Stage]
    #: The words of the texts that it learned, if any. Secrets among them never reach MLflow.
    words_ = list[str]()  # noqa: RUF012

    def __init_subclass__(cls) -> None:
        if "name" in vars(cls):
            _REGISTERED[cls.name] = cls

    def fit(self, state: State) -> State:
        """Learn from the training texts and return their state with this step's fields added."""
        return self.transform(state)

    def transform(self, state: State) -> State:
        """Add this step's fields for unseen texts, each independently of the others."""
        raise NotImplementedError

    def update(self, state: State) -> State:
        """Learn from more texts, and add this step's fields for them and all texts before them.

        Only a method that `retrains` calls this.
        """
        return self.transform(state)

    def loss_curves(self) -> dict[str, list[float]]:
        """Return each loss by epoch, for a step that has trained a network."""
        return {}

    def parameters(self) -> dict[str, Any]:
        """Return the parameters, as they are saved."""
        return {item.name: getattr(self, item.name) for item in fields(self)}

    def saved(self) -> dict[str, Any]:
        """Return all that `restored` needs, as arrays and JSON values."""
        learned = {name: value for name, value in vars(self).items() if name.endswith("_")}
        return {"name": self.name, "parameters": self.parameters(), "learned": learned}


def restored(saved: dict[str, Any]) -> Any:
    """Undo `Step.saved`. The module that defines the step must have been imported."""
    if not all(name.endswith("_") for name in saved["learned"]):
        raise ValueError(f"the step {saved['name']!r} holds something that it cannot have learned")
    step = _REGISTERED[saved["name"]](**saved["parameters"])
    vars(step).update(saved["learned"])
    return step


def rank_of(rank: int | None, state: State) -> int:
    """Return a step's rank or topic count: its own parameter, else k, else a fixed default."""
    return rank or state.n_clusters or DEFAULT_RANK
