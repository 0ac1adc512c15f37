"""Mask what leaves for MLflow or Prefect, where more people read it than may read the texts."""

import re
import shutil
from pathlib import Path
from typing import Any

from covey.files import read_json, write_json
from covey.text.masking import masked

#: The end of a text that was cut short, which can be too little of a secret to be recognised.
_CUT_WORD = re.compile(r"(?<![!-~])[!-~]+…$")
#: Endings of the names under which Covey keeps hashes, which look like keys but are none.
_HASH_NAMES = ("hash", "commit")
#: The parts of model.json that quote texts, and on which no cluster, confidence or novelty depends.
_QUOTING_PARTS = ("clusters", "hierarchy", "changes", "waiting")


def masked_value(value: Any) -> Any:
    """Return a value with every string in it masked. Numbers and Covey's hashes stay."""
    if isinstance(value, str):
        return masked(_CUT_WORD.sub("…", value))
    if isinstance(value, dict):
        return {
            name: item if str(name).endswith(_HASH_NAMES) else masked_value(item)
            for name, item in value.items()
        }
    if isinstance(value, list | tuple):
        return [masked_value(item) for item in value]
    return value


def copy_model_masked(folder: Path, target: Path) -> None:
    """Copy a saved model, with its names, keywords, examples and waiting texts masked.

    The vocabulary stays, since the model's answers depend on it.
    """
    shutil.copytree(folder, target, ignore=shutil.ignore_patterns(".*"))
    write_json(target / "model.json", _with_quotes_masked(read_json(folder / "model.json")))


def _with_quotes_masked(content: Any) -> Any:
    if not isinstance(content, dict):
        return content
    return {
        name: masked_value(part) if name in _QUOTING_PARTS else _with_quotes_masked(part)
        for name, part in content.items()
    }
