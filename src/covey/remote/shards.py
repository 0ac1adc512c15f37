"""Encode and assign a corpus that lies in many files, one file at a time."""

import tempfile
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from covey.disk.files import hash_of, read_json, write_json
from covey.messages.errors import CoveyError
from covey.model.assigning.assign import assign, members_of
from covey.model.corpus import corpus_of
from covey.model.model import Model
from covey.model.saving.storage import INDEX, load_model, save_model
from covey.output.results import write_assignments
from covey.reading.batch import read
from covey.reading.sources import read_table
from covey.remote.logins import without_logins
from covey.remote.settings import Shards
from covey.remote.storage import Address

_RECEIPT, _ASSIGNMENTS, _VECTORS = "receipt.json", "assignments.csv", "vectors.npy"


def share_model(model: Model, shared: Address) -> Address:
    """Put a model into shared storage, at an address that its content decides."""
    with tempfile.TemporaryDirectory() as folder:
        save_model(model, Path(folder))
        address = shared / "models" / hash_of(read_json(Path(folder, INDEX)) | {"arrays": ""})
        if not (address / INDEX).exists():
            address.upload_folder(Path(folder), last=INDEX)
    return address


def shards_of(settings: Shards, model: Address) -> list[Shard]:
    """Return a job for each file that the pattern matches, other than the results."""
    out = Address.of(settings.out)
    shards = [
        Shard(name, source, out, model, settings)
        for name, source in Address.of(settings.files).matches().items()
        if not source.name.startswith((".", "_")) and not out.holds(source)
    ]
    if not shards:
        raise CoveyError(
            f"No file outside `out` matches {without_logins(settings.files)}. Give a pattern such "
            "as texts/*.csv."
        )
    return shards


@dataclass(frozen=True)
class Shard:
    """One file to label. Calling it again, or after a kill, gives the same files."""

    name: str
    source: Address
    out: Address
    model: Address
    settings: Shards = field(repr=False)

    def __call__(self) -> dict[str, Any]:
        """Return the shard's receipt: its `rows` and `novel` rows, or why it was `refused`."""
        options = [self.settings.text, self.settings.encoding, self.settings.vectors]
        key = hash_of([self.model.name, self.source.stamp(), *options])
        results = {
            name: self.out / f"{self.name}.{name}" for name in (_RECEIPT, _ASSIGNMENTS, _VECTORS)
        }
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch)
            if results[_RECEIPT].exists() and results[_ASSIGNMENTS].exists():
                earlier = read_json(results[_RECEIPT].download(folder / _RECEIPT))
                if earlier["key"] == key:
                    return earlier
            for address in results.values():
                address.remove()
            file = self.source.download(folder / "input" / self.source.name)
            try:
                receipt = self._label(file, folder) | {"key": key}
            except CoveyError as error:
                return {"refused": str(error).replace(str(file), self.name)}
            write_json(folder / _RECEIPT, receipt)
            for name in reversed(results):  # the receipt, which vouches for the others, goes last
                if (folder / name).exists():
                    results[name].upload(folder / name)
        return receipt

    def _label(self, file: Path, folder: Path) -> dict[str, Any]:
        try:
            batch = read(file, self.settings.text, encoding=self.settings.encoding, on_disk=True)
            table, texts = batch.table, batch.texts
        except CoveyError:
            table, texts = read_table(file, encoding=self.settings.encoding), []
            if len(table.rows):  # an export's empty part has only a header, and is no fault
                raise
        model, corpus = _model(self.model), corpus_of(texts)
        assignment = assign(model, corpus, len(corpus) if self.settings.vectors else 0)
        if self.settings.vectors:
            if sparse.issparse(vectors := members_of(model, corpus, assignment.examined).meaning):
                raise CoveyError("This model's vectors are sparse. Leave `vectors` out.")
            np.save(folder / _VECTORS, corpus.vectors_for_each_row(vectors).astype(np.float16))
        write_assignments(folder / _ASSIGNMENTS, table, assignment.rows)
        return {"rows": len(assignment.rows), "novel": int(assignment.rows["novel"].sum())}


@lru_cache(maxsize=1)
def _model(address: Address) -> Model:
    with tempfile.TemporaryDirectory() as folder:
        return load_model(address.download_folder(Path(folder), last=INDEX))
