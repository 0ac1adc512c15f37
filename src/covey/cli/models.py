"""The commands that look after models, in folders or in MLflow's registry, and the cache."""

from argparse import Namespace
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from covey.disk import disk_cache
from covey.disk.files import cache_folder
from covey.messages.errors import CoveyError

if TYPE_CHECKING:
    from covey.model.model import Model

REGISTERED = "models:"


def need_mlflow(what: str) -> None:
    """Refuse `what` if the pipeline extra is not installed."""
    if not find_spec("mlflow"):
        raise CoveyError(f"{what} needs MLflow. Install Covey with its `pipeline` extra.")


def load(place: str) -> Model:
    """Read a model from a folder or from `models:/NAME@champion`."""
    if not place.startswith(REGISTERED):
        from covey.model.saving.storage import load_model

        return load_model(Path(place))
    need_mlflow(place)
    from covey.tracking.registry import load_registered

    return load_registered(place)


def rollback(arguments: Namespace) -> None:
    """Give the champion alias back to an earlier version."""
    need_mlflow("covey rollback")
    from covey.tracking.registry import Registry
    from covey.tracking.store import open_store

    with open_store(create=False) as store:
        version = Registry(store, arguments.name).roll_back(arguments.to)
    print(f"Version {version.version} is the champion of {arguments.name}.")


def cache(arguments: Namespace) -> None:
    """Show the vector cache, or clear it with all else that Covey can work out again."""
    if arguments.clear:
        from covey.encoders.export_cache import prune_exports
        from covey.encoders.word_vectors import clear_word_vectors

        for entry in disk_cache.folder().glob("*/*"):
            entry.unlink(missing_ok=True)
        prune_exports(cache_folder() / "encoders", keep=0)
        clear_word_vectors()
    size = sum(entry.stat().st_size for entry in disk_cache.entries()) / 10**6
    print(f"{disk_cache.folder()}: {size:,.1f} MB of at most {disk_cache.limit_mb():,}")
    print(f"{disk_cache.VARIABLE} sets the limit, and 0 turns the cache off.")


def edit_champion(
    place: str, change: Callable[[Model], Model], summary: Callable[[Model, Model], str]
) -> str:
    """Register an edited champion, and return what was done, in words."""
    need_mlflow(place)
    from covey.tracking.registry import CHAMPION, Registry, parse_uri
    from covey.tracking.store import open_store

    name, which = parse_uri(place)
    if which != CHAMPION:
        raise CoveyError(f"Only the champion can be edited. Write models:/{name}@champion.")
    with open_store(create=False) as store:
        title, version = Registry(store, name).edit(change, summary)
    return f"{title} Version {version.version} is the champion of {name}."
