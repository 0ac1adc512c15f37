"""Find the checkout whose MLflow and Prefect a run reports to."""

import os
from pathlib import Path


def checkout() -> Path:
    """Return the folder that COVEY_CHECKOUT names, or else the working folder.

    In DVC's temporary copy of a checkout, it is the checkout itself.
    """
    return (_original_folder() / os.environ.get("COVEY_CHECKOUT", ".")).resolve()


def is_temporary_copy() -> bool:
    """Say whether this is a stage of `dvc exp run --temp` or `--queue`."""
    return _original_folder() != Path.cwd().resolve()


def _original_folder() -> Path:
    in_experiment = "DVC_EXP_BASELINE_REV" in os.environ
    return Path(os.environ.get("DVC_ROOT", ".") if in_experiment else ".").resolve()
