"""Replace the results in a folder all at once, and touch nothing else in it.

New results are written in full to a hidden draft folder. Renaming that folder commits them; they
are then moved into place, by the next run if this one is killed. A manifest holds the hash of each
file that Covey wrote, and the options of the run.
"""

import shutil
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from covey.disk.bundle import move_bundle
from covey.disk.files import MANIFEST, hash_of_file, lock_on, read_json, sync, write_json
from covey.messages.errors import CoveyError

MODEL, WORKBOOK = "model", "results.xlsx"
_MODEL_INDEX = f"{MODEL}/model.json"
_OUT_OF_DATE = "OUT-OF-DATE.txt"
_OPTIONS = "run/options"  # no file in the folder can have this name
_DRAFT = ".covey-draft"
_READY = ".covey-ready"


def file_names(kind: str, formats: Collection[str] = ()) -> list[str]:
    """Return what a kind of run may write: "cluster", "assign" or "update"."""
    suffixes = {"csv", *formats} - {"xlsx"}
    tables = [f"{name}.{suffix}" for name in ("assignments", "clusters") for suffix in suffixes]
    return [
        *(*tables, "hierarchy.csv", "report.html", "trends.csv"),
        *[WORKBOOK] * ("xlsx" in formats),
        *["changes.csv", MODEL] * (kind != "assign"),
    ]


def check_folder(folder: Path, names: Collection[str], source: Path | None = None) -> None:
    """Refuse a folder in which `names` would replace the input or a file of someone else's."""
    existing = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    if not existing.is_dir():
        raise CoveyError(f"{existing} is a file, not a folder. Choose another --out.")
    with lock_on(folder):
        _install(folder)
        replaceable = _own_files(folder)
        for name in {*names, *replaceable} - {MODEL}:
            path = folder / name
            if source and source.exists() and path.exists() and path.samefile(source):
                raise CoveyError(
                    f"The results would replace the input {source}. Choose another --out."
                )
            if path.exists() and name not in replaceable:
                raise CoveyError(
                    f"Covey did not write {path}, or it was edited since. Move it, or choose "
                    f"another --out."
                )
    if MODEL in names and (folder / MODEL).exists():
        from covey.model.saving.storage import check_destination

        check_destination(folder / MODEL)
        index = folder / _MODEL_INDEX
        if index.exists() and hash_of_file(index) != _manifest(folder).get(_MODEL_INDEX):
            raise CoveyError(
                f"The model in {folder / MODEL} was edited, or saved by something else. Choose "
                "another --out, with --inherit to keep its names, or delete it."
            )


@contextmanager
def new_results(folder: Path, options: dict[str, Any] | None = None) -> Iterator[Path]:
    """Yield an empty folder whose content replaces the results if the block succeeds."""
    draft = folder / _DRAFT
    # The model's lock keeps a rename from falling between the last check and the replacement.
    with lock_on(folder), lock_on(folder / MODEL):
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir()
        try:
            yield draft
            names = [path.name for path in draft.iterdir()]
            check_folder(folder, names)
            files = [draft / name for name in names if name != MODEL]
            for file in files:
                sync(file)
            hashes = {file.name: hash_of_file(file) for file in files}
            model = (
                hash_of_file(draft / _MODEL_INDEX)
                if MODEL in names
                else _manifest(folder).get(_MODEL_INDEX, "")
            )
            write_json(draft / MANIFEST, hashes | {_MODEL_INDEX: model, _OPTIONS: options or {}})
            draft.rename(folder / _READY)
        finally:
            shutil.rmtree(draft, ignore_errors=True)
            _install(folder)


def results_beside(model: Path) -> Path | None:
    """Return the result folder whose model this is, if it is in one."""
    model = model if model.name == MODEL else model.resolve()
    return model.parent if model.name == MODEL and _manifest(model.parent) else None


def options_of(folder: Path) -> dict[str, Any]:
    """Return the options of the run that wrote a folder. Release 0.3.0 noted none."""
    return dict(_manifest(folder).get(_OPTIONS, {}))


def was_edited(path: Path) -> bool:
    """Say whether Covey wrote a file in a result folder, and someone has changed it since."""
    written = _manifest(path.parent).get(path.name)
    return bool(written) and path.is_file() and hash_of_file(path) != written


def adopt(path: Path) -> None:
    """Let the next results replace or remove a file as it is now."""
    with lock_on(path.parent):
        write_json(path.parent / MANIFEST, _manifest(path.parent) | {path.name: hash_of_file(path)})


def is_out_of_date(folder: Path) -> bool:
    """Say whether the model has been edited since the other results were written."""
    return (folder / _OUT_OF_DATE).exists()


def mark_out_of_date(folder: Path) -> None:
    """Leave a note in a result folder, which goes when its results are written again."""
    if not is_out_of_date(folder):
        (folder / _OUT_OF_DATE).write_text(
            "The model has been edited since the tables and the report here were written.\n"
            "To write them again, run `covey refresh` with this folder.\n"
        )
        adopt(folder / _OUT_OF_DATE)


def _install(folder: Path) -> None:
    """Move committed results into place. Can be repeated from any point."""
    ready = folder / _READY
    if (ready / MANIFEST).exists():
        new = read_json(ready / MANIFEST)
        # The old files go first, so that old and new never stand side by side.
        for name in _own_files(folder):
            if name not in new or (ready / name).exists():
                (folder / name).unlink()
        if (ready / _MODEL_INDEX).exists():
            move_bundle(ready / _MODEL_INDEX, folder / _MODEL_INDEX)
        for path in sorted(ready.iterdir(), key=lambda path: path.name == MANIFEST):
            if path.is_file():
                path.replace(folder / path.name)
    shutil.rmtree(ready, ignore_errors=True)


def _manifest(folder: Path) -> dict[str, Any]:
    try:
        return dict(read_json(folder / MANIFEST))
    except OSError, ValueError, TypeError:
        return {}


def _own_files(folder: Path) -> list[str]:
    """Return the files in `folder` that are still as Covey wrote them."""
    written = _manifest(folder)
    listed = [path for path in folder.glob("*") if path.name in written and path.is_file()]
    return [path.name for path in listed if hash_of_file(path) == written[path.name]]
