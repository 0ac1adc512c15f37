"""Bring the content of a model that an earlier release saved up to today's format."""

from typing import Any

import numpy as np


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
        if "in_parts" in (parameters := step["parameters"]):
            excerpts = 4 * parameters.pop("in_parts")
            parameters |= {"excerpts": excerpts, "excerpt_length": 450, "budget": 0}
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


def _from_3(content: dict[str, Any]) -> None:
    """Version 3 had a flat list of steps, some of which held what is now the model's."""
    settings, fitted, latest = (content.pop(part) for part in ("settings", "fitted", "latest"))
    method, shortcut, k_scores, held_out = _method_from_3(settings["method"], fitted.pop("steps"))
    seed, parameters = settings.pop("random_state") or 0, settings["method_params"] or {}
    if settings["encoder"]:  # it was loaded with another encoder, which leaves effort no choice
        settings.pop("effort", None)
    changes = zip(
        *(latest["changes"][c] for c in ("cluster", "name", "change", "detail")), strict=True
    )
    renamed = {
        "others": "outside_sample",
        "groups": "fitted_groups",
        "threshold": "novelty_threshold",
        "first_born": "first_update_id",
        "waiting": "waiting_texts",
    }
    choices = {"renamed": fitted.pop("renamed"), "curated": fitted.pop("merged")}
    clusters, hierarchy = fitted["clusters"], fitted["hierarchy"]
    clusters["aside"] = [False] * len(clusters["cluster"])
    hierarchy["name"] = [""] * len(hierarchy["group"])
    for texts in (fitted["members"], fitted["others"]):
        texts["others"] = np.full((len(texts["digests"]), 3), -1, np.int32)
    content["model"] = {renamed.get(name, name): value for name, value in fitted.items()} | {
        "config": settings | {"seed": seed, "method_params": parameters},
        "method": method,
        "shortcut": shortcut,
        "k_scores": k_scores,
        "held_out": held_out,
        "batches": [[texts, source or None] for texts, source in fitted["batches"]],
        "last_batch": _rows_from_3(fitted, latest) | {"changes": list(changes)},
        "choices": choices,
        **{"answers": [], "history": [], "ledger": {}},
    }


def _rows_from_3(fitted: dict[str, Any], latest: dict[str, Any]) -> dict[str, Any]:
    """Version 3 kept each row's cluster and confidence, which lead back to the row's text."""
    digests, clusters, confidence = (
        np.concatenate([fitted["members"][name], fitted["others"][name]])
        for name in ("digests", "clusters", "confidence")
    )
    answers, has_text = 2.0 * clusters + confidence, latest["labels"] >= 0
    order = np.argsort(answers, kind="stable")
    borders = (answers[order][:-1] + answers[order][1:]) / 2
    places = np.searchsorted(borders, 2.0 * latest["labels"] + latest["confidence"])
    return {"digests": digests[order], "place_of_row": np.where(has_text, places, -1)}


def _method_from_3(name: str, steps: list[dict[str, Any]]) -> tuple[Any, ...]:
    """Return the method's named parts, and the shortcut, k scores and held-out count."""
    named = {step["name"]: step for step in steps}
    for step in steps:
        step["parameters"].pop("language", None)
        step["name"] = _STEP_NAMES_FROM_3.get((name, step["name"]), step["name"])

    def taken(*names: str) -> list[dict[str, Any]]:
        return [named.pop(wanted) for wanted in names if wanted in named]

    scaling = shortcut = k_scores = held_out = None
    if clean := named.get("clean"):
        clean["parameters"]["tidies"] = clean["learned"]["drops_handles_"] = False
    if count := named.get("count"):
        count["learned"]["words_"] = count["learned"].pop("vocabulary_")
    if words := named.get("encoder training") or named.get("pool"):
        words["learned"]["word_weights_"] = words["learned"].pop("idf_")
    if encoder := named.get("encoder training"):
        encoder["parameters"] |= {"strengths": False, "spelling": False}
        encoder["learned"]["unseen_weight_"] = float(encoder["learned"]["word_weights_"].min())
    if keywords := named.get("keywords"):
        keywords["parameters"]["distinctive"] = False
        named["keyword graphs"]["parameters"]["centre"] = False
    if encode := named.get("encode"):
        budget, held_out = (
            encode["parameters"].pop("budget"),
            encode["learned"].pop("untaught_", None),
        )
        encode["parameters"]["excerpts"] = encode["parameters"]["excerpts"] or None
    if name == "diffusion":
        k_scores, last = named["merge tree"]["learned"].pop("scores_"), named.pop("shortcut")
        scaling = last["parameters"] | {"budget": budget}
        if learned := last["learned"]:
            shortcut = {
                "weights": learned["weights_"],
                "confidence_line": learned["confidence_line_"],
                "sure_lead": scaling["sure_lead"],
            }
    method = {
        "cleaning": taken("clean"),
        "preprocessing": taken("sentences", "preprocess", "count", "weight"),
        "encoding": next(iter(taken("encode", "encode sentences")), None),
        "grouping": taken("merge tree", "refine", "k-means", "spectral", "Wasserstein clustering"),
        "representation": list(named.values()),
        "screening": None,
        "scaling": scaling,
        "retrains": name == "idrl",
    }
    return method, shortcut, k_scores, held_out


#: Version 3 let different steps share a name. By method and that name.
_STEP_NAMES_FROM_3 = {
    ("nmf", "NMF"): "topic NMF",
    **{(name, "k-means"): "topic k-means" for name in ("nmf", "lda", "btm", "gsdmm")},
    **{(name, "mean"): "mean of sentences" for name in ("avg-bert", "kcg")},
    **{(name, "mean"): "mean of words" for name in ("avg-glove", "d2c", "word2vec")},
}
_MIGRATIONS = [_from_1, _from_2, _from_3]
