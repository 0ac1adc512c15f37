"""Rank results, with confidence intervals and a paired test against the leader."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from covey.experiments.results import Result

_RANKED_BY = ("acc", "micro_f1", "modularity")
_COLUMNS = [
    *("dataset", "train_share", "rank", "method", "ranked_by", "ci95", "p_vs_leader"),
    *(
        f"{name}{part}"
        for name in ("acc", "nmi", "ami", "ari", "micro_f1", "macro_f1")
        for part in ("", "_std", "_ci95")
    ),
    *(f"{way}_{name}" for way in ("kmeans", "spectral") for name in ("acc", "nmi", "ami")),
    *("modularity", "silhouette", "coherence", "stability"),
    *("clusters", "seconds", "peak_memory_mb", "error"),
]


def interval(values: Sequence[float]) -> float:
    """Return the half-width of Student's 95% interval for the mean; NaN for one value."""
    if len(values) < 2:
        return np.nan
    return float(stats.t.ppf(0.975, len(values) - 1) * stats.sem(values))


def paired_p(first: Sequence[float], second: Sequence[float]) -> float:
    """Return the two-sided p-value of a paired t-test; NaN for fewer than two pairs."""
    gaps = np.subtract(first, second)
    if len(gaps) < 2:
        return np.nan
    if np.allclose(gaps, gaps[0], rtol=0, atol=1e-12):  # with no spread, t is undefined
        return float(gaps[0] == 0)
    return float(stats.ttest_rel(first, second).pvalue)


def leaderboard(results: Sequence[Result]) -> pd.DataFrame:
    """Return one row per result, best first within each dataset. Failures come last."""
    contests = defaultdict(list)
    for result in results:
        contests[result.trial.dataset, result.trial.train_share].append(result)
    rows = [row for contest in contests.values() for row in _ranked(contest)]
    board = pd.DataFrame(rows, columns=_COLUMNS).astype({"rank": "Int64"})
    return board.dropna(axis="columns", how="all").round(4)


def _ranked(contest: list[Result]) -> Iterator[dict[str, Any]]:
    if finished := [result for result in contest if not result.error]:
        metric = next(name for name in _RANKED_BY if name in finished[0].scores)
        finished.sort(key=lambda result: -result.metrics()[metric])
        by_seed = [dict(zip(r.trial.seeds, r.scores[metric], strict=True)) for r in finished]
        for rank, (result, scores) in enumerate(zip(finished, by_seed, strict=True), start=1):
            seeds = [seed for seed in scores if seed in by_seed[0]]
            p = paired_p([by_seed[0][seed] for seed in seeds], [scores[seed] for seed in seeds])
            row = _row(result, rank=rank, ranked_by=metric, ci95=interval(result.scores[metric]))
            yield row | {"p_vs_leader": p if rank > 1 else np.nan}
    yield from (_row(result, error=result.error) for result in contest if result.error)


def _row(result: Result, **more: Any) -> dict[str, Any]:
    trial = result.trial
    named = {"dataset": trial.dataset, "train_share": trial.train_share, "method": trial.title}
    intervals = {f"{name}_ci95": interval(values) for name, values in result.scores.items()}
    return named | result.metrics() | intervals | more


def as_text(board: pd.DataFrame) -> str:
    """Lay a leaderboard out for a terminal."""
    hidden = {"dataset", "ranked_by", "error", "peak_memory_mb"}
    shown = [
        name
        for name in board.columns
        if name not in hidden and not name.endswith(("_std", "_ci95"))
    ]
    formats = {"clusters": "{:.0f}".format, "seconds": "{:.1f}".format}
    layout = {"index": False, "na_rep": "", "float_format": "{:.3f}".format, "formatters": formats}
    blocks = []
    for dataset, rows in board.groupby("dataset", sort=False):
        ranked = rows[rows.get("rank", pd.Series(index=rows.index)).notna()]
        lines = [f"{dataset}"]
        if len(ranked):
            lines[0] += f" (ranked by {ranked['ranked_by'].iloc[0]})"
            lines.append(ranked[shown].dropna(axis="columns", how="all").to_string(**layout))
        failed = rows.drop(ranked.index).itertuples()
        lines += [f"FAILED {row.method}: {row.error}" for row in failed]
        blocks.append("\n".join(lines))
    return "\n\n".join(blocks)
