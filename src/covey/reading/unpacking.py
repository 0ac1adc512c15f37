"""Get at the bytes of a file, however it is packed, within the limit on size."""

import gzip
import io
import re
import zipfile
from collections.abc import Container
from pathlib import Path, PurePath
from typing import IO

from covey.messages.errors import CoveyError
from covey.reading import limits

_BLOCK = 2**24


def suffix_of(path: PurePath) -> str:
    """Return the suffix that says what a file holds: .log for App.LOG.2.gz."""
    name = re.sub(r"(?<=\.log)[.-][\d-]+$", "", path.name.lower().removesuffix(".gz"))
    return ".mbox" if name == "mbox" else PurePath(name).suffix  # Apple Mail's name for it


def bytes_of(file: Path) -> bytes:
    """Return what a file holds, after any gzip."""
    limits.check_bytes(file.stat().st_size)
    with file.open("rb") as stream:
        return unpacked(stream)


def unpacked(stream: IO[bytes]) -> bytes:
    """Return what a stream holds, after any gzip."""
    data = _whole(stream)
    return _whole(gzip.GzipFile(fileobj=io.BytesIO(data))) if data[:2] == b"\x1f\x8b" else data


def only_member(data: bytes, suffixes: Container[str]) -> tuple[bytes, str]:
    """Return the bytes and the suffix of the one file in a zip that has one of `suffixes`."""
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
        names = [
            name
            for name in archive.namelist()
            if suffix_of(PurePath(name)) in suffixes and not PurePath(name).name.startswith(".")
        ]
        if len(names) != 1:
            raise CoveyError(
                f"it holds {len(names)} tables or exports. Unzip it, and name one or the folder."
            )
        limits.check_bytes(archive.getinfo(names[0]).file_size)
        return unpacked(archive.open(names[0])), suffix_of(PurePath(names[0]))
    except (zipfile.BadZipFile, RuntimeError) as error:
        raise CoveyError(f"it is damaged, or has a password ({error}). Unzip it first.") from None


def _whole(stream: IO[bytes] | gzip.GzipFile) -> bytes:
    data = io.BytesIO()
    while block := stream.read(_BLOCK):
        limits.check_bytes(data.tell() + len(block))
        data.write(block)
    return data.getvalue()
