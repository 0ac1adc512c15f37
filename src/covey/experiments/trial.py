"""Run one trial: fit once per seed, score, and leave the result in a folder."""

import logging
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.metrics import f1_score
from sklearn.model_selection import train_test_split
from sklearn.svm import LinearSVC

from covey.analysis.findings import Context, Findings
from covey.compute.arrays import Array, Matrix, stack
from covey.disk import disk_cache
from covey.disk.spreadsheet import write_frame
from covey.experiments.fingerprint import method_hash
from covey.experiments.memory import peak_memory
from covey.experiments.results import Result, Trial
from covey.experiments.yardstick import Yardstick
from covey.grouping.kmeans import KMeans
from covey.grouping.spectral import Spectral
from covey.messages.errors import CoveyError
from covey.methods.registry import defaults_of
from covey.metrics.agreement import label_scores
from covey.metrics.label_free import coherence, silhouette, stability
from covey.model.assigning.assign import members_of
from covey.model.assignment import Assignment
from covey.model.config import Config
from covey.model.corpus import corpus_of
from covey.model.fitting.fit import fit
from covey.model.saving.storage import save_model
from covey.output.results import write_assignments
from covey.reading.dataset import LabelledTexts
from covey.reading.table import Table
from covey.report.page import Report
from covey.steps.state import State
from covey.steps.step import Step
from covey.text.language import checked_language, detect_language

#: Does a piece of work, given its stage and name. Flows pass their own, to make each a task.
Perform = Callable[[str, str, Callable[[], Any]], Any]
EVALUATION = "evaluation"

logger = logging.getLogger(__name__)


def run_trial(
    trial: Trial,
    corpus: LabelledTexts,
    folder: Path,
    perform: Perform = lambda stage, name, work: work(),
) -> Result:
    """Run a trial and write its result to `folder`. A failure is recorded, not raised.

    With the "whole" protocol the folder also gets the first seed's clusters.
    """
    code = method_hash(trial.method, trial.parameters)
    result = Result(trial, corpus.digest(), code, git_commit())
    folder.mkdir(parents=True, exist_ok=True)
    run = _Run(trial, corpus, result, perform)
    try:
        result.parameters = defaults_of(trial.method) | trial.parameters
        with run.measuring():
            if trial.protocol == "whole":
                run.whole(folder)
            else:
                run.inductive(folder)
        run.score_clusterings()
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


