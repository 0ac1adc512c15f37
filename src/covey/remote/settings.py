"""The `dask` and `shards` sections of params.yaml. See docs/scale.md."""

from typing import Annotated

from pydantic import Field
from pydantic.dataclasses import dataclass

from covey.experiments.sections import STRICT
from covey.reading.dataset import Columns

_Place = Annotated[str, Field(min_length=1, description="a path or an fsspec address")]


@dataclass(frozen=True, config=STRICT)
class Dask:
    """The scheduler's address, or None to work in this process, and storage that all can reach."""

    scheduler: str | None = Field(default=None, description="an address such as tcp://HOST:8786")
    storage: _Place = ".work/shared"


@dataclass(frozen=True, config=STRICT)
class Shards:
    """The files that a model labels, and where their results go."""

    model: Annotated[str, Field(min_length=1, description="a folder or models:/NAME@champion")]
    files: _Place
    out: _Place
    text: Columns = ()
    encoding: str | None = None
    vectors: bool = False
