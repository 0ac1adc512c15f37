"""Leave a summary of a run in Prefect's UI."""

import os
import re
from collections.abc import Iterable

from prefect.artifacts import create_markdown_artifact

from flows.ui import MLFLOW_UI


def plain(text: object) -> str:
    """Write every mark as an entity, so that Markdown shows users' text as text."""
    return re.sub(r"[^\w ]|_", lambda mark: f"&#{ord(mark[0])};", " ".join(str(text).split()))


def table(header: Iterable[str], rows: Iterable[Iterable[object]]) -> str:
    """Return a Markdown table."""
    titles = list(header)
    lines = [titles, ["---"] * len(titles), *([plain(cell) for cell in row] for row in rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def mlflow_link(experiment: str, run: str = "") -> str:
    """Return a link to an MLflow run, or to all runs of an experiment."""
    server = os.environ.get("MLFLOW_TRACKING_URI", "")
    if not server.startswith("http"):
        server = os.environ.get(MLFLOW_UI, "http://127.0.0.1:5000")
    page = (
        f"#/experiments/{experiment}/runs{f'/{run}' if run else ''}?workflowType=machine_learning"
    )
    return (
        f"[Open in MLflow]({re.sub(r'//[^/]*@', '//', server).rstrip('/')}/{page})"  # no password
    )


def leave(key: str, paragraphs: Iterable[str]) -> None:
    """Attach the summary to the current flow run."""
    create_markdown_artifact("\n\n".join(paragraphs), key)
