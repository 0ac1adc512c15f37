"""The commands and their options."""

from argparse import ArgumentParser
from functools import partial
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

    def command(name: str, summary: str, module: str, model: bool = False) -> Any:
        subparser = commands.add_parser(name, help=summary, description=summary)
        subparser.set_defaults(module=module)
        if model:
            subparser.add_argument("model", metavar="MODEL", help=_MODEL)
        if module == "commands":
            _add_files(subparser.add_argument)
        return subparser.add_argument

    _add_fitting(command("cluster", "find and name the groups in a file", "commands"))
    command("assign", "label new texts without changing the model", "commands", model=True)
    command("update", "take new texts into a model", "commands", model=True)

    _add_edits(partial(command, module="editing"))
    add = command("rollback", "make the champion before this one the champion again", "models")
    add("name", metavar="NAME", help="the registered model")
    add("--to", type=int, metavar="VERSION", help="another version than the one before")
    add = command("cache", "show the cache of vectors", "models")
    add("--clear", action="store_true", help="empty it")
    command("methods", "list the clustering methods", "")
    return parser


def _add_edits(command: Any) -> None:
    add = command("open", "explore and correct a result folder in the browser")
    add("folder", type=Path, metavar="DIR")
    add("--port", type=int, default=0, metavar="N", help="default: any that is free")
    add("--no-browser", action="store_true", help="only print the address")
    add = command("rename", "give a cluster a name that it keeps", model=True)
    add("cluster", type=int, metavar="ID")
    add("name", metavar="NAME")
    add = command("merge", "fold clusters into the first one listed", model=True)
    add("clusters", type=int, nargs="+", metavar="ID")
    add("--name", metavar="NAME", help="a name for the result")
    add = command("split", "split a cluster, by the texts in a file", model=True)
    add("cluster", type=int, metavar="ID")
    _add_input(add)
    add("--into", type=int, metavar="N", help="number of parts (default: chosen)")
    add = command("move", "move texts, and those like them, to a subject", model=True)
    add("texts", nargs="+", metavar="TEXT")
    add("--to", required=True, metavar="SUBJECT", help="an id, or a name, new or not")
    add = command("aside", "leave a cluster out of shares, themes and trends", model=True)
    add("cluster", type=int, metavar="ID")
    add("--back", action="store_true", help="count it again")
    add = command("theme", "put clusters into a theme, or rename it", model=True)
    add("name", metavar="THEME")
    add("clusters", type=int, nargs="*", metavar="ID")
    add("--rename", metavar="NEW")
    _add_input(command("correct", "take back an edited table, or a code frame", model=True))
    add = command("review", "have a language model answer the yes/no questions", model=True)
    _add_input(add)
    add("--name-with", required=True, metavar="MODEL", help="the language model")
    add("--name-url", metavar="URL", help="its OpenAI-compatible address (default: run it here)")
    add("--limit", type=int, default=50, metavar="N", help="questions (default: %(default)s)")
    command("undo", "take back the last edit", model=True)
    add = command("refresh", "write a result folder's tables and report again")
    add("folder", type=Path, metavar="DIR")


def _add_input(add: Any) -> None:
    add(
        "file",
        type=Path,
        metavar="FILE",
        help="a table, an export, a folder of documents, or - for standard input",
    )
    add("--text", action="append", default=[], metavar="COLUMN", help="text column; repeat to join")
    add("--sheet", metavar="NAME", help="the sheet of a workbook")
    add("--encoding", metavar="NAME", help="such as utf-8 or cp1252 (default: detected)")


def _add_files(add: Any) -> None:
    _add_input(add)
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