@dataclass(frozen=True)
class _Run:
    trial: Trial
    corpus: LabelledTexts
    result: Result
    perform: Perform
    clusterings: list[Array] = field(default_factory=list)  # of all rows, for each seed

    @contextmanager
    def measuring(self) -> Iterator[None]:
        if not self.trial.timed:
            yield
            self.result.seconds.clear()
            return
        with peak_memory() as peak, disk_cache.turned_off():
            yield
        self.result.peak_memory_mb = peak()

    def whole(self, folder: Path) -> None:
        distinct = corpus_of(self.corpus.texts)
        for seed in self.trial.seeds:
            assignment = fit(self._config(seed), distinct, run=self._fit_step)
            self._score(partial(self._whole_scores, assignment))
            if self.trial.regroups and self.corpus.labelled:
                self._score(partial(self._regrouped_scores, assignment, seed))
            self.clusterings.append(assignment.cluster_of_row)
            if len(self.clusterings) == 1:
                write_frame(folder / "clusters.csv", assignment.clusters)
                np.save(folder / "labels.npy", assignment.cluster_of_row)
                if self.trial.keeps_model:
                    self._write_assignments(folder / "assignments.csv", assignment)
                    save_model(assignment.model, folder / "model")
                    report = self.perform(EVALUATION, "report", partial(self._report, assignment))
                    report.save(folder / "report.html")

    def score_clusterings(self) -> None:
        """These scores are no part of a method's work, so they may use the cache."""
        if len(self.clusterings) > 1:
            self.result.scores["stability"] = [stability(self.clusterings)]
        if not self.corpus.labelled:
            yardstick = self.perform(
                EVALUATION, "modularity", partial(Yardstick.of, self.corpus.texts)
            )
            self.result.scores["modularity"] = list(map(yardstick.score, self.clusterings))

    def _write_assignments(self, path: Path, assignment: Assignment) -> None:
        rows = list(map(list, zip(self.corpus.texts, self.corpus.labels, strict=True)))
        answers = assignment.rows.drop(columns="novel")
        write_assignments(path, Table(["text", "label"], rows), answers)

    def inductive(self, folder: Path) -> None:
        texts, labels = (np.array(part, object) for part in (self.corpus.texts, self.corpus.labels))
        if not all(labels):
            raise CoveyError(f"The protocol {self.trial.protocol} needs a label on every row.")
        for seed in self.trial.seeds:
            rows = np.arange(len(texts))
            train, test = train_test_split(
                rows, train_size=self.trial.train_share, random_state=seed
            )
            vectors = self._inductive_vectors(train, seed)
            if self.trial.keeps_model and seed == self.trial.seeds[0]:
                model = fit(self._config(seed), corpus_of(list(texts[train]))).model
                save_model(model, folder / "model")
            if self.trial.protocol == "classification":
                self._score(partial(_classify, vectors, labels, train, test, seed))
            else:
                # A tenth of a corpus lacks some classes, so "classes" counts those it has.
                wanted = self.trial.held_out_k or self.trial.k
                k = LabelledTexts([], list(labels[test])).cluster_count(wanted)
                state = State(vectors=vectors[test], n_clusters=k and min(k, len(test)), seed=seed)
                self._score(partial(_cluster, KMeans(), state, labels[test]))
                if self.trial.regroups:
                    self._score(partial(_cluster, Spectral(), state, labels[test], "spectral_"))

    def _inductive_vectors(self, train: Array, seed: int) -> Matrix:
        """Return each row's vector after a fit on the rows `train`, without the grouping."""
        distinct, config = corpus_of(self.corpus.texts), self._config(seed)
        seen = np.unique(distinct.place_of_row[train])
        unseen = np.delete(np.arange(len(distinct)), seen)
        language = checked_language(config.language or detect_language(distinct.take(seen).texts))
        state = State(
            texts=distinct.texts,
            counts=distinct.counts,
            language=language,
            n_clusters=config.n_clusters,
            seed=seed,
        )
        method = replace(config.new_method(language).pinned(), screening=None, grouping=())
        fitted = method.fit(state.take(seen), self._fit_step)
        parts = [fitted.state.vectors[fitted.entries]]
        if len(unseen):
            placed = self.perform(
                EVALUATION, "transform", lambda: method.place(method.preprocess(state.take(unseen)))
            )
            parts.append(placed.vectors)
        order = np.argsort(np.concatenate([seen, unseen]))
        return stack(parts)[order[distinct.place_of_row]]

    def _config(self, seed: int) -> Config:
        k = self.corpus.cluster_count(self.trial.k)
        return Config.of(self.trial.parameters, method=self.trial.method, n_clusters=k, seed=seed)

    def _fit_step(self, step: Step, work: Callable[[], Any]) -> Any:
        """Fit a step, and note its mean seconds over the seeds and its first loss curves."""

        def timed() -> Any:
            started = time.perf_counter()
            outcome = work()
            share = (time.perf_counter() - started) / len(self.trial.seeds)
            self.result.seconds[step.name] = self.result.seconds.get(step.name, 0) + share
            return outcome

        outcome = self.perform(step.stage, step.name, timed)
        self.result.curves = step.loss_curves() | self.result.curves
        return outcome

    def _score(self, scores: Callable[[], dict[str, float]]) -> None:
        for name, value in self.perform(EVALUATION, "evaluation", scores).items():
            self.result.scores.setdefault(name, []).append(value)

    def _whole_scores(self, assignment: Assignment) -> dict[str, float]:
        model, keywords = assignment.model, list(assignment.clusters["keywords"])
        scores = assignment.scores(self.corpus.labels) or {
            "silhouette": silhouette(model.members.vectors, model.members.clusters),
            "coherence": coherence(self.corpus.texts, keywords, model.language),
        }
        return scores | {"clusters": float(len(assignment.clusters))}

    def _regrouped_scores(self, assignment: Assignment, seed: int) -> dict[str, float]:
        distinct, model = assignment.corpus, assignment.model
        vectors = members_of(model, distinct).vectors
        state = State(vectors=vectors, n_clusters=model.config.n_clusters, seed=seed)
        scores: dict[str, float] = {}
        for way, grouping in (("kmeans_", KMeans()), ("spectral_", Spectral())):
            clusters = grouping.fit(state).groups[distinct.place_of_row]
            scores |= _prefixed(way, label_scores(self.corpus.labels, clusters))
        return scores

    def _report(self, assignment: Assignment) -> Report:
        return Report.of(
            Findings(assignment, Context(self.trial.dataset, labels=self.corpus.labels))
        )


def _classify(
    vectors: Any, labels: Array, train: Array, test: Array, seed: int
) -> dict[str, float]:
    guesses = LinearSVC(random_state=seed).fit(vectors[train], labels[train]).predict(vectors[test])
    return {
        f"{kind}_f1": float(f1_score(labels[test], guesses, average=kind))
        for kind in ("micro", "macro")
    }


def _cluster(grouping: Step, state: State, labels: Array, way: str = "") -> dict[str, float]:
    return _prefixed(way, label_scores(labels, grouping.fit(state).groups))


def _prefixed(way: str, scores: dict[str, float]) -> dict[str, float]:
    return {way + name: score for name, score in scores.items()}
