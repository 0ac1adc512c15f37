"""Nested values with arrays in them, stored as one JSON file and one `.npz` file. No pickle.

The JSON file names the array file and is replaced last, so a crash at any point leaves the old
bundle or the new one. For the cache, the same values also go into one file with a checksum.
"""

import json
import re
from pathlib import Path
from tokenize import TokenError
from typing import Any, BinaryIO
from zipfile import BadZipFile

import numpy as np
import xxhash
from scipy import sparse

from covey.disk.files import checksum_of, lock_on, read_json, replacing, write_json

#: What reading damaged JSON or arrays can raise. NumPy parses an array's header as Python.
DAMAGE = (
    *(OSError, EOFError, ValueError, LookupError, TypeError, AttributeError),
    *(RuntimeError, SyntaxError, TokenError, BadZipFile),
)
_ARRAY_FILE = re.compile(r"arrays-[0-9a-f]{12}\.npz")
_CHECKSUM_BYTES = 32


def write_bundle(index: Path, content: dict[str, Any]) -> None:
    """Write `content` to the JSON file `index` and an array file in the same folder."""
    arrays: dict[str, Any] = {}
    packed = _pack(content, arrays)
    name = f"arrays-{_digest(arrays)}.npz"
    with lock_on(index.parent):
        with replacing(index.with_name(name)) as draft, draft.open("wb") as file:
            np.savez(file, allow_pickle=False, **arrays)
        write_json(index, {**packed, "arrays": name})
        _drop_arrays(index.parent, but=name)


def _digest(arrays: dict[str, Any]) -> str:
    """Equal content gets an equal name, so that DVC sees no change in a model made again."""
    digest = xxhash.xxh3_64()
    for name, array in arrays.items():
        digest.update(f"{name} {array.dtype} {array.shape}".encode())
        digest.update(np.ascontiguousarray(array).reshape(-1).view(np.uint8).data)
    return digest.hexdigest()[:12]


def move_bundle(index: Path, target: Path) -> None:
    """Move a bundle over the one at `target`. Can be repeated after a crash."""
    name = read_json(index)["arrays"]
    with lock_on(target.parent):
        for arrays in index.parent.glob("arrays-*.npz"):
            arrays.replace(target.with_name(arrays.name))
        index.replace(target)
        _drop_arrays(target.parent, but=name)


def _drop_arrays(folder: Path, but: str) -> None:
    for old in folder.iterdir():
        if old.name != but and _ARRAY_FILE.fullmatch(old.name):
            old.unlink()


def read_bundle(index: Path) -> dict[str, Any]:
    """Read what `write_bundle` wrote, without waiting for a writer."""
    packed = read_json(index)
    name = packed.pop("arrays")
    if not _ARRAY_FILE.fullmatch(name):
        raise ValueError(f"{name!r} is not the name of an array file")
    try:
        with index.with_name(name).open("rb") as file, np.load(file, allow_pickle=False) as arrays:
            return _unpack(packed, arrays)
    except FileNotFoundError:
        if read_json(index)["arrays"] == name:
            raise
        return read_bundle(index)  # it was replaced between the two reads


def write_checked(file: BinaryIO, value: Any) -> None:
    """Write a value behind its checksum, to a file that is open for reading too."""
    arrays: dict[str, Any] = {}
    layout = np.frombuffer(json.dumps(_pack(value, arrays)).encode(), np.uint8)
    file.seek(_CHECKSUM_BYTES)
    np.savez(file, allow_pickle=False, layout=layout, **arrays)
    file.seek(_CHECKSUM_BYTES)
    checksum = checksum_of(file)
    file.seek(0)
    file.write(checksum.encode())


def read_checked(path: Path) -> Any:
    """Read what `write_checked` wrote. A damaged `.npz` alone can open with arrays missing."""
    with path.open("rb") as file:
        if file.read(_CHECKSUM_BYTES) != checksum_of(file).encode():
            raise ValueError(f"{path} is damaged")
        file.seek(_CHECKSUM_BYTES)
        with np.load(file, allow_pickle=False) as arrays:
            return _unpack(json.loads(arrays["layout"].tobytes()), arrays)


def _pack(value: Any, arrays: dict[str, Any]) -> Any:
    if isinstance(value, np.ndarray):
        name = f"a{len(arrays)}"
        arrays[name] = value
        return {"$array": name}
    if sparse.issparse(value):
        csr = value.tocsr()
        return {"$csr": _pack([csr.data, csr.indices, csr.indptr, csr.shape], arrays)}
    if isinstance(value, dict):
        return {key: _pack(item, arrays) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [item if type(item) is str else _pack(item, arrays) for item in value]
    return value.item() if isinstance(value, np.generic) else value


def _unpack(value: Any, arrays: Any) -> Any:
    if isinstance(value, list):
        return [item if type(item) is str else _unpack(item, arrays) for item in value]
    if not isinstance(value, dict):
        return value
    if "$array" in value:
        return arrays[value["$array"]]
    if "$csr" in value:
        *parts, shape = _unpack(value["$csr"], arrays)
        matrix = sparse.csr_matrix(tuple(parts), shape=tuple(shape))
        matrix.check_format()  # compiled loops trust these indices
        return matrix
    return {key: _unpack(item, arrays) for key, item in value.items()}
