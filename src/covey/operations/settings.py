"""The `ingest` and `schedules` sections of params.yaml. See docs/production.md."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from covey.errors import CoveyError, check_choice
from covey.experiments.settings import Settings
from covey.methods.registry import DEFAULT_METHOD, UPDATABLE, build_steps

METRICS = ("acc", "nmi", "ami", "ari", "silhouette")


@dataclass(frozen=True)
class Ingest:
    """Where files arrive, how they are read, and the model that takes them in."""

    model: str = "covey"
    inbox: str = "data/inbox"
    outbox: str = "data/outbox"
    settle_seconds: float = 30
    sheet: str | None = None
    text: str | Sequence[str] = ()
    label: str | None = None
    method: str = DEFAULT_METHOD
    method_params: dict[str, Any] | None = None
    k: int | None = None
    metric: str = "ami"
    held_out: str | None = None


@dataclass(frozen=True)
class Schedules:
    """When each deployment runs, as cron lines. None leaves it to be started by hand."""

    timezone: str = "UTC"
    ingest: str | None = "*/10 * * * *"
    compare: str | None = "0 3 * * 1"


def read_ingest(settings: Settings) -> Ingest:
    """Check the `ingest` section."""
    ingest = settings.section("ingest", Ingest)
    check_choice("metric", ingest.metric, METRICS)
    check_choice("method that can update:", ingest.method, UPDATABLE)
    build_steps(ingest.method, ingest.method_params or {})
    if not (isinstance(ingest.settle_seconds, int | float) and isinstance(ingest.k, int | None)):
        raise CoveyError("In `ingest`, settle_seconds and k must be numbers.")
    return ingest


def read_schedules(settings: Settings) -> Schedules:
    """Check the `schedules` section."""
    return settings.section("schedules", Schedules)
