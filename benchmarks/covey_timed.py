"""The `covey` command, noting the seconds of each stage: python THIS STAGES.json ARGUMENTS..."""

import json
import sys
import time
from collections import Counter
from pathlib import Path

from covey.cli.main import run
from covey.messages import progress

target, seconds = Path(sys.argv.pop(1)), Counter()
current, since = "start and read", time.perf_counter()


def note(stage: str | None, share: float = 0) -> None:
    global current, since
    if stage:
        seconds[current] += time.perf_counter() - since
        current, since = stage, time.perf_counter()


try:
    with progress.listening(note):
        run()
finally:
    note("end")
    target.write_text(json.dumps(seconds))
