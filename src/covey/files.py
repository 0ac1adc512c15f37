"""Where Covey keeps files, and how it writes them whole or not at all."""

import hashlib
import json
import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock
from platformdirs import user_cache_path

#: Lists the files that Covey wrote in a result folder.
MANIFEST = ".covey.json"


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


def folder_stamp(folder: Path, pattern: str = "*") -> list[Any]:
    """Return something that changes when a file in `folder` does."""
    files = sorted(path for path in folder.rglob(pattern) if path.is_file())
    return [(path.name, path.stat().st_size, path.stat().st_mtime_ns) for path in files]


def lock_on(path: Path) -> FileLock:
    """Return a lock on `path` between processes, which leaves no file beside it."""
    return FileLock(cache_folder() / "locks" / hash_of(str(path.resolve())), is_singleton=True)


def sync(path: Path) -> None:
    """Wait until a file is on the disk."""
    with path.open("rb+") as file:
        os.fsync(file.fileno())


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a path to write to, which replaces `path` only if the block succeeds."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{uuid.uuid4().hex[:8]}.part")
    try:
        yield draft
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
