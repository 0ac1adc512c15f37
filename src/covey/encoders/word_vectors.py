"""Pretrained word vectors, from a file or from gensim's downloader."""

import gzip
import os
import shutil
import sys
from contextlib import redirect_stdout
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from covey.compute.arrays import Array
from covey.disk.bundle import DAMAGE, read_checked, write_checked
from covey.disk.disk_cache import write_if_possible
from covey.disk.files import HASH_GLOB, cache_folder, hash_of
from covey.encoders.gensim_parts import gensim_part
from covey.messages.errors import CoveyError
from covey.text.terms import index_of

VARIABLE = "COVEY_WORD_VECTORS"
DEFAULT_WORD_VECTORS = "glove-wiki-gigaword-300"


def word_vector_source(named: str | None) -> str:
    """Return the given source, else that of COVEY_WORD_VECTORS, else GloVe; a file by full path."""
    source = str(named or os.environ.get(VARIABLE) or DEFAULT_WORD_VECTORS)
    path = Path(source).expanduser()
    return str(path.resolve()) if path.is_file() else source


def load_word_vectors(source: str) -> tuple[dict[str, int], Array]:
    """Return the row of each word, and the vectors."""
    path = Path(source)
    stamp = (path.stat().st_size, path.stat().st_mtime_ns) if path.is_file() else ()
    return _load(source, _folder() / hash_of([source, stamp]))


def clear_word_vectors() -> None:
    """Drop the parsed copies of word vectors from the cache."""
    for folder in _folder().glob(HASH_GLOB):
        shutil.rmtree(folder)


def _folder() -> Path:
    return cache_folder() / "word-vectors"


@lru_cache(maxsize=1)
def _load(source: str, folder: Path) -> tuple[dict[str, int], Array]:
    """Parsing the text format takes up to a minute, so its result is kept as arrays."""
    try:
        content = read_checked(folder / "parsed")
    except DAMAGE:  # a missing file too
        path = Path(source)
        content = _parse(path if path.is_file() else _download(source))
        shutil.rmtree(folder, ignore_errors=True)
        write_if_possible(folder / "parsed", lambda file: write_checked(file, content))
    return index_of(content["words"]), content["vectors"]


def _download(name: str) -> Path:
    remedy = f"Set {VARIABLE}, or the parameter word_vectors, to a GloVe or word2vec file."
    if Path(name).name != name or name.endswith((".txt", ".gz", ".bin", ".vec")):
        raise CoveyError(f"There is no file {name}. {remedy}")
    downloader = gensim_part("downloader")
    try:
        with redirect_stdout(sys.stderr):  # its progress bar
            return Path(downloader.load(name, return_path=True))
    except Exception as error:  # gensim raises plain Exception for a wrong checksum
        raise CoveyError(f"Cannot download the word vectors {name!r} ({error}). {remedy}") from None


def _parse(path: Path) -> dict[str, Any]:
    read = gensim_part("models").KeyedVectors.load_word2vec_format
    try:
        with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as file:
            first, second = file.readline().split(), file.readline(100_000)
        header = len(first) == 2 and all(part.isdigit() for part in first)
        binary = header and not second.partition(b" ")[2].isascii()
        model = read(str(path), binary=binary, no_header=not header)
    except (OSError, EOFError, ValueError, StopIteration) as error:
        raise CoveyError(
            f"{path} is not a GloVe or word2vec file ({error}). Name another."
        ) from None
    return {"words": list(model.index_to_key), "vectors": model.vectors.astype(np.float32)}
