"""A bounded folder of arrays that can be worked out again. It holds no text.

An entry never changes, so runs share the folder without a lock. Each has a checksum, so a damaged
one is worked out again and none need wait for the disk.
"""

import atexit
import hashlib
import json
import logging
import os
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache, wraps
from pathlib import Path
from typing import Any, BinaryIO, cast

import numpy as np
from scipy import sparse

import covey
from covey.disk.bundle import DAMAGE, read_checked, write_checked
from covey.disk.files import cache_folder, folder_stamp, replacing
from covey.messages.errors import CoveyError

VARIABLE = "COVEY_VECTOR_CACHE_MB"
DEFAULT_MB = 2000
_MIN_ROWS = 500  # fewer are worked out as soon as they are stored
_MOST_ENTRIES = 1000  # unless they are large: every run looks at each one
_MOST_OVERFLOW = 0.1  # the share of the limit that a process may add before it trims

_turned_off: ContextVar[bool] = ContextVar("cache turned off", default=False)
_untrimmed_bytes: Counter[Path] = Counter()

logger = logging.getLogger(__name__)


def limit_mb() -> int:
    """Return the most that the cache may hold. 0 turns it off."""
    value = os.environ.get(VARIABLE, "").strip() or str(DEFAULT_MB)
    if not value.isdecimal():
        raise CoveyError(f"{VARIABLE} must be a whole number of megabytes, not {value!r}.")
    return 0 if _turned_off.get() else int(value)


@contextmanager
def turned_off() -> Iterator[None]:
    """Neither read nor add results or vectors in a block, or in threads it starts by `cores`."""
    token = _turned_off.set(True)
    try:
        yield
    finally:
        _turned_off.reset(token)


def folder() -> Path:
    """Return the folder that holds the entries, in one subfolder for each kind."""
    return cache_folder() / "vectors"


def entries(kind: str = "*") -> list[Path]:
    """Return the files of one kind, or of all."""
    return sorted(folder().glob(f"{kind}/[!.]*"), key=str)


def write_if_possible(path: Path, write: Callable[[BinaryIO], object]) -> int:
    """Write a file of the cache and return its size. A full or read-only disk fails no run."""
    try:
        with replacing(path, durable=False) as draft, draft.open("wb+") as file:
            write(file)
            return file.seek(0, os.SEEK_END)
    except OSError as error:
        _warn_once(f"Cannot add to the cache in {cache_folder()}: {error.strerror}")
        return 0


@cache
def _warn_once(message: str) -> None:
    logger.warning(message)


def store(path: Path, write: Callable[[BinaryIO], object]) -> None:
    """Add an entry. Room is made at exit, or sooner in a process that adds much."""
    root, megabytes = folder(), limit_mb()
    room, size = megabytes * 10**6, write_if_possible(path, write)
    _trim_at_exit(root, megabytes)
    _untrimmed_bytes[root] += max(size, room // _most_entries(megabytes))
    if _untrimmed_bytes[root] > _MOST_OVERFLOW * room:
        _untrimmed_bytes[root] = 0
        trim(root, megabytes)


@cache
def _trim_at_exit(root: Path, megabytes: int) -> None:
    atexit.register(trim, root, megabytes)


def _most_entries(megabytes: int) -> int:
    return max(_MOST_ENTRIES, megabytes // 10)


def trim(root: Path, megabytes: int) -> None:
    """Drop the entries used longest ago, and drafts of killed runs alike, until the rest fit."""
    room = megabytes * 10**6
    with suppress(OSError):  # another run is trimming, or the folder is read-only
        stats = {entry: entry.stat() for entry in root.glob("*/*")}
        for kept, entry in enumerate(sorted(stats, key=lambda path: -stats[path].st_mtime_ns)):
            room -= stats[entry].st_size
            if room <= 0 or kept >= _most_entries(megabytes):
                entry.unlink()


def mark_used(path: Path) -> None:
    """Put an entry last in line to be dropped, unless the cache is read-only."""
    with suppress(OSError):
        os.utime(path)


def remembered[Work: Callable[..., Any]](work: Work) -> Work:
    """Keep what a pure function returns, if its first argument has many rows.

    It may return an array, a CSR matrix, or a tuple of those and JSON values. The key is a hash of
    the arguments, which are arrays, sparse matrices or JSON values, and of Covey's own files.
    """

    @wraps(work)
    def look_up(*arguments: Any) -> Any:
        if arguments[0].shape[0] < _MIN_ROWS or not limit_mb():
            return work(*arguments)
        key = _digest(_code_stamp(), work.__module__, work.__qualname__, *arguments)
        path = folder() / "results" / key
        with suppress(*DAMAGE):  # a missing entry too
            result = read_checked(path)
            mark_used(path)
            return tuple(result) if isinstance(result, list) else result
        result = work(*arguments)
        store(path, lambda file: write_checked(file, result))
        return result

    return cast(Work, look_up)


@cache
def _code_stamp() -> list[Any]:
    return folder_stamp(Path(covey.__file__).parent, "*.py")


def _digest(*values: Any) -> str:
    digest = hashlib.sha256()
    for value in values:
        if sparse.issparse(value):
            rows = value.tocsr()
            value = _digest(rows.shape, rows.data, rows.indices, rows.indptr)
        elif isinstance(value, np.ndarray):
            content = hashlib.sha256(np.ascontiguousarray(value).data).hexdigest()
            value = [value.dtype.str, value.shape, content]
        digest.update(json.dumps([value], default=np.generic.item).encode())
    return digest.hexdigest()[:32]
