"""`python -m flows`: the commands that dvc.yaml and the Makefile call."""

import argparse
import os
import sys

from covey.cli.main import leave, tune_process
from covey.messages.errors import CoveyError
from flows.commands import jobs, serving, stages

_COMMANDS = {
    stages.plan: [],
    stages.plan_experiments: [],
    stages.experiment: ["name"],
    stages.prepare: ["dataset"],
    stages.cluster: ["dataset", "method"],
    stages.report: [],
    jobs.experiments: ["names"],
    jobs.shards: [],
    jobs.ingest: [],
    serving.serve: [],
    serving.ui: [],
}


def main() -> int:
    """Run a command, and return its exit status."""
    parser = argparse.ArgumentParser(prog="python -m flows")
    commands = parser.add_subparsers(required=True)
    for function, names in _COMMANDS.items():
        command = commands.add_parser(function.__name__, help=str(function.__doc__).split("\n")[0])
        command.set_defaults(function=function)
        for name in names:
            command.add_argument(name, nargs="*" if name == "names" else None)
    arguments = vars(parser.parse_args())
    try:
        arguments.pop("function")(**arguments)
    except (CoveyError, OSError) as error:
        print(f"covey: {error}", file=sys.stderr)
        return 2 if isinstance(error, CoveyError) else 1
    except KeyboardInterrupt:
        return 130
    return 0


if __name__ == "__main__":
    os.environ.setdefault("PREFECT_LOGGING_LEVEL", "WARNING")
    tune_process()
    leave(main())
