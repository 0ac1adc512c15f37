"""Where Covey keeps files, how it writes them whole or not at all, and how it takes turns."""

import hashlib
import json
import os
import sys
import threading
import uuid
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import takewhile
from pathlib import Path
from typing import Any, BinaryIO

from filelock import FileLock, lock_descriptor, unlock_descriptor
from platformdirs import user_cache_path
from xxhash import xxh3_128

#: Lists the files that Covey wrote in a result folder.
MANIFEST = ".covey.json"
#: Matches what `hash_of` returns, so that pruning deletes only what Covey named.
HASH_GLOB = "[0-9a-f]" * 20

_held: set[tuple[int, int, Path]] = set()  # the process, thread and folder of each lock


def cache_folder() -> Path:
    """Return the folder that COVEY_CACHE names, or the platform's user cache."""
    named = os.environ.get("COVEY_CACHE")
    return Path(named).expanduser() if named else user_cache_path("covey")


def hash_of(value: Any) -> str:
    """Return a short, stable hash of a JSON value."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:20]


def hash_of_file(path: Path) -> str:
    """Return the SHA-256 of a file's bytes."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def checksum_of(file: BinaryIO) -> str:
    """Return a checksum of the rest of a file: 32 characters, and far quicker than SHA-256."""
    checksum = xxh3_128()
    while block := file.read(2**18):
        checksum.update(block)
    return checksum.hexdigest()


def checksum_of_file(path: Path) -> str:
    """Return the checksum of a file's bytes."""
    with path.open("rb") as file:
        return checksum_of(file)


def folder_stamp(folder: Path, pattern: str = "*") -> list[Any]:
    """Return something that changes when a file in `folder` does."""
    files = sorted(path for path in folder.rglob(pattern) if path.is_file())
    return [(path.name, path.stat().st_size, path.stat().st_mtime_ns) for path in files]


@contextmanager
def lock_on(path: Path) -> Iterator[None]:
    """Hold the folder `path` against other threads, processes and users. A holder may ask again.

    The lock is on the folder itself, so it leaves no file and needs no right to write. A missing
    folder is made, and goes again if the block leaves it empty.
    """
    folder = path.resolve()
    holder = os.getpid(), threading.get_ident(), folder
    with ExitStack() as lock:
        while holder not in _held:
            if _acquire(folder, lock):
                _held.add(holder)
                lock.callback(_held.remove, holder)
            else:
                lock.close()
        yield


def _acquire(folder: Path, lock: ExitStack) -> bool:
    """Wait for a folder until `lock` closes. Return False if its last holder removed it."""
    missing = list(takewhile(lambda part: not part.exists(), (folder, *folder.parents)))
    if missing:
        with suppress(FileExistsError):
            folder.mkdir(parents=True)
    try:
        if sys.platform == "win32":  # which cannot lock a folder
            lock.enter_context(FileLock(folder.with_name(f".{folder.name}.lock")))
            acquired = folder.exists()
        else:
            descriptor = os.open(folder, os.O_RDONLY)
            lock.callback(os.close, descriptor)
            lock_descriptor(descriptor)
            lock.callback(unlock_descriptor, descriptor)
            acquired = os.path.samestat(os.fstat(descriptor), folder.stat())
    except FileNotFoundError:
        return False
    if acquired:
        lock.callback(_remove_empty, missing)
    return acquired


def _remove_empty(folders: list[Path]) -> None:
    with suppress(OSError):
        for folder in folders:
            folder.rmdir()


def sync(path: Path) -> None:
    """Wait until a file is on the disk."""
    with path.open("rb+") as file:
        os.fsync(file.fileno())


@contextmanager
def replacing(path: Path, durable: bool = True) -> Iterator[Path]:
    """Yield a path to write to, which replaces `path` only if the block succeeds.

    A `durable` file is on the disk first, so that a power cut cannot leave it damaged.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{uuid.uuid4().hex[:8]}.part")
    try:
        yield draft
        if durable:
            sync(draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write_json(path: Path, value: Any) -> None:
    """Write a JSON file atomically."""
    with replacing(path) as draft:
        draft.write_text(json.dumps(value, indent=1) + "\n", encoding="utf-8")


def read_json(path: Path) -> Any:
    """Read a JSON file."""
    return json.loads(path.read_bytes())
