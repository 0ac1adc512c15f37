"""The `dask` and `shards` sections of params.yaml. See docs/scale.md."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from covey.errors import CoveyError
from covey.experiments.settings import Settings
from covey.remote.storage import absolute


@dataclass(frozen=True)
class Dask:
    """The scheduler's address, or None to work in this process, and storage that all can reach."""

    scheduler: str | None = None
    storage: str = ".work/shared"


@dataclass(frozen=True)
class Shards:
    """The files that a model labels, and where their results go."""

    model: str = ""
    files: str = ""
    out: str = ""
    text: str | Sequence[str] = ()
    vectors: bool = False


def read_dask(settings: Settings) -> Dask:
    """Check the `dask` section."""
    dask = settings.section("dask", Dask)
    if not isinstance(dask.scheduler, str | None):
        raise CoveyError("In `dask`, scheduler must be an address such as tcp://HOST:8786.")
    return replace(dask, storage=_address("dask", "storage", dask.storage))


def read_shards(settings: Settings) -> Shards:
    """Check the `shards` section."""
    shards = settings.section("shards", Shards)
    if not (shards.model and isinstance(shards.model, str)):
        raise CoveyError(
            "`shards` in params.yaml needs a model: a folder or models:/NAME@champion."
        )
    names = shards.text if isinstance(shards.text, list | tuple) else [shards.text]
    if not all(isinstance(name, str) for name in names):
        raise CoveyError("In `shards`, text must be a column's name in quotes, or a list of them.")
    files, out = (_address("shards", name, getattr(shards, name)) for name in ("files", "out"))
    return replace(shards, files=files, out=out)


def _address(section: str, name: str, url: object) -> str:
    if not (url and isinstance(url, str)):
        raise CoveyError(f"`{section}` in params.yaml needs `{name}`: a path or an fsspec address.")
    try:
        return absolute(url)
    except (ValueError, ImportError) as error:
        raise CoveyError(f"Cannot use {url} as `{name}` in `{section}`: {error}") from None
