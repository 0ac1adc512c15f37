"""Keep each encoder's export in the cache, and make it again if it is missing or damaged."""

import atexit
import logging
import os
import platform
import re
import shutil
import tempfile
from contextlib import suppress
from dataclasses import asdict, dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from covey.disk.bundle import DAMAGE
from covey.disk.disk_cache import mark_used
from covey.disk.files import (
    HASH_GLOB,
    cache_folder,
    checksum_of_file,
    folder_stamp,
    hash_of,
    lock_on,
    read_json,
    write_json,
)
from covey.encoders.original import load_original
from covey.encoders.probe import Profile

_VERSION = "v3"
_RECORD = "export.json"
_FILES = ("model.onnx", "tokenizer.json", "weights.bin")
_MOST_EXPORTS = 12

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Export:
    """An intact export. `flaw` says why it cannot stand in for the original, if it cannot."""

    folder: Path
    checksum: str
    profile: Profile
    flaw: str | None


def export_of(name: str, revision: str | None = None) -> Export:
    """Return the export of a model: of `revision`, or else of whichever was here at first use."""
    key = export_key(name, revision)
    folder = cache_folder() / "encoders" / key
    if export := _intact(folder):
        return export
    try:
        return _make(name, revision, folder)
    except OSError as error:
        return _make(name, revision, _temporary_cache(folder.parent, error.strerror) / key)


def export_key(name: str, revision: str | None = None) -> str:
    """Return the name of an export's folder, which changes if the files of a model's folder do."""
    # The check against the original holds for one kind of processor only.
    simd = np.show_config(mode="dicts").get("SIMD Extensions")
    files = folder_stamp(Path(name)) if Path(name).is_dir() else []
    key = hash_of([name, revision, files, platform.machine(), simd])
    return f"{re.sub(r'[^A-Za-z0-9.-]', '_', Path(name).name)}-{_VERSION}-{key}"


def prune_exports(root: Path, keep: int) -> None:
    """Drop all but the `keep` exports used last, and the exports and locks of other releases."""
    current = sorted(root.glob(f"*-{_VERSION}-{HASH_GLOB}"), key=os.path.getmtime, reverse=True)
    for folder in set(root.glob(f"*-{HASH_GLOB}")) - set(current[:keep]):
        shutil.rmtree(folder, ignore_errors=True)
    locks = root.with_name("locks")
    with suppress(OSError):
        for lock in locks.glob(HASH_GLOB):
            lock.unlink()
        locks.rmdir()


def _make(name: str, revision: str | None, folder: Path) -> Export:
    with lock_on(folder):
        if made_meanwhile := _intact(folder):
            return made_meanwhile
        for file in (_RECORD, *_FILES):
            (folder / file).unlink(missing_ok=True)
        logger.info("Preparing the encoder %s. This happens once.", name)
        original = load_original(name, revision)
        from covey.encoders.export import export

        profile, flaw = original.profile, export(original, folder)
        if flaw:
            for file in _FILES:
                (folder / file).unlink(missing_ok=True)
        record = {"encoder": name, "profile": asdict(profile), "flaw": flaw}
        checksum = _checksum(folder, record)
        write_json(folder / _RECORD, record | {"checksum": checksum})
    with suppress(OSError):  # another run is pruning
        prune_exports(folder.parent, _MOST_EXPORTS)
    return Export(folder, checksum, profile, flaw)


def _intact(folder: Path) -> Export | None:
    try:
        return _checked(folder, hash_of(folder_stamp(folder)))
    except DAMAGE:
        return None


@lru_cache(maxsize=_MOST_EXPORTS)
def _checked(folder: Path, stamp: str) -> Export:
    """Read all of an export. With `stamp`, a process does so again only if a file has changed."""
    record = read_json(folder / _RECORD)
    checksum = record.pop("checksum")
    if checksum != _checksum(folder, record):
        raise ValueError(f"{folder} is damaged")
    mark_used(folder)
    return Export(folder, checksum, Profile(**record["profile"]), record["flaw"])


def _checksum(folder: Path, record: dict[str, Any]) -> str:
    files = () if record["flaw"] else _FILES
    return hash_of([record, [checksum_of_file(folder / file) for file in files]])


@cache
def _temporary_cache(unwritable: Path, reason: str | None) -> Path:
    logger.warning(
        "Cannot write to %s (%s), so every run prepares the encoder again. Set COVEY_CACHE to a "
        "folder that can be written.",
        unwritable,
        reason,
    )
    folder = Path(tempfile.mkdtemp(prefix="covey-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return folder / "encoders"
