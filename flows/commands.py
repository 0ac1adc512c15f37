"""The commands that dvc.yaml and the Makefile call."""

import argparse
import sys
from importlib import import_module

from covey.errors import CoveyError

#: Name: the module that holds the function of that name, its arguments, and what it does.
_COMMANDS = {
    "plan": ("stages", [], "check params.yaml and fingerprint data and code"),
    "prepare": ("stages", ["dataset"], "read or download a dataset"),
    "cluster": ("stages", ["dataset", "method"], "run one method on one dataset"),
    "report": ("stages", [], "update MLflow and print the leaderboard"),
    "experiments": ("experiments", ["names*"], "run experiments of params.yaml (default: all)"),
    "shards": ("shards", [], "label the files that `shards` in params.yaml names"),
    "ingest": ("serve", [], "take in the files that are in the inbox now"),
    "serve": ("serve", [], "run the ingest and compare deployments on their schedules"),
    "ui": ("ui", [], "open MLflow's and Prefect's UIs"),
}


def run(words: list[str]) -> int:
    """Run a command, and return its exit status."""
    parser = argparse.ArgumentParser(prog="python -m flows")
    commands = parser.add_subparsers(dest="command", required=True)
    for name, (_, names, summary) in _COMMANDS.items():
        command = commands.add_parser(name, help=summary)
        for argument in names:
            command.add_argument(argument.rstrip("*"), nargs="*" if "*" in argument else None)
    arguments = vars(parser.parse_args(words))
    name = arguments.pop("command")
    try:
        getattr(import_module(f"flows.{_COMMANDS[name][0]}"), name)(**arguments)
    except CoveyError as error:
        print(f"covey: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    return 0
