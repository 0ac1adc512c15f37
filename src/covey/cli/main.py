"""Parse the command line and turn refusals into exit status 2."""

import argparse
import gc
import sys
from collections.abc import Sequence
from pathlib import Path

from covey import __version__
from covey.errors import CoveyError
from covey.methods.registry import DEFAULT_METHOD, METHODS


def build_parser() -> argparse.ArgumentParser:
    """Return the parser of the `covey` command."""
    parser = argparse.ArgumentParser(prog="covey", description="Group texts by subject.")
    parser.add_argument("--version", action="version", version=f"covey {__version__}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    cluster = commands.add_parser("cluster", help="find and name the groups in a file")
    _add_input(cluster)
    cluster.add_argument("--label", metavar="COLUMN", help="known classes, used only for scoring")
    cluster.add_argument("--k", type=int, metavar="N", help="number of clusters (default: chosen)")
    cluster.add_argument(
        "--method", default=DEFAULT_METHOD, metavar="NAME", help="see `covey methods`"
    )
    cluster.add_argument("--encoder", metavar="NAME", help="sentence-transformers name or folder")
    cluster.add_argument(
        "--seed", type=int, default=0, metavar="N", help="random seed (default: 0)"
    )

    commands.add_parser("methods", help="list the clustering methods")
    return parser


def _add_input(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file", type=Path, metavar="FILE", help="CSV, JSON Lines or one text a line"
    )
    parser.add_argument(
        "--text", action="append", default=[], metavar="COLUMN", help="text column; repeat to join"
    )
    parser.add_argument(
        "--out", type=Path, default=Path("covey-out"), metavar="DIR", help="default: covey-out"
    )


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command and return its exit status."""
    arguments = build_parser().parse_args(argv)
    if arguments.command == "methods":
        for name, summary in METHODS.items():
            print(f"{name:<10} {summary}{' (default)' * (name == DEFAULT_METHOD)}")
        return 0
    try:
        from covey.cli import commands, terminal

        with terminal.messages():
            getattr(commands, arguments.command)(arguments)
    except CoveyError as error:
        print(f"covey: {error}", file=sys.stderr)
        return 2
    except OSError as error:
        print(f"covey: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("covey: interrupted", file=sys.stderr)
        return 130
    return 0


def run() -> None:
    """The program's entry point."""
    gc.set_threshold(200_000)  # a run makes millions of small objects and few cycles
    status = main()
    gc.freeze()  # spares the sweep over them at exit
    sys.exit(status)
