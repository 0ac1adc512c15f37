"""The saved form of a model: `model.json` and one array file. See docs/saved-models.md."""

from dataclasses import fields, replace
from pathlib import Path
from typing import Any

import pandas as pd

from covey import __version__
from covey.disk.bundle import DAMAGE, read_bundle, write_bundle
from covey.disk.files import read_json
from covey.encoders.load import EncoderChoice, full_name
from covey.messages.errors import CoveyError
from covey.methods.method import Method
from covey.methods.registry import builder_of
from covey.model.choices import Answer, Choices, Edit
from covey.model.config import Config
from covey.model.growth import Growth
from covey.model.ledger import Ledger
from covey.model.model import BatchId, Change, LastBatch, Model
from covey.model.placements import Members, Placements
from covey.model.saving.migrations import migrated
from covey.scaling.shortcut import Shortcut

FORMAT = "covey-model"
FORMAT_VERSION = 4
INDEX = "model.json"


def save_model(model: Model, folder: Path) -> None:
    """Write a model, replacing an earlier one in `folder` atomically."""
    config = model.config
    if config.has_own_transformer or any(map(callable, config.method_params.values())):
        raise CoveyError("A model with code of your own cannot be saved as arrays and JSON.")
    check_destination(folder)
    encoder = full_name(config.encoder) if isinstance(config.encoder, str) else None
    content = {item.name: getattr(model, item.name) for item in fields(Model)} | {
        "config": vars(config) | {"encoder": encoder},
        "method": model.method.saved(),
        "shortcut": model.shortcut and vars(model.shortcut),
        "clusters": model.clusters.to_dict("list"),
        "hierarchy": model.hierarchy.to_dict("list"),
        "members": model.members.arrays(),
        "outside_sample": model.outside_sample.arrays(),
        "last_batch": vars(model.last_batch),
        "ledger": vars(model.ledger),
        "growth": model.growth and vars(model.growth),
        "choices": vars(model.choices),
        "history": [edit.saved() for edit in model.history],
    }
    del content["graph"]
    header = {"format": FORMAT, "format_version": FORMAT_VERSION, "covey": __version__}
    write_bundle(folder / INDEX, header | {"model": content})


def load_model(folder: Path, encoder: EncoderChoice | None = None) -> Model:
    """Read a model of any release, with the user's `encoder` in place of the saved one."""
    header = _header(folder)
    if header.get("format") != FORMAT:
        raise CoveyError(
            f"{folder} is not a Covey model: it has no readable model.json. "
            "Give the model folder that `covey cluster` or save() wrote."
        )
    try:
        if header["format_version"] > FORMAT_VERSION:
            raise CoveyError(
                f"{folder} was saved by the newer Covey {header['covey']}. Upgrade Covey."
            )
        model = _restored(migrated(read_bundle(folder / INDEX))["model"])
    except CoveyError:
        raise
    except DAMAGE as error:
        raise CoveyError(
            f"The model in {folder} is damaged ({error}). Restore it or refit."
        ) from error
    if encoder is None or model.method.encoding is None:
        return model
    config = model.config.with_encoder(encoder, model.language)
    return replace(model, config=config, method=model.method.with_encoder(config.encoder))


def check_destination(folder: Path) -> None:
    """Refuse to save over something that is not a Covey model."""
    if folder.is_file() or ((folder / INDEX).exists() and _header(folder).get("format") != FORMAT):
        raise CoveyError(
            f"{folder} holds something that is not a Covey model. Choose another folder."
        )


def _restored(content: dict[str, Any]) -> Model:
    config, last = Config(**content["config"]), content["last_batch"]
    builder_of(config.method)  # registers the method's steps
    parts = {
        "config": config,
        "method": Method.restored(content["method"]),
        "shortcut": content["shortcut"] and Shortcut(**content["shortcut"]),
        "clusters": pd.DataFrame(content["clusters"]),
        "hierarchy": pd.DataFrame(content["hierarchy"]),
        "members": Members(**content["members"]),
        "outside_sample": Placements(**content["outside_sample"]),
        "ledger": Ledger(**content["ledger"]),
        "growth": (growth := content.get("growth")) and Growth(**growth),
        "choices": Choices(**content["choices"]),
        "answers": [Answer(*answer) for answer in content["answers"]],
        "history": list(map(Edit.restored, content["history"])),
        "batches": [BatchId(*batch) for batch in content["batches"]],
        "last_batch": LastBatch(**last | {"changes": [Change(*row) for row in last["changes"]]}),
    }
    return Model(**content | parts)


def _header(folder: Path) -> dict[str, Any]:
    try:
        return dict(read_json(folder / INDEX))
    except DAMAGE:
        return {}
