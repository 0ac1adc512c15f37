"""Write the data that `dvc plots show` draws."""

import shutil
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from covey.disk.files import write_json
from covey.experiments.results import Result


def write_plots(folder: Path, board: pd.DataFrame, results: Sequence[Result]) -> None:
    """Write each trial's ranking score to comparison.json, and a file for each loss to losses/."""
    shutil.rmtree(folder, ignore_errors=True)
    (folder / "losses").mkdir(parents=True)
    ranked = [row for row in board.to_dict("records") if isinstance(row.get("ranked_by"), str)]
    bars = [
        {
            "trial": f"{row['dataset']} / {row['method']} ({row['ranked_by']})",
            "score": row[row["ranked_by"]],
        }
        for row in ranked
    ]
    write_json(folder / "comparison.json", bars)
    for result in results:
        for name, losses in result.curves.items():
            points = [{"epoch": epoch, "loss": loss} for epoch, loss in enumerate(losses, start=1)]
            file = f"{result.trial.dataset} {result.trial.name} {name}.json"
            write_json(folder / "losses" / file, points)
