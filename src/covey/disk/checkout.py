"""Find the checkout whose MLflow and Prefect a run reports to."""

import os
from pathlib import Path


def checkout() -> Path:
    """Return the working folder or, in DVC's temporary copy of a checkout, the checkout itself."""
    in_experiment = "DVC_EXP_BASELINE_REV" in os.environ
    return Path(os.environ.get("DVC_ROOT", ".") if in_experiment else ".").resolve()


def is_temporary_copy() -> bool:
    """Say whether this is a stage of `dvc exp run --temp` or `--queue`."""
    return checkout() != Path.cwd().resolve()
