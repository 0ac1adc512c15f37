"""Put the report's data, style and script into one page that loads nothing."""

import base64
import hashlib
import html
import json
import os
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from string import Template
from typing import Any

from covey.disk.files import replacing

_SCRIPTS = ("elements.js", "charts.js", "map.js", "report.js")


@dataclass(frozen=True, repr=False)
class Report:
    """A report, or with `only` one section of it. A notebook shows it; `save` writes it."""

    content: dict[str, Any]
    only: str = ""

    @property
    def html(self) -> str:
        """The page. Users' text is in it only as JSON, which the script writes out as text."""
        assets = files("covey.report") / "assets"
        script = "\n".join((assets / name).read_text("utf-8") for name in _SCRIPTS)
        data = json.dumps(
            self.content | {"only": self.only}, ensure_ascii=False, separators=(",", ":")
        )
        return Template((assets / "page.html").read_text("utf-8")).substitute(
            style=(assets / "page.css").read_text("utf-8"),
            script=script,
            script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
            data=data.replace("<", "\\u003c").encode(errors="replace").decode(),
        )

    def part(self, section: str) -> Report:
        """Return one section: "map", "clusters", "time", "breakdown" or "labels"."""
        return Report(self.content, section)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the page."""
        with replacing(Path(path)) as draft:
            draft.write_bytes(
                self.html.encode()
            )  # a changed line end would break the script's hash

    def _repr_html_(self) -> str:
        return (
            f'<iframe sandbox="allow-scripts" srcdoc="{html.escape(self.html)}" '
            'title="Covey report" style="width: 100%; height: 760px; border: 0"></iframe>'
        )
