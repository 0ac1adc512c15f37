"""Bring the content of a model that an earlier release saved up to today's format."""

from typing import Any


def migrated(content: dict[str, Any]) -> dict[str, Any]:
    """Apply, in order, each migration from the content's format version on."""
    for migrate in _MIGRATIONS[content["format_version"] - 1 :]:
        migrate(content)
    return content


def _from_1(content: dict[str, Any]) -> None:
    """Version 1 encoded and fitted on every text, and read four excerpts of a long one."""
    fitted = content["fitted"]
    names = ("digests", "counts", "clusters", "confidence", "standing")
    fitted["others"] = {name: fitted["members"][name][:0] for name in names}
    for step in fitted["steps"]:
        if "in_parts" in (own := step["parameters"]):
            own |= {"excerpts": 4 * own.pop("in_parts"), "excerpt_length": 450, "budget": 0}
    if content["settings"]["method"] == "diffusion":
        parameters = {"sample": 20_000, "sure_lead": 0.2}
        fitted["steps"].append({"name": "shortcut", "parameters": parameters, "learned": {}})


def _from_2(content: dict[str, Any]) -> None:
    """Version 2 knew only NLTK's stems, and encoded every mark of a long text."""
    for step in content["fitted"]["steps"]:
        if step["name"] == "preprocess":
            step["parameters"]["stemmer"] = "nltk"
        if "excerpts" in step["parameters"]:
            step["parameters"]["squeeze"] = False


_MIGRATIONS = [_from_1, _from_2]
