"""The commands and their options."""

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from covey import __version__
from covey.model.config import EFFORTS, Config

_MODEL = "a model folder, or models:/NAME@champion"


def build_parser() -> ArgumentParser:
    """Return the parser of the `covey` command."""
    parser = ArgumentParser(prog="covey", description="Group texts by subject.")
    parser.add_argument("--version", action="version", version=f"covey {__version__}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, module: str, summary: str, model: bool = False) -> Any:
        subparser = commands.add_parser(name, help=summary, description=summary)
        subparser.set_defaults(module=module)
        if model:
            subparser.add_argument("model", metavar="MODEL", help=_MODEL)
        if module == "commands":
            _add_files(subparser.add_argument)
        return subparser.add_argument

    _add_fitting(command("cluster", "commands", "find and name the groups in a file"))
    command("assign", "commands", "label new texts without changing the model", model=True)
    command("update", "commands", "take new texts into a model", model=True)

    add = command("rename", "models", "give a cluster a name that it keeps", model=True)
    add("cluster", type=int, metavar="ID")
    add("name", metavar="NAME")
    add = command("merge", "models", "fold clusters into the first one listed", model=True)
    add("clusters", type=int, nargs="+", metavar="ID")
    add("--name", metavar="NAME", help="a name for the result")
    add = command("rollback", "models", "make the champion before this one the champion again")
    add("name", metavar="NAME", help="the registered model")
    add("--to", type=int, metavar="VERSION", help="another version than the one before")
    add = command("cache", "models", "show the cache of vectors")
    add("--clear", action="store_true", help="empty it")
    command("methods", "", "list the clustering methods")
    return parser


def _add_files(add: Any) -> None:
    add(
        "file",
        type=Path,
        metavar="FILE",
        help="a table, an export, a folder of documents, or - for standard input",
    )
    add("--text", action="append", default=[], metavar="COLUMN", help="text column; repeat to join")
    add("--sheet", metavar="NAME", help="the sheet of a workbook")
    add("--encoding", metavar="NAME", help="such as utf-8 or cp1252 (default: detected)")
    add("--date", metavar="COLUMN", help="dates, for volume over time (default: found)")
    add("--date-order", choices=["dmy", "mdy", "ymd"], help="for dates such as 01/02/2026")
    add("--by", action="append", default=[], metavar="COLUMN", help="category to break down by")
    add("--score", metavar="COLUMN", help="a rating, to see which subjects move it")
    add("--id", metavar="COLUMN", help="identifies a row, so that it counts once (default: found)")
    add("--label", metavar="COLUMN", help="known classes, used only for scoring")
    add("--out", type=Path, default=Path("covey-out"), metavar="DIR", help="default: covey-out")
    add(
        "--format",
        action="append",
        default=[],
        choices=["csv", "xlsx", "parquet", "jsonl"],
        help="write the tables in this format as well; xlsx gives one workbook",
    )
    add("--device", metavar="NAME", help="cpu, cuda or cuda:N (default: cuda if there is one)")
    add("--no-mask", action="store_true", help="show addresses and long numbers in the report")


def _add_fitting(add: Any) -> None:
    add("--k", type=int, metavar="N", help="number of clusters (default: chosen)")
    add("--themes", type=int, metavar="N", help="number of themes (default: chosen)")
    add("--ignore", action="append", default=[], metavar="COLUMN", help="do not group by this")
    add("--method", default=Config.method, metavar="NAME", help="see `covey methods`")
    add("--encoder", metavar="NAME", help="sentence-transformers name or folder")
    add("--language", metavar="CODE", help="such as de, or de+en (default: detected)")
    add("--effort", choices=EFFORTS, default=Config.effort, help="high trains on your texts")
    add("--guide", metavar="COLUMN", help="cluster names on a few rows, to steer by")
    add(
        "--describe", action="append", default=[], metavar="NAME=TEXT", help="a cluster to look for"
    )
    add("--name-with", metavar="MODEL", help="language model that writes names and summaries")
    add("--name-url", metavar="URL", help="its OpenAI-compatible address (default: run it here)")
    add(
        "--seed",
        type=int,
        default=Config.seed,
        metavar="N",
        help="random seed (default: %(default)s)",
    )
    add("--inherit", metavar="MODEL", help=f"keep the ids, names and edits of {_MODEL}")
    add("--track", action="store_true", help="log the run to MLflow")
