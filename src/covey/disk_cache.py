"""A bounded folder of arrays that can be worked out again. It holds no text.

An entry never changes, so runs share the folder without a lock.
"""

import hashlib
import io
import json
import logging
import os
from collections.abc import Callable
from contextlib import suppress
from functools import cache, wraps
from pathlib import Path
from typing import Any, BinaryIO, TypeVar, cast

import numpy as np
from scipy import sparse

from covey.errors import CoveyError
from covey.files import cache_folder, folder_stamp, replacing

Work = TypeVar("Work", bound=Callable[..., tuple[Any, ...]])

VARIABLE = "COVEY_VECTOR_CACHE_MB"
DEFAULT_MB = 2000
_MIN_ROWS = 500  # fewer are worked out as soon as they are stored
_MOST_ENTRIES = 1000  # unless they are large: every run looks at each one

logger = logging.getLogger(__name__)


def limit_mb() -> int:
    """Return the most that the cache may hold. 0 turns it off."""
    value = os.environ.get(VARIABLE, "").strip() or str(DEFAULT_MB)
    if not value.isdecimal():
        raise CoveyError(f"{VARIABLE} must be a whole number of megabytes, not {value!r}.")
    return int(value)


def folder() -> Path:
    """Return the folder that holds the entries, in one subfolder for each kind."""
    return cache_folder() / "vectors"


def entries(kind: str = "*") -> list[Path]:
    """Return the files of one kind, or of all."""
    return sorted(folder().glob(f"{kind}/[!.]*"), key=str)


def store(path: Path, write: Callable[[BinaryIO], object]) -> None:
    """Add an entry, and make room for it. A full or read-only disk fails no run."""
    try:
        with replacing(path) as draft, draft.open("wb") as file:
            write(file)
        trim(limit_mb())
    except OSError as error:
        _warn_once(f"Cannot add to the cache in {folder()}: {error.strerror}")


@cache
def _warn_once(message: str) -> None:
    logger.warning(message)


def trim(megabytes: int) -> None:
    """Drop the entries that were used longest ago, until the rest fit."""
    room, most = megabytes * 10**6, max(_MOST_ENTRIES, megabytes // 10)
    with suppress(FileNotFoundError):  # another run is trimming
        stats = {entry: entry.stat() for entry in entries()}
        for kept, entry in enumerate(sorted(stats, key=lambda own: -stats[own].st_mtime_ns)):
            room -= stats[entry].st_size
            if room < 0 or kept >= most:
                entry.unlink()


def remembered(work: Work) -> Work:
    """Keep the arrays that a pure function returns, if its first argument has many rows.

    The key is a hash of the arguments, which are arrays or JSON values, and of Covey's own files.
    """

    @wraps(work)
    def look_up(*arguments: Any) -> tuple[Any, ...]:
        if arguments[0].shape[0] < _MIN_ROWS or not limit_mb():
            return work(*arguments)
        key = _digest(_code_stamp(), work.__module__, work.__qualname__, *arguments)
        path = folder() / "results" / key
        arrays: tuple[Any, ...] = ()
        with suppress(OSError):  # there is none, or the folder is read-only
            arrays = _unpacked(path.read_bytes())
            os.utime(path)
        if not arrays:
            arrays = work(*arguments)
            store(path, lambda file: file.write(_packed(arrays)))
        return arrays

    return cast(Work, look_up)


def _packed(arrays: tuple[Any, ...]) -> bytes:
    """Return an .npz file behind its hash, since a damaged one can open with arrays missing."""
    np.savez(content := io.BytesIO(), *arrays, allow_pickle=False)
    return hashlib.sha256(content.getbuffer()).digest() + content.getbuffer()


def _unpacked(entry: bytes) -> tuple[Any, ...]:
    digest, content = entry[:32], entry[32:]
    if hashlib.sha256(content).digest() != digest:
        return ()
    return tuple(np.load(io.BytesIO(content), allow_pickle=False).values())


@cache
def _code_stamp() -> list[Any]:
    return folder_stamp(Path(__file__).parent, "*.py")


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
