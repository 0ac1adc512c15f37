"""Run a command, and turn refusals into exit status 2."""

import gc
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from covey.cli.arguments import build_parser
from covey.messages.errors import CoveyError
from covey.methods.registry import METHODS
from covey.model.config import Config


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command and return its exit status."""
    arguments = build_parser().parse_args(argv)
    if arguments.command == "methods":
        for name, summary in METHODS.items():
            print(f"{name:<10} {summary}{' (default)' * (name == Config.method)}")
        return 0
    try:
        from covey.cli import terminal

        with terminal.messages():
            getattr(import_module(f"covey.cli.{arguments.module}"), arguments.command)(arguments)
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


def tune_process() -> None:
    """Make the settings that suit a process of Covey's own, and that a library must leave alone."""
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")  # spinning threads stall a busy machine
    gc.set_threshold(200_000)  # imports and runs make millions of small objects and few cycles


def run() -> None:
    """The program's entry point."""
    tune_process()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # not every terminal can show every name
    leave(main())


def leave(status: int) -> NoReturn:
    """Exit without a last sweep for cycles, unless Triton is loaded and would call them leaks."""
    if "triton" not in sys.modules:
        gc.freeze()
    sys.exit(status)
