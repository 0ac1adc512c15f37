"""Draw a comparison: bars for methods, lines for a sweep or for several training shares."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import cycle
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from covey.experiments.comparison import interval
from covey.experiments.results import Result

_TITLES = {
    "acc": "ACC",
    "nmi": "NMI",
    "micro_f1": "Micro-F1",
    "macro_f1": "Macro-F1",
    "modularity": "Modularity",
    "coherence": "Coherence",
}
# Okabe and Ito's colours, which people with colour blindness can tell apart.
_COLOURS = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#999999"]
_MARKERS = "osD^v<>Pp"


def draw(results: Sequence[Result], path: Path) -> None:
    """Save one panel per dataset and metric, with 95% intervals over seeds."""
    by_dataset = defaultdict(list)
    for result in results:
        if not result.error:
            by_dataset[result.trial.dataset].append(result)
    most = max(map(len, by_dataset.values()), default=1)
    lines = any(r.trial.swept for r in results) or len({r.trial.train_share for r in results}) > 1
    height = 2.8 if lines else 0.9 + 0.22 * most
    figure = Figure((9, height * max(1, len(by_dataset))), layout="constrained")
    panels = figure.subplots(max(1, len(by_dataset)), 2, squeeze=False)
    for row, (dataset, finished) in zip(panels, by_dataset.items(), strict=False):
        metrics = [name for name in _TITLES if name in finished[0].scores]
        for panel, metric in zip(row, metrics, strict=False):
            (_lines if lines else _bars)(panel, finished, metric)
            panel.set_title(f"{dataset}: {_TITLES[metric]}", loc="left", fontsize=10)
            panel.spines[["top", "right"]].set_visible(False)
        row[1].set_visible(len(metrics) > 1)
        if lines:
            row[len(metrics) - 1].legend(
                fontsize=8, frameon=False, loc="center left", bbox_to_anchor=(1, 0.5)
            )
    figure.savefig(path, dpi=90)


def _means_and_intervals(results: Sequence[Result], metric: str) -> tuple[list[float], Any]:
    means = [result.metrics()[metric] for result in results]
    return means, np.nan_to_num([interval(result.scores[metric]) for result in results])


def _bars(panel: Any, results: list[Result], metric: str) -> None:
    ranked = sorted(results, key=lambda result: result.metrics()[metric])
    means, errors = _means_and_intervals(ranked, metric)
    names = [result.trial.name for result in ranked]
    bars = panel.barh(names, means, xerr=errors, color=_COLOURS[0], capsize=2)
    panel.bar_label(bars, fmt="%.3f", fontsize=8, padding=3)
    panel.margins(x=0.15, y=0.02)


def _lines(panel: Any, results: list[Result], metric: str) -> None:
    series = defaultdict(list)
    shares = len({result.trial.train_share for result in results}) > 1
    for result in results:
        trial = result.trial
        settings = trial.swept | ({"train_share": trial.train_share} if shares else {})
        (axis, x), *others = settings.items()
        label = " ".join([trial.name, *(f"{name}={value}" for name, value in others)])
        series[label].append((x, result))
    for (label, points), colour, marker in zip(series.items(), cycle(_COLOURS), cycle(_MARKERS)):
        means, errors = _means_and_intervals([result for _, result in points], metric)
        xs = [x if type(x) in (int, float) else str(x) for x, _ in points]
        style = {"color": colour, "marker": marker, "markersize": 4, "capsize": 2}
        panel.errorbar(xs, means, errors, label=label, **style)
    panel.set_xlabel(axis)
