"""Mask what leaves for MLflow or Prefect, where more people read it than may read the texts."""

import copy
import re
from dataclasses import replace
from typing import Any

import pandas as pd

from covey.model.choices import Edit
from covey.model.model import Change, Model
from covey.steps.step import Step
from covey.text.masking import masked

#: The end of a text that was cut short, which can be too little of a secret to be recognised.
_CUT_WORD = re.compile(r"(?<![!-~])[!-~]+…$")
#: Endings of the names under which Covey keeps hashes, which look like keys but are none.
_HASH_NAMES = ("hash", "commit")
#: A word that may be part of a secret. A vocabulary has lost the context that would show it.
_SECRET_WORD = re.compile(r"^(?=.*\d).{4}|[a-z]{24}")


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


def masked_table(table: pd.DataFrame) -> pd.DataFrame:
    """Return a table with every text in it masked."""
    columns = {name: masked_value(column.tolist()) for name, column in table.items()}
    return pd.DataFrame(columns, dtype=object)  # whole numbers stay so


def masked_model(model: Model) -> Model:
    """Return a model whose names, examples and waiting texts are masked.

    It also forgets the words that may be secrets. No other change touches its answers.
    """
    growth = model.growth
    changes = [Change(*masked_value(change)) for change in model.last_batch.changes]
    return replace(
        model,
        method=model.method.with_steps(_without_secret_words),
        clusters=masked_table(model.clusters),
        hierarchy=masked_table(model.hierarchy),
        waiting_texts=masked_value(model.waiting_texts),
        last_batch=replace(model.last_batch, changes=changes),
        growth=growth and replace(growth, recent_texts=masked_value(growth.recent_texts)),
        history=list(map(_masked_edit, model.history)),
    )


def _masked_edit(edit: Edit) -> Edit:
    worded = ("title", "rows", "hierarchy", "waiting_texts")
    return replace(edit, **{part: masked_value(getattr(edit, part)) for part in worded})


def _without_secret_words(step: Step) -> Step:
    if not step.words_:
        return step
    step = copy.copy(step)
    step.words_ = [
        f"[secret] {position}" if _SECRET_WORD.search(word) else word
        for position, word in enumerate(step.words_)
    ]
    return step
