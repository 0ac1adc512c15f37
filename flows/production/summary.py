"""Leave a summary of a run in Prefect's UI."""

import re
from collections.abc import Iterable

import pandas as pd
from prefect.artifacts import create_markdown_artifact

from covey.servers.mlflow_server import page_of
from covey.tracking.privacy import masked_value


def plain(value: object) -> str:
    """Mask users' text, and write its marks as entities, so that Markdown shows it as text."""
    text = " ".join(str(masked_value(value)).split())
    return re.sub(r"[^\w ]|_", lambda mark: f"&#{ord(mark[0])};", text)


def table(frame: pd.DataFrame) -> str:
    """Return a Markdown table."""
    rows = frame.astype(object).fillna("").itertuples(index=False)
    lines = [list(frame), ["---"] * frame.shape[1], *(list(map(plain, row)) for row in rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def mlflow_link(experiment: str, run: str | None = None) -> str:
    """Return a link to an MLflow run, or to all runs of an experiment."""
    return f"[Open in MLflow]({page_of(experiment, run)})"


def leave(key: str, paragraphs: Iterable[str]) -> None:
    """Attach the summary to the current flow run."""
    create_markdown_artifact("\n\n".join(paragraphs), key)
