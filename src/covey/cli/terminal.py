"""What the command shows: progress and messages on stderr, results on stdout."""

import logging
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING

from rich import box
from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn
from rich.table import Table
from rich.text import Text

from covey.messages import progress

if TYPE_CHECKING:
    import pandas as pd

    from covey.model.assignment import Assignment

_SHOWN = 30


class _Stderr(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        # Looked up each time, because the progress bars replace sys.stderr while they show.
        print(record.getMessage(), file=sys.stderr)


@contextmanager
def messages() -> Iterator[None]:
    """Show the library's log messages."""
    logger = logging.getLogger("covey")
    handler, level, propagate = _Stderr(), logger.level, logger.propagate
    logger.propagate = False  # Prefect's handler would print each message again
    logger.addHandler(handler)
    logger.setLevel(logging.INFO)
    try:
        yield
    finally:
        logger.removeHandler(handler)
        logger.setLevel(level)
        logger.propagate = propagate


@contextmanager
def progress_bars() -> Iterator[None]:
    """Draw one bar per stage, if stderr is a terminal."""
    bars = Progress(
        TextColumn("{task.description}"),
        BarColumn(),
        TimeElapsedColumn(),
        console=Console(stderr=True),
        transient=True,
        refresh_per_second=4,
    )

    def show(stage: str | None, share: float) -> None:
        if bars.task_ids:
            bars.update(bars.task_ids[-1], total=1, completed=1 if stage else share)
        if stage:
            bars.add_task(stage, total=None)

    if sys.stderr.isatty():
        with bars, progress.listening(show):
            yield
    else:
        yield


def print_assignment(assignment: Assignment, scores: Mapping[str, float]) -> None:
    """Print the themes, the largest clusters, the totals, any scores, and what changed."""
    clusters, rows = assignment.clusters, assignment.rows
    subjects = clusters[~clusters["aside"]]
    total = max(1, subjects["size"].sum())
    if (subjects["theme"] != subjects["name"]).any():
        themes = subjects.groupby("theme")["size"].agg(["count", "sum"]).reset_index()
        _print_table(
            "clusters", "theme", themes.nlargest(_SHOWN, "sum")[["count", "sum", "theme"]], total
        )
        print()
    _print_table(
        "cluster", "name", subjects.nlargest(_SHOWN, "size")[["cluster", "size", "name"]], total
    )
    if len(subjects) > _SHOWN:
        print(f"... and {len(subjects) - _SHOWN} more in clusters.csv")
    counts = {
        "set aside": clusters["size"].sum() - subjects["size"].sum(),
        "rows with no text": (rows["cluster"] < 0).sum(),
        "novel": rows["novel"].sum(),
    }
    more = "".join(f"; {name}: {count:,}" for name, count in counts.items() if count)
    print(f"\nTexts: {clusters['size'].sum():,}; clusters: {len(subjects)}{more}")
    if scores:
        print("  ".join(f"{name.upper()} {value:.3f}" for name, value in scores.items()))
    for row in assignment.changes.to_dict("records"):
        print(f"{row['change']:<8} {row['cluster']:>4}  {row['name']}  {row['detail']}".rstrip())


def _print_table(first: str, last: str, rows: pd.DataFrame, total: int) -> None:
    """Print rows of a number, a size and a name, under the titles `first` and `last`."""
    table = Table(box=box.SIMPLE_HEAD, show_edge=False)
    for title in (first, "size", "share"):
        table.add_column(title, justify="right")
    table.add_column(last)
    for number, size, name in rows.itertuples(index=False):
        table.add_row(str(number), f"{size:,}", f"{size / total:.1%}", Text(name))
    Console().print(table)
