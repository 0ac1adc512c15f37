"""What the command shows: progress and messages on stderr, results on stdout."""

import logging
import sys
from collections.abc import Iterator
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

    from covey.analysis.findings import Findings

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


def print_findings(findings: Findings) -> None:
    """Print the themes, the largest clusters, the totals, the summary, and what changed."""
    from covey.analysis.summary import plain, summary_of

    clusters, rows = findings.subjects, findings.assignment.rows
    subjects = clusters[findings.is_subject]
    if len(findings.themes):
        _print_table(findings.themes[["clusters", "size", "share", "theme"]][:_SHOWN])
        print()
    _print_table(subjects.nlargest(_SHOWN, "size")[["cluster", "size", "share", "name"]])
    if len(subjects) > _SHOWN:
        print(f"... and {len(subjects) - _SHOWN} more in clusters.csv")
    counts = {
        "set aside": clusters["size"].sum() - subjects["size"].sum(),
        "rows with no text": (rows["cluster"] < 0).sum(),
        "novel": rows["novel"].sum(),
    }
    more = "".join(f"; {name}: {count:,}" for name, count in counts.items() if count)
    print(f"\nTexts: {clusters['size'].sum():,}; clusters: {len(subjects)}{more}")
    if findings.assignment.kind == "update":
        total = findings.assignment.clusters["size"].sum()
        print(f"These figures count this file. clusters.csv counts all {total:,} texts taken in.")
    if scores := findings.label_scores:
        print("  ".join(f"{name.upper()} {value:.3f}" for name, value in scores.items()))
    for sentence in summary_of(findings):
        print(plain(sentence))
    for row in findings.changes.to_dict("records"):
        print(f"{row['change']:<8} {row['cluster']:>4}  {row['name']}  {row['detail']}".rstrip())


def _print_table(rows: pd.DataFrame) -> None:
    """Print rows of a number, a size, a share and a name."""
    table = Table(box=box.SIMPLE_HEAD, show_edge=False)
    for title in rows.columns[:3]:
        table.add_column(title, justify="right")
    table.add_column(rows.columns[3])
    for number, size, share, name in rows.itertuples(index=False):
        table.add_row(str(number), f"{size:,}", f"{share:.1%}", Text(name))
    Console().print(table)
