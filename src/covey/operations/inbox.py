"""The folder in which files arrive, and from which each leaves once: done, or set aside."""

import time
from itertools import count
from pathlib import Path

import psutil

from covey.messages.errors import CoveyError
from covey.model.corpus import corpus_of
from covey.operations.settings import Ingest
from covey.reading.batch import Batch, read

_UNFINISHED = (".part", ".partial", ".tmp", ".crdownload", ".filepart")


def arrivals(settings: Ingest) -> tuple[list[Path], list[Path]]:
    """Return the files that are ready, oldest first, and those that are still being written."""
    inbox = Path(settings.inbox)
    inbox.mkdir(parents=True, exist_ok=True)
    files = [
        path for path in inbox.iterdir() if path.is_file() and not path.name.startswith((".", "~$"))
    ]
    written = _open_for_writing() if files else set()
    ready = [
        path
        for path in files
        if path.suffix.lower() not in _UNFINISHED
        and str(path.resolve()) not in written
        # A copy can carry an old modification time, but not an old change time.
        and time.time() - path.stat().st_ctime >= settings.settle_seconds
    ]
    ready.sort(key=lambda path: (path.stat().st_mtime_ns, path.name))
    return ready, sorted(set(files) - set(ready))


def _open_for_writing() -> set[str]:
    return {
        file.path
        for process in psutil.process_iter(["open_files"])
        for file in process.info["open_files"] or []
        if getattr(file, "mode", "r") != "r"
    }


def read_batch(path: Path, settings: Ingest, least: int = 1) -> Batch:
    """Read a file that has at least `least` distinct texts. It need not have the label column."""
    sheet = settings.sheet if path.suffix.lower().startswith(".xls") else None
    batch = read(
        path,
        settings.text,
        sheet=sheet,
        encoding=settings.encoding,
        label=settings.label,
        labels_optional=True,
    )
    if (distinct := len(corpus_of(batch.texts))) < least:
        raise CoveyError(f"{path.name} has {distinct} distinct texts, and needs at least {least}.")
    return batch


def stamp_of(path: Path) -> tuple[int, ...]:
    """Return something that changes when a file is written to or replaced."""
    status = path.stat()
    return status.st_ino, status.st_size, status.st_ctime_ns


def file_away(path: Path, stamp: tuple[int, ...], reason: str = "") -> None:
    """Move a file to `done`, or with a reason to `rejected`, under a name that is still free.

    A file that has changed since its `stamp` was taken stays for the next run.
    """
    if stamp_of(path) != stamp:
        return
    folder = path.parent / ("rejected" if reason else "done")
    folder.mkdir(exist_ok=True)
    names = (f"{number}-{path.name}" if number > 1 else path.name for number in count(1))
    target = next(folder / name for name in names if not (folder / name).exists())
    if reason:
        target.with_name(f"{target.name}.reason.txt").write_text(reason + "\n", encoding="utf-8")
    path.rename(target)
