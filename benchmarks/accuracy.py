"""Score methods on catalog corpora with the true k given: mean of three seeds, in %.

    python benchmarks/accuracy.py tweet gnews_t stackoverflow banking77

Encodings are kept in .work/steps, so an interrupted run picks up quickly.
"""

import argparse
import tempfile
from pathlib import Path

from covey.experiments.results import Trial
from covey.experiments.trial import run_trial
from covey.reading.corpus import Dataset, load_corpus


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpora", nargs="+")
    parser.add_argument("--methods", nargs="+", default=["diffusion", "avg-sbert", "tfidf"])
    arguments = parser.parse_args()
    print("| Corpus | Method | ACC | NMI |\n|---|---|---|---|")
    for name in arguments.corpora:
        corpus = load_corpus(Dataset(name))
        for method in arguments.methods:
            trial = Trial(name, method, method, {}, [0, 1, 2], k="classes")
            with tempfile.TemporaryDirectory() as folder:
                result = run_trial(
                    trial, corpus, Path(folder), Path(".work/steps"), keep_model=False
                )
            if result.error:
                raise SystemExit(result.error)
            found = result.metrics()
            cells = (
                f"{100 * found[m]:.1f} ± {100 * found[m + '_std']:.1f}" for m in ("acc", "nmi")
            )
            print(f"| {name} | `{method}` | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
