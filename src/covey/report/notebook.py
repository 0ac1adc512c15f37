"""The views that a fitted model offers in Python."""

import html
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import pandas as pd

from covey.errors import CoveyError
from covey.text.masking import masked

if TYPE_CHECKING:
    from covey.report.page import Report

_SUMMARY_CLUSTERS = 20


class Views:
    """Mixed into `TextClusterer`. A model keeps no texts, so each view takes the ones to show."""

    answers: Any
    clusters_: Any

    def report(
        self,
        X: Any,
        *,
        title: str = "Texts",
        dates: Sequence[Any] | None = None,
        date_order: str | None = None,
        by: Mapping[str, Sequence[Any]] | None = None,
        labels: Sequence[Any] | None = None,
        mask: bool = True,
        vectors: Any = None,
    ) -> "Report":
        """Return the report on some texts. A notebook shows it, and `.save(path)` writes it.

        Parameters
        ----------
        X, vectors
            As for `predict`.
        dates, date_order
            One date per text, and "dmy", "mdy" or "ymd" if their spelling leaves that open.
        by : dict, optional
            Categories to break the clusters down by: a title, and one value per text.
        labels : sequence, optional
            Known classes to score against.
        mask : bool, default True
            Hide e-mail addresses and phone and card numbers.
        """
        from covey.reading.dates import parse_dates
        from covey.report.content import Context, content_of
        from covey.report.page import Report

        answers = self.answers(X, vectors=vectors)
        rows = len(answers.found.of_row)
        if not answers.found.texts:
            raise CoveyError("There is no usable text to report on: every row is empty.")
        if any(
            own is not None and len(own) != rows for own in (dates, labels, *(by or {}).values())
        ):
            raise CoveyError(f"Dates, labels and categories need a value for each of {rows} texts.")
        known = [] if labels is None else ["" if pd.isna(label) else str(label) for label in labels]
        times = None if dates is None else parse_dates(dates, date_order)
        context = Context(title, (), times, by or {}, known, getattr(self, "changes_", None), mask)
        return Report(content_of(answers, context))

    def plot_map(self, X: Any, **options: Any) -> "Report":
        """Return the report's map alone."""
        return self.report(X, **options).part("map")

    def plot_clusters(self, X: Any, **options: Any) -> "Report":
        """Return the report's chart of sizes and hierarchy alone."""
        return self.report(X, **options).part("clusters")

    def plot_timeline(self, X: Any, dates: Sequence[Any], **options: Any) -> "Report":
        """Return the report's chart of volume over time alone."""
        return self.report(X, dates=dates, **options).part("time")

    def _repr_html_(self) -> str:
        heading = f"<code>{html.escape(repr(self))}</code>"
        if not hasattr(self, "fitted_"):
            return heading
        table = self.clusters_.nlargest(_SUMMARY_CLUSTERS, "size")[
            ["cluster", "name", "size", "keywords"]
        ]
        table = table.assign(name=table["name"].map(masked))
        totals = f"{self.clusters_['size'].sum():,} texts in {len(self.clusters_)} clusters"
        return f"<p>{heading} {totals}. The largest:</p>{table.to_html(index=False, border=0)}"

    def _repr_mimebundle_(self, **_: Any) -> dict[str, str]:
        return {"text/plain": repr(self), "text/html": self._repr_html_()}
