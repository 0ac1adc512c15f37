"""Write tables into the docs, between <!-- name --> and <!-- end -->."""

import re
from pathlib import Path

import pandas as pd

DOCS = Path(__file__).parent.parent / "docs"


def markdown(table: pd.DataFrame) -> str:
    """Lay a table out with its index as the first column, and numbers to one decimal."""
    table = table.reset_index().astype(object).fillna("")
    rows = [list(table.columns), ["---"] * table.shape[1], *table.to_numpy()]
    cells = ([f"{c:.1f}" if isinstance(c, float) else str(c) for c in row] for row in rows)
    return "\n".join(f"| {' | '.join(row)} |" for row in cells)


def publish(page: str, name: str, table: pd.DataFrame) -> None:
    """Print a table, and put it in its place on a page."""
    text, path = markdown(table), DOCS / page
    print(f"{name}\n{text}\n", flush=True)
    place = re.compile(f"(<!-- {name} -->\n).*?(<!-- end -->)", re.DOTALL)
    content, places = place.subn(lambda marks: f"{marks[1]}{text}\n{marks[2]}", path.read_text())
    if not places:
        raise SystemExit(f"{path} has no place for {name}.")
    path.write_text(content)
