"""The entry point of `python -m flows`."""

import gc
import os
import sys

from covey.cli.main import tune_process
from flows.commands import run
from flows.warm import run_stage

os.environ.setdefault("PREFECT_LOGGING_LEVEL", "WARNING")
tune_process()
words = sys.argv[1:]
try:
    # `plan` and `report` run even when nothing has changed, and then need no server.
    status = run_stage(words, start=words[:1] in (["prepare"], ["cluster"]))
except KeyboardInterrupt:
    status = 130
status = run(words) if status is None else status
gc.freeze()  # spares the sweep at exit
sys.exit(status)
