"""Time Covey beside its peers, as whole processes, and rewrite the tables of docs/speed.md.

    python benchmarks/speed.py

Each finished cell is kept in .work/speed, so an interrupted run carries on where it stopped. Delete
that folder to measure afresh. Run it on an otherwise idle machine.
"""

import argparse
import sys
import tempfile
from functools import cache, partial
from pathlib import Path

import pandas as pd
from doors import DOORS, SLOW_DOORS
from encoder_rate import rates
from inputs import corpus_of
from processes import HERE, bertopic_python, kept, measure
from tables import publish

from covey.disk.files import read_json
from covey.metrics.agreement import label_scores
from covey.reading.dataset import LabelledTexts

PAGE, PEERS = "speed.md", ("BERTopic", "EVoC", "k-means")
TITLES = {"diffusion": "Covey", "EVoC": "ST + EVoC", "k-means": "ST + k-means"}
#: Each input, and the peers that run on it without --all.
CASES = {
    "stackoverflow-500": PEERS,
    "stackoverflow-2500": PEERS,
    "stackoverflow": PEERS,
    "stackoverflow-200000": PEERS[:1],
    "stackoverflow-1000000": (),
    "20ng-2000": PEERS,
}
#: The inputs that only --all runs.
SLOW_CASES = ("20ng",)
ENCODED = ("stackoverflow-5000", "20ng-500")
STAGES = {
    **dict.fromkeys(["clean", "preprocess", "count", "weight"], "words"),
    **dict.fromkeys(["screen", "erase", "diffuse", "merge tree", "refine"], "group"),
    "report": "report and write",
}


@cache
def warm_up(program: str, env: Path) -> None:
    """Run untimed on a few rows, which downloads the model and fills the compiler's cache."""
    run(program, corpus_of("stackoverflow-300"), env)


def run(program: str, corpus: LabelledTexts, env: Path) -> dict:
    """Time one program from CSV to CSV. Only k-means is told the number of clusters."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        source, answers, stages = (folder / n for n in ("in.csv", "assignments.csv", "stages.json"))
        pd.DataFrame({"text": corpus.texts}).to_csv(source, index=False)
        if program in PEERS:
            command = [bertopic_python(env), HERE / "peer_timed.py", program, source, answers]
            costs = measure([*command, corpus.cluster_count("classes")])
        else:
            command = [sys.executable, HERE / "covey_timed.py", stages, "cluster", source]
            costs = measure([*command, "--method", program, "--out", folder])
            costs["stages"] = read_json(stages)
        table = pd.read_csv(answers, usecols=["cluster"], skip_blank_lines=False)
    clusters = table["cluster"].fillna(-1).to_numpy(int)
    # A peer's outliers (-1) are scored as one more cluster.
    ami = 100 * label_scores(corpus.labels, clusters + 1)["ami"]
    return costs | {"ami": ami, "clusters": len(set(clusters) - {-1})}


def cell(case: str, program: str, env: Path) -> dict:
    def work() -> dict:
        warm_up(program, env)
        return run(program, corpus_of(case), env)

    return kept("speed", [case, program], work)


def beside_peers(cases: dict[str, tuple[str, ...]], env: Path) -> pd.DataFrame:
    rows = []
    for case, programs in cases.items():
        coveys_seconds = cell(case, programs[0], env)["seconds"]
        for program in programs:
            costs, covey = cell(case, program, env), program not in PEERS
            rows.append(
                {
                    "Input": case if covey else "",
                    "Program": TITLES.get(program, program),
                    "Seconds": costs["seconds"],
                    "Peak MB": f"{costs['peak_mb']:,.0f}",
                    "AMI": costs["ami"],
                    "Clusters": costs["clusters"],
                    "Covey is faster by": ""
                    if covey
                    else f"{costs['seconds'] / coveys_seconds:.1f}x",
                }
            )
    return pd.DataFrame(rows).set_index("Input")


def peers(arguments: argparse.Namespace) -> None:
    chosen = dict.fromkeys([*CASES, *SLOW_CASES], PEERS) if arguments.all else CASES
    cases = {case: ("diffusion", *programs) for case, programs in chosen.items()}
    publish(PAGE, "peers", beside_peers(cases, arguments.env))
    seconds = pd.DataFrame({c: cell(c, "diffusion", arguments.env)["stages"] for c in cases})
    stages = seconds.groupby(lambda name: STAGES.get(name, name), sort=False).sum()
    publish(PAGE, "stages", stages.rename_axis("Stage"))


def papers(arguments: argparse.Namespace) -> None:
    cases = {"gnews_ts": ("idrl", "BERTopic"), "reuters": ("kcg", "BERTopic")}
    publish(PAGE, "papers", beside_peers(cases, arguments.env))


def doors(arguments: argparse.Namespace) -> None:
    rows = {}
    warm_up("diffusion", arguments.env)
    for door in [*DOORS, *(SLOW_DOORS if arguments.all else ())]:
        rows |= kept("speed", [door.__name__], door)
    table = pd.DataFrame(rows).T.rename_axis("Work")
    table = pd.DataFrame(
        {
            "Seconds": table["seconds"].map("{:.2f}".format),
            "Peak MB": table["peak_mb"].map("{:,.0f}".format),
        }
    )
    publish(PAGE, "doors", table)


def encoder(arguments: argparse.Namespace) -> None:
    rows = {case: kept("speed", [case, "rate"], partial(rates, case)) for case in ENCODED}
    publish(PAGE, "encoder", pd.DataFrame(rows).T.rename_axis("Input"))


def main() -> None:
    parts = {part.__name__: part for part in (peers, encoder, doors, papers)}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--only", nargs="+", choices=parts, default=parts, help="some tables")
    parser.add_argument("--all", action="store_true", help="every peer and input: many hours")
    parser.add_argument("--env", type=Path, default=HERE / ".venv", help="the peers' environment")
    arguments = parser.parse_args()
    for name in arguments.only:
        parts[name](arguments)


if __name__ == "__main__":
    main()
