"""Put the report's data, style and script into one page that loads nothing."""

import base64
import gzip
import hashlib
import html
import json
import os
from dataclasses import dataclass, replace
from functools import cache
from importlib import metadata
from importlib.resources import files
from pathlib import Path
from string import Template
from typing import Any, Self

import pandas as pd

from covey.analysis.findings import Findings
from covey.analysis.summary import plain, summary_of
from covey.compute.cores import meanwhile
from covey.disk.files import replacing
from covey.report.backdrop import Backdrop
from covey.report.content import content_of

_SCRIPTS = ("elements", "routes", "libraries", "charts", "map", "texts", "sections")
#: The browser's part of Bokeh draws the charts. DataTables, as itables ships it, pages the texts.
_LIBRARIES = {
    "charts": (
        "bokeh",
        "bokeh/server/static/js/bokeh.min.js",
        "bokeh/server/static/js/bokeh-api.min.js",
    ),
    "tables": ("itables", "itables/html/dt_bundle.js"),
}


@dataclass(frozen=True, repr=False)
class Report:
    """A report, or with `only` one section of it. A notebook shows it; `save` writes it."""

    findings: Findings
    content: dict[str, Any]
    only: str = ""

    @classmethod
    def of(cls, findings: Findings, mask: bool = True) -> Self:
        with meanwhile(_packed_libraries):
            return cls(findings, content_of(findings, Backdrop.of(findings, mask)))

    @property
    def summary(self) -> list[str]:
        """The sentences at the top of the page, unmasked."""
        return list(map(plain, summary_of(self.findings)))

    @property
    def clusters(self) -> pd.DataFrame:
        """The table of clusters.csv, for these texts."""
        return self.findings.clusters_table

    @property
    def trends(self) -> pd.DataFrame:
        """The table of trends.csv."""
        return self.findings.trends_table

    @property
    def html(self) -> str:
        """The page. Users' text is in it only as JSON, which the script writes out as text."""
        assets = files("covey.report") / "assets"
        is_served = "editor" in self.content
        scripts = [*_SCRIPTS, *["editor"] * is_served, "report"]
        script = "\n".join((assets / f"{name}.js").read_text("utf-8") for name in scripts)
        data = json.dumps(
            self.content | {"only": self.only}, ensure_ascii=False, separators=(",", ":")
        )
        return Template((assets / "page.html").read_text("utf-8")).substitute(
            style=(assets / "page.css").read_text("utf-8"),
            script=script,
            connections="'self'" if is_served else "'none'",
            script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
            data=data.replace("<", "\\u003c").encode(errors="replace").decode(),
            **_packed_libraries(),
        )

    def part(self, section: str) -> Report:
        """Return one section, such as "map", "clusters", "time", "breakdown" or "labels"."""
        return replace(self, only=section)

    def with_editor(self, state: dict[str, Any]) -> Report:
        """Return the page that `covey open` serves, whose editor starts from `state`."""
        return replace(self, content=self.content | {"editor": state})

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the page."""
        with replacing(Path(path)) as draft:
            draft.write_bytes(
                self.html.encode()
            )  # a changed line end would break the script's hash

    def _repr_html_(self) -> str:
        return (
            f'<iframe sandbox="allow-scripts allow-downloads" srcdoc="{html.escape(self.html)}" '
            'title="Covey report" style="width: 100%; height: 760px; border: 0"></iframe>'
        )


@cache
def _packed_libraries() -> dict[str, str]:
    """Return each library's scripts at a third of their size, without importing its package."""
    packed = {}
    for name, (package, *paths) in _LIBRARIES.items():
        scripts = (Path(str(metadata.distribution(package).locate_file(path))) for path in paths)
        joined = b"\n".join(script.read_bytes() for script in scripts)
        packed[name] = base64.b64encode(gzip.compress(joined, 4, mtime=0)).decode()
    return packed
