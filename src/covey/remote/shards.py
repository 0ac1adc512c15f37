"""Encode and assign a corpus that lies in many files, one file at a time."""

import re
import tempfile
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from fsspec.core import url_to_fs
from scipy import sparse

from covey.errors import CoveyError
from covey.files import hash_of, read_json, write_json
from covey.model.core import Model
from covey.output.results import write_assignments
from covey.reading.batch import read
from covey.remote import storage
from covey.remote.settings import Shards

_INDEX = "model.json"
_RESULTS = "receipt.json", "assignments.csv", "vectors.npy"


def share_model(model: Model, shared: str) -> str:
    """Put a model into shared storage, at an address that its content decides."""
    with tempfile.TemporaryDirectory() as folder:
        model.save(folder)
        url = f"{shared}/models/{hash_of(read_json(Path(folder, _INDEX)) | {'arrays': ''})}"
        if not storage.exists(f"{url}/{_INDEX}"):
            storage.upload_folder(Path(folder), url, _INDEX)
    return url


def shards_of(settings: Shards, model: str) -> list["Shard"]:
    """Return a job for each file that the pattern matches, other than the results."""
    system, pattern = url_to_fs(settings.files)
    root = re.split(r"[*?\[]", pattern)[0].rpartition("/")[0]
    shards = [
        Shard(system.unstrip_protocol(path), path.removeprefix(root + "/"), model, settings)
        for path, entry in sorted(system.glob(pattern, detail=True).items())
        if entry["type"] == "file" and not path.rpartition("/")[2].startswith((".", "_"))
    ]
    shards = [shard for shard in shards if not shard.url.startswith(settings.out + "/")]
    if not shards:
        raise CoveyError(
            f"No file outside `out` matches {settings.files}. Give a pattern such as texts/*.csv."
        )
    return shards


@dataclass(frozen=True)
class Shard:
    """One file to label. Calling it again, or after a kill, gives the same files."""

    url: str
    name: str
    model: str
    settings: Shards

    def __call__(self) -> dict[str, Any]:
        """Return the shard's receipt: its `rows` and `novel` rows, or why it was `refused`."""
        system, path = url_to_fs(self.url)
        model = self.model.rpartition("/")[2]
        key = hash_of([model, system.ukey(path), self.settings.text, self.settings.vectors])
        stem = f"{self.settings.out}/{self.name}"
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch)
            receipt = folder / "receipt.json"
            if storage.exists(url := f"{stem}.{receipt.name}"):
                earlier = read_json(storage.download(url, receipt))
                if earlier["key"] == key and storage.exists(f"{stem}.assignments.csv"):
                    return earlier
            for name in _RESULTS:
                storage.remove(f"{stem}.{name}")
            source = storage.download(self.url, folder / f"input-{Path(self.name).name}")
            try:
                counts = self._label(source, folder)
            except CoveyError as error:
                return {"refused": str(error).replace(str(source), self.url)}
            source.unlink()
            write_json(receipt, counts | {"key": key})
            for file in sorted(folder.iterdir(), key=receipt.__eq__):
                storage.upload(file, f"{stem}.{file.name}")
            return read_json(receipt)

    def _label(self, source: Path, folder: Path) -> dict[str, Any]:
        batch = read(source, self.settings.text, on_disk=True)
        answers = _model(self.model).answers(batch.texts)
        if self.settings.vectors:
            if sparse.issparse(vectors := answers.examine().meaning):
                raise CoveyError("This model's vectors are sparse. Leave `vectors` out.")
            np.save(folder / "vectors.npy", answers.by_row(vectors).astype(np.float16))
        frame = answers.frame()
        write_assignments(folder / "assignments.csv", batch.table, frame)
        return {"rows": len(frame), "novel": int(frame["novel"].sum())}


@lru_cache(maxsize=1)
def _model(url: str) -> Model:
    with tempfile.TemporaryDirectory() as folder:
        return Model.load(storage.download_folder(url, Path(folder), _INDEX))
