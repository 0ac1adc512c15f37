"""The saved form of a model: `model.json` and one array file. See docs/python.md."""

from dataclasses import fields
from pathlib import Path
from typing import Any

from covey import __version__
from covey.bundle import DAMAGE, read_bundle, write_bundle
from covey.deferred import pd
from covey.errors import CoveyError
from covey.files import read_json
from covey.model.fitted import Fitted
from covey.model.members import Members, Verdicts
from covey.model.migrations import migrated
from covey.steps import Step

FORMAT = "covey-model"
FORMAT_VERSION = 3


def check_destination(folder: Path) -> None:
    """Refuse to save over something that is not a Covey model."""
    index = folder / "model.json"
    if folder.is_file() or (index.exists() and _header(index).get("format") != FORMAT):
        raise CoveyError(
            f"{folder} holds something that is not a Covey model. Choose another folder."
        )


def write_model(folder: Path, content: dict[str, Any]) -> None:
    """Write a model's content, replacing an earlier model in `folder` atomically."""
    check_destination(folder)
    header = {"format": FORMAT, "format_version": FORMAT_VERSION, "covey": __version__}
    write_bundle(folder / "model.json", header | content)


def read_model(folder: Path) -> dict[str, Any]:
    """Read a model's content."""
    index = folder / "model.json"
    header = _header(index)
    if header.get("format") != FORMAT:
        raise CoveyError(
            f"{folder} is not a Covey model: it has no readable model.json. "
            "Give the model folder that `covey cluster` or save() wrote."
        )
    if header["format_version"] > FORMAT_VERSION:
        raise CoveyError(f"{folder} was saved by the newer Covey {header['covey']}. Upgrade Covey.")
    return migrated(read_bundle(index))


def fitted_content(fitted: Fitted) -> dict[str, Any]:
    """Return a model's state as arrays and JSON values."""
    kept = (item.name for item in fields(fitted) if item.name != "graph")
    return {name: getattr(fitted, name) for name in kept} | {
        "steps": [
            {"name": step.name, "parameters": step.parameters(), "learned": step.learned()}
            for step in fitted.steps
        ],
        "members": fitted.members.content(),
        "others": fitted.others.content(),
        "clusters": fitted.clusters.to_dict("list"),
        "hierarchy": fitted.hierarchy.to_dict("list"),
    }


def restore_fitted(content: dict[str, Any], steps: list[Step]) -> Fitted:
    """Undo `fitted_content`, into new steps. Their saved parameters win over today's defaults."""
    for step, saved in zip(steps, content["steps"], strict=True):
        parameters, learned = saved["parameters"], saved["learned"]
        if saved["name"] != step.name or not all(name.endswith("_") for name in learned):
            raise ValueError(f"expected the step {step.name!r}")
        vars(step).update({name: parameters[name] for name in step.parameters()}, **learned)
    restored: dict[str, Any] = {"steps": steps, "members": Members(**content["members"])}
    restored["others"] = Verdicts(**content["others"])
    restored |= {name: pd.DataFrame(content[name]) for name in ("clusters", "hierarchy")}
    return Fitted(**content | restored)


def _header(index: Path) -> dict[str, Any]:
    try:
        return dict(read_json(index))
    except DAMAGE:
        return {}
