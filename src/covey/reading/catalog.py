"""Public benchmark corpora by name, fetched from pinned addresses and checked by hash."""

import csv
import html
import io
import json
import os
import re
from collections.abc import Iterator
from http.client import HTTPException
from pathlib import Path
from typing import Any

from covey.disk.files import cache_folder, read_json
from covey.messages.errors import CoveyError, unknown
from covey.reading.columns import find_column
from covey.reading.sources import read_table

MIRROR = "COVEY_DATA_MIRROR"
Entry = dict[str, Any]
Rows = Iterator[tuple[str, str]]  # text, label


def catalog() -> dict[str, Entry]:
    """Return each corpus's credit, terms, size, format and files."""
    return read_json(Path(__file__).with_name("catalog.json"))


def mirror_file(name: str) -> Path | None:
    """Return where COVEY_DATA_MIRROR keeps a corpus, if that variable is set."""
    mirror = os.environ.get(MIRROR)
    return Path(mirror).expanduser() / f"{name}.jsonl.gz" if mirror else None


def fetch(name: str) -> list[tuple[str, str]]:
    """Return a corpus as (text, label) pairs."""
    entries = catalog()
    if name not in entries:
        raise unknown("dataset", name, entries)
    if mirrored := mirror_file(name):
        if not mirrored.is_file():
            raise CoveyError(f"There is no {mirrored}. Put it there, or unset {MIRROR}.")
        table = read_table(mirrored)
        texts, labels = (table.column(find_column(table, title)) for title in ("text", "label"))
        return list(zip(texts, labels, strict=True))
    entry = entries[name]
    files = [_download(name, url, sha256) for url, sha256 in entry["files"].items()]
    return list(_PARSERS[entry["format"]](files, entry))


def _download(name: str, url: str, sha256: str) -> bytes:
    import pooch

    try:
        kept = pooch.retrieve(url, f"sha256:{sha256}", sha256, cache_folder() / "downloads")
    except (OSError, ValueError) as error:  # pooch raises ValueError for a wrong hash
        raise _unreachable(name, url, error) from None
    return Path(kept).read_bytes()


def _unreachable(name: str, url: str, reason: object) -> CoveyError:
    return CoveyError(
        f"Cannot download {name} from {url} ({reason}). Check the connection, or set {MIRROR} "
        f"to a folder that holds {name}.jsonl.gz."
    )


def _lines(data: bytes) -> list[str]:
    return [line.decode("utf-8-sig").strip() for line in data.splitlines()]


def _json_lines(files: list[bytes], entry: Entry) -> Rows:
    for record in map(json.loads, _lines(files[0])):
        yield record["text"], str(record["cluster"])


def _label_tab_text(files: list[bytes], entry: Entry) -> Rows:
    for line in _lines(files[0]):
        label, _, text = line.partition("\t")
        yield text, label


def _paired_lines(files: list[bytes], entry: Entry) -> Rows:
    for text, label in zip(*map(_lines, files), strict=True):
        yield text, entry["classes"][int(label) - 1] if "classes" in entry else label


def _csv(files: list[bytes], entry: Entry) -> Rows:
    for data in files:
        for row in csv.DictReader(io.StringIO(data.decode(), newline="")):
            yield row["text"], row["category"]


def _sgml(files: list[bytes], entry: Entry) -> Rows:
    """Reuters stories of the ModApte split that have a body and one of the ten topics alone."""

    def content(tag: str, story: str) -> str:
        element = re.search(f"<{tag}>(.*?)</{tag}>", story, re.DOTALL)
        return (
            re.sub(r"[\x00-\x08\x0b-\x1f\x7f]", "", html.unescape(element[1])).strip()
            if element
            else ""
        )

    for story in b"".join(files).decode("latin-1").split("</REUTERS>"):
        topics = re.findall("<D>(.*?)</D>", content("TOPICS", story))
        body = content("BODY", story)
        in_split = re.search('TOPICS="YES" LEWISSPLIT="(TRAIN|TEST)"', story)
        if in_split and body and len(topics) == 1 and topics[0] in entry["classes"]:
            yield f"{content('TITLE', story)}\n\n{body}", topics[0]


def _newsgroups(files: list[bytes], entry: Entry) -> Rows:
    """The subject and body of each post. The other headers would give its group away."""
    from sklearn.datasets import _twenty_newsgroups, fetch_20newsgroups

    try:
        posts = fetch_20newsgroups(data_home=cache_folder() / "downloads", subset="all")
    except (OSError, HTTPException) as error:
        raise _unreachable("20ng", _twenty_newsgroups.ARCHIVE.url, error) from None
    for post, target in zip(posts.data, posts.target, strict=True):
        headers, _, body = post.partition("\n\n")
        subject = re.search("^Subject:(.*)$", headers, re.MULTILINE)
        yield (
            f"{subject[1].strip() if subject else ''}\n\n{body.strip()}",
            posts.target_names[target],
        )


_PARSERS = {
    "json-lines": _json_lines,
    "label-tab-text": _label_tab_text,
    "paired-lines": _paired_lines,
    "csv": _csv,
    "sgml": _sgml,
    "scikit-learn": _newsgroups,
}
