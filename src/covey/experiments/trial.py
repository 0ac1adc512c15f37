"""Run one trial: fit once per seed, score, and leave the result in a folder."""

import logging
import subprocess
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial, reduce
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.metrics import f1_score
from sklearn.model_selection import train_test_split
from sklearn.svm import LinearSVC

from covey.arrays import Array, Matrix, stack
from covey.errors import CoveyError
from covey.experiments.fingerprint import method_hash
from covey.experiments.memory import peak_memory
from covey.experiments.results import Result, Trial
from covey.experiments.shared_steps import SharedSteps
from covey.grouping.kmeans import KMeans
from covey.methods.registry import build_steps, defaults_of
from covey.metrics.agreement import label_scores
from covey.metrics.label_free import coherence, silhouette, stability
from covey.model.clusterer import TextClusterer
from covey.reading.corpus import Corpus
from covey.spreadsheet import write_frame
from covey.steps import Runner, State, Step, transform
from covey.text.distinct import distinct_texts
from covey.text.language import detect_language

#: Does a named piece of work. Flows pass their own, to make each piece a task.
Perform = Callable[[str, Callable[[], Any]], Any]

logger = logging.getLogger(__name__)


def run_trial(
    trial: Trial,
    corpus: Corpus,
    folder: Path,
    shared: Path,
    perform: Perform = lambda name, work: work(),
    keep_model: bool = True,
) -> Result:
    """Run a trial and write its result to `folder`. A failure is recorded, not raised.

    With the "whole" protocol the folder also gets the first seed's clusters and model.
    """
    code = method_hash(trial.method, trial.parameters)
    result = Result(trial, corpus.digest(), code, git_commit())
    folder.mkdir(parents=True, exist_ok=True)
    run = _Run(result, corpus, shared, perform)
    try:
        result.parameters = defaults_of(trial.method) | trial.parameters
        with peak_memory() as peak:
            if trial.protocol == "whole":
                run.whole(folder, keep_model)
            else:
                run.inductive()
        result.peak_memory_mb = peak()
    except Exception as error:
        result.error = f"{type(error).__name__}: {error}"
        trace = not isinstance(error, CoveyError)
        logger.error("%s on %s failed: %s", trial.name, trial.dataset, error, exc_info=trace)
    result.write(folder)
    return result


def git_commit() -> str:
    """Return the checked-out commit, or "" outside git."""
    try:
        return subprocess.run(
            ["git", "rev-parse", "--verify", "-q", "HEAD"], capture_output=True, text=True
        ).stdout.strip()
    except FileNotFoundError:
        return ""


@dataclass
class _Run:
    result: Result
    corpus: Corpus
    shared: Path
    perform: Perform
    trial: Trial = field(init=False)

    def __post_init__(self) -> None:
        self.trial = self.result.trial

    def whole(self, folder: Path, keep_model: bool) -> None:
        clusterings = []
        for seed in self.trial.seeds:
            k = self.corpus.cluster_count(self.trial.k)
            model = TextClusterer(self.trial.method, k, seed, method_params=self.trial.parameters)
            with self._runner() as runner:
                model.fit(self.corpus.texts, runner=runner)
            self._score(partial(self._whole_scores, model))
            clusterings.append(model.labels_)
            if len(clusterings) == 1:
                write_frame(folder / "clusters.csv", model.clusters_)
                np.save(folder / "labels.npy", model.labels_)
                if keep_model:
                    model.save(folder / "model")
                    report = partial(model.report, self.corpus.texts, labels=self.corpus.labels)
                    self.perform("report", partial(report, title=self.trial.dataset)).save(
                        folder / "report.html"
                    )
        if len(clusterings) > 1:
            self.result.scores["stability"] = [stability(clusterings)]

    def inductive(self) -> None:
        texts, labels = (np.array(part, object) for part in (self.corpus.texts, self.corpus.labels))
        if not all(labels):
            raise CoveyError(f"The protocol {self.trial.protocol} needs a label on every row.")
        for seed in self.trial.seeds:
            rows = np.arange(len(texts))
            train, test = train_test_split(
                rows, train_size=self.trial.train_share, random_state=seed
            )
            vectors = self._inductive_vectors(train, seed)
            if self.trial.protocol == "classification":
                self._score(partial(_classify, vectors, labels, train, test, seed))
            else:
                # A tenth of a corpus lacks some classes, so "classes" counts those it has.
                k = Corpus([], list(labels[test])).cluster_count(
                    self.trial.swept.get("k", self.trial.k)
                )
                self._score(partial(_cluster, vectors[test], labels[test], k, seed))

    def _inductive_vectors(self, train: Array, seed: int) -> Matrix:
        """Return what `transform` gives each row after a fit on `train`, without its grouping."""
        everything = distinct_texts(self.corpus.texts)
        fitted = np.unique(everything.of_row[train])
        unseen = np.setdiff1d(np.arange(len(everything.texts)), fitted)

        def state_of(rows: Array) -> State:
            return State(
                [everything.texts[row] for row in rows],
                n_clusters=self.corpus.cluster_count(self.trial.k),
                seed=seed,
            )

        language = {"language": detect_language(state_of(fitted).texts)}
        steps = build_steps(self.trial.method, language | self.trial.parameters)
        steps = [step for step in steps if not type(step).__module__.startswith("covey.grouping")]
        with self._runner() as runner:
            state = reduce(lambda state, step: runner(step, state), steps, state_of(fitted))
        parts = [state.for_every_text()]
        if len(unseen):
            parts.append(self.perform("transform", partial(transform, steps, state_of(unseen))))
        order = np.argsort(np.concatenate([fitted, unseen]))
        return stack([part.vectors for part in parts])[order[everything.of_row]]

    @contextmanager
    def _runner(self) -> Iterator[Runner]:
        """Yield the runner for one seed's fit, and note its seconds and loss curves."""
        shared = SharedSteps(self.shared)

        def runner(step: Step, state: State) -> State:
            state = self.perform(step.name, partial(shared, step, state))
            for name, curve in getattr(step, "curves_", {}).items():
                self.result.curves.setdefault(name, curve)
            return state

        yield runner
        seconds = self.result.seconds
        for name, taken in shared.seconds.items():
            seconds[name] = seconds.get(name, 0) + taken / len(self.trial.seeds)

    def _score(self, scores: Callable[[], dict[str, float]]) -> None:
        for name, value in self.perform("evaluation", scores).items():
            self.result.scores.setdefault(name, []).append(value)

    def _whole_scores(self, model: TextClusterer) -> dict[str, float]:
        scores = {"clusters": float(model.n_clusters_)}
        if self.corpus.labelled:
            return label_scores(self.corpus.labels, model.labels_) | scores
        return {
            "silhouette": silhouette(model.fitted_.members.vectors, model.fitted_.members.clusters),
            "coherence": coherence(self.corpus.texts, list(model.clusters_["keywords"])),
        } | scores


def _classify(
    vectors: Any, labels: Array, train: Array, test: Array, seed: int
) -> dict[str, float]:
    guesses = LinearSVC(random_state=seed).fit(vectors[train], labels[train]).predict(vectors[test])
    return {
        f"{kind}_f1": float(f1_score(labels[test], guesses, average=kind))
        for kind in ("micro", "macro")
    }


def _cluster(vectors: Any, labels: Array, k: int | None, seed: int) -> dict[str, float]:
    state = State(vectors=vectors, n_clusters=k and min(k, len(labels)), seed=seed)
    return label_scores(labels, KMeans().partition(state))
