"""Run one trial: fit once per seed, score, and leave the result in a folder."""

import logging
import subprocess
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.metrics import f1_score
from sklearn.model_selection import train_test_split
from sklearn.svm import LinearSVC

from covey.compute.arrays import Array, Matrix, stack
from covey.disk import disk_cache
from covey.disk.spreadsheet import write_frame
from covey.experiments.fingerprint import method_hash
from covey.experiments.memory import peak_memory
from covey.experiments.results import Result, Trial
from covey.experiments.yardstick import Yardstick
from covey.grouping.kmeans import KMeans
from covey.messages.errors import CoveyError
from covey.methods.registry import defaults_of
from covey.metrics.agreement import label_scores
from covey.metrics.label_free import coherence, silhouette, stability
from covey.model.assignment import Assignment
from covey.model.config import Config
from covey.model.corpus import corpus_of
from covey.model.fitting.fit import fit
from covey.model.saving.storage import save_model
from covey.output.results import write_assignments
from covey.reading.dataset import LabelledTexts
from covey.reading.table import Table
from covey.report.content import Context, content_of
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
    keep_model: bool = True,
) -> Result:
    """Run a trial and write its result to `folder`. A failure is recorded, not raised.

    With the "whole" protocol the folder also gets the first seed's clusters and, with `keep_model`,
    its model, report and assignments.
    """
    code = method_hash(trial.method, trial.parameters)
    result = Result(trial, corpus.digest(), code, git_commit())
    folder.mkdir(parents=True, exist_ok=True)
    run = _Run(trial, corpus, result, perform)
    try:
        result.parameters = defaults_of(trial.method) | trial.parameters
        with peak_memory() as peak, disk_cache.turned_off():  # a cache would flatter its seconds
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


@dataclass(frozen=True)
class _Run:
    trial: Trial
    corpus: LabelledTexts
    result: Result
    perform: Perform

    def whole(self, folder: Path, keep_model: bool) -> None:
        distinct, clusterings = corpus_of(self.corpus.texts), []
        for seed in self.trial.seeds:
            assignment = fit(self._config(seed), distinct, run=self._fit_step)
            self._score(partial(self._whole_scores, assignment))
            clusterings.append(assignment.cluster_of_row)
            if len(clusterings) == 1:
                write_frame(folder / "clusters.csv", assignment.clusters)
                np.save(folder / "labels.npy", assignment.cluster_of_row)
                if keep_model:
                    self._write_assignments(folder / "assignments.csv", assignment)
                    save_model(assignment.model, folder / "model")
                    report = self.perform(EVALUATION, "report", partial(self._report, assignment))
                    report.save(folder / "report.html")
        if len(clusterings) > 1:
            self.result.scores["stability"] = [stability(clusterings)]

    def _write_assignments(self, path: Path, assignment: Assignment) -> None:
        rows = list(map(list, zip(self.corpus.texts, self.corpus.labels, strict=True)))
        answers = assignment.rows.drop(columns="novel")
        write_assignments(path, Table(["text", "label"], rows), answers)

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
                k = LabelledTexts([], list(labels[test])).cluster_count(
                    self.trial.swept.get("k", self.trial.k)
                )
                self._score(partial(_cluster, vectors[test], labels[test], k, seed))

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
            "modularity": self._yardstick.score(assignment.cluster_of_row),
            "silhouette": silhouette(model.members.vectors, model.members.clusters),
            "coherence": coherence(self.corpus.texts, keywords, model.language),
        }
        return scores | {"clusters": float(len(assignment.clusters))}

    @cached_property
    def _yardstick(self) -> Yardstick:
        return Yardstick.of(self.corpus.texts)

    def _report(self, assignment: Assignment) -> Report:
        labels = self.corpus.labels
        context = Context(self.trial.dataset, labels=labels, scores=assignment.scores(labels))
        return Report(content_of(assignment, context))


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
