"""Move files to and from shared storage, so that a reader never sees half of one."""

import uuid
from pathlib import Path

from fsspec.core import url_to_fs

from covey.files import replacing


def absolute(url: str) -> str:
    """Return an address that means the same from any working folder."""
    system, path = url_to_fs(url)
    return system.unstrip_protocol(path)


def exists(url: str) -> bool:
    system, path = url_to_fs(url)
    system.invalidate_cache()
    return system.exists(path)


def remove(url: str) -> None:
    """Delete a file, if it is there."""
    system, path = url_to_fs(url)
    if exists(url):
        system.rm_file(path)


def upload(file: Path, url: str) -> None:
    """Copy a file under a passing name, and then rename it."""
    system, path = url_to_fs(url)
    folder = path.rpartition("/")[0]
    system.makedirs(folder, exist_ok=True)
    system.put_file(str(file), draft := f"{folder}/.{uuid.uuid4().hex}.part")
    system.mv(draft, path)


def download(url: str, file: Path) -> Path:
    system, path = url_to_fs(url)
    system.get_file(path, str(file))
    return file


def upload_folder(folder: Path, url: str, last: str) -> None:
    """Copy a flat folder. The file `last` marks it as whole."""
    for file in sorted(folder.iterdir(), key=lambda file: file.name == last):
        upload(file, f"{url}/{file.name}")


def download_folder(url: str, folder: Path, last: str) -> Path:
    """Undo `upload_folder`."""
    system, path = url_to_fs(url)
    system.invalidate_cache()
    folder.mkdir(parents=True, exist_ok=True)
    names = [entry.rpartition("/")[2] for entry in system.ls(path, detail=False)]
    for name in sorted(names, key=last.__eq__):
        if not name.startswith("."):
            with replacing(folder / name) as draft:
                download(f"{url}/{name}", draft)
    return folder
