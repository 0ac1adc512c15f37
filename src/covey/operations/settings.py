"""The `ingest` and `schedules` sections of params.yaml. See docs/production.md."""

from typing import Any

from pydantic import Field
from pydantic.dataclasses import dataclass

from covey.errors import check_choice
from covey.experiments.sections import STRICT
from covey.methods.registry import DEFAULT_METHOD, UPDATABLE, build_steps
from covey.reading.corpus import Columns

METRICS = ("acc", "nmi", "ami", "ari", "silhouette")


@dataclass(frozen=True, config=STRICT)
class Ingest:
    """Where files arrive, how they are read, and the model that takes them in."""

    model: str = "covey"
    inbox: str = "data/inbox"
    outbox: str = "data/outbox"
    settle_seconds: float = 30
    sheet: str | None = None
    text: Columns = ()
    label: str | None = None
    encoding: str | None = None
    method: str = DEFAULT_METHOD
    method_params: dict[str, Any] | None = None
    k: int | None = Field(default=None, description="a whole number")
    metric: str = "ami"
    held_out: str | None = None

    def __post_init__(self) -> None:
        check_choice("metric", self.metric, METRICS)
        check_choice("method that can update:", self.method, UPDATABLE)
        build_steps(self.method, self.method_params or {})


@dataclass(frozen=True, config=STRICT)
class Schedules:
    """When each deployment runs, as cron lines. None leaves it to be started by hand."""

    timezone: str = "UTC"
    ingest: str | None = "*/10 * * * *"
    compare: str | None = "0 3 * * 1"
