"""Move files to and from shared storage, so that a reader never sees half of one."""

import posixpath
import re
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

from fsspec import AbstractFileSystem
from fsspec.core import split_protocol, strip_protocol, url_to_fs

from covey.disk.files import replacing
from covey.messages.errors import CoveyError
from covey.remote.logins import without_logins


@dataclass(frozen=True)
class Address:
    """A `path` in the filesystem that `url` opens, with its host, its login and its chain."""

    url: str = field(repr=False)
    path: str

    @classmethod
    def of(cls, url: str) -> Address:
        """Read a path or an fsspec address, so that it means the same from any working folder."""
        *wrappers, source = url.split("::")
        if split_protocol(source)[0] in (None, "file", "local"):
            url = "::".join([*wrappers, f"file://{strip_protocol(source)}"])
        with _explaining_failure(url):
            return cls(url, url_to_fs(url)[1])

    def __truediv__(self, name: str) -> Address:
        return replace(self, path=posixpath.join(self.path, name))

    @property
    def name(self) -> str:
        return posixpath.basename(self.path)

    def holds(self, other: Address) -> bool:
        """Say whether another address lies below this one."""
        return self._server == other._server and other.path.startswith(f"{self.path}/")

    def matches(self) -> dict[str, Address]:
        """Return the files that this pattern matches, by their paths below its fixed part."""
        root = re.split(r"[*?\[]", self.path)[0].rpartition("/")[0]
        with self._connected() as system:
            entries = system.glob(self.path, detail=True)
        return {
            path.removeprefix(f"{root}/"): replace(self, path=path)
            for path in sorted(entries)
            if entries[path]["type"] == "file"
        }

    def exists(self) -> bool:
        with self._connected() as system:
            return system.exists(self.path)

    def stamp(self) -> str:
        """Return something that changes when the file does."""
        with self._connected() as system:
            return system.ukey(self.path)

    def remove(self) -> None:
        """Delete the file, if it is there."""
        with self._connected() as system:
            if system.exists(self.path):
                system.rm_file(self.path)

    def upload(self, file: Path) -> None:
        """Copy a file here under a passing name, and then rename it."""
        folder = posixpath.dirname(self.path)
        with self._connected() as system:
            system.makedirs(folder, exist_ok=True)
            system.put_file(str(file), draft := f"{folder}/.{uuid.uuid4().hex}.part")
            system.mv(draft, self.path)

    def download(self, file: Path) -> Path:
        with replacing(file) as draft, self._connected() as system:
            system.get_file(self.path, str(draft))
        return file

    def upload_folder(self, folder: Path, last: str) -> None:
        """Copy a folder here. The file `last` marks it as whole."""
        for file in sorted(folder.rglob("[!.]*"), key=lambda file: file.name == last):
            if file.is_file():
                (self / file.relative_to(folder).as_posix()).upload(file)

    def download_folder(self, folder: Path, last: str) -> Path:
        """Undo `upload_folder`."""
        with self._connected() as system:
            entries = system.ls(self.path, detail=True)
        kinds = {posixpath.basename(entry["name"].rstrip("/")): entry["type"] for entry in entries}
        for name in sorted(kinds, key=lambda name: name == last):
            if kinds[name] == "directory":
                (self / name).download_folder(folder / name, last)
            elif not name.startswith("."):
                (self / name).download(folder / name)
        return folder

    @property
    def _server(self) -> str:
        """The protocol and host that keep the bytes, whatever wraps them."""
        protocol, place = split_protocol(without_logins(self.url.split("::")[-1]))
        return f"{protocol}://{place.partition('/')[0]}"

    @contextmanager
    def _connected(self) -> Iterator[AbstractFileSystem]:
        with _explaining_failure(self.url):
            # A kept connection times out during a long job, and misses what other workers wrote.
            yield url_to_fs(self.url, skip_instance_cache=True)[0]


@contextmanager
def _explaining_failure(url: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # every filesystem has errors of its own, and some quote the login
        message = f"Cannot use {url}: {error}. Check the address, its login and its package."
        raise CoveyError(without_logins(message)) from None
