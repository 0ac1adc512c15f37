"""The `ingest` and `schedules` sections of params.yaml. See docs/production.md."""

from typing import Any

from pydantic import Field
from pydantic.dataclasses import dataclass

from covey.experiments.sections import STRICT
from covey.messages.errors import check_choice
from covey.methods.registry import UPDATABLE
from covey.model.config import Config
from covey.reading.dataset import Columns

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
    method: str = Config.method
    method_params: dict[str, Any] | None = None
    k: int | None = Field(default=None, description="a whole number")
    metric: str = "ami"
    held_out: str | None = None

    def __post_init__(self) -> None:
        check_choice("metric", self.metric, METRICS)
        check_choice("method that can update:", self.method, UPDATABLE)
        self.config.new_method()  # refuses a wrong parameter before any file arrives

    @property
    def config(self) -> Config:
        """The settings of the first fit."""
        return Config.of(self.method_params, method=self.method, n_clusters=self.k)


@dataclass(frozen=True, config=STRICT)
class Schedules:
    """When each deployment runs, as cron lines. None leaves it to be started by hand."""

    timezone: str = "UTC"
    ingest: str | None = "*/10 * * * *"
    compare: str | None = "0 3 * * 1"
