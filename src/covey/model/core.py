"""The model behind every door. It leaves out scikit-learn, whose import outlasts a small fit."""

from __future__ import annotations

import logging
import os
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from numbers import Integral
from pathlib import Path
from typing import Any, Self

import numpy as np

from covey.arrays import Array
from covey.bundle import DAMAGE
from covey.deferred import pd
from covey.description.language_model import Writer, open_writer
from covey.encoders.load import EncoderChoice, full_name
from covey.errors import CoveyError, check_some_text
from covey.methods.registry import DEFAULT_METHOD, UPDATABLE, build_steps
from covey.model import editing, guide, naming, storage, updating
from covey.model.answers import Answers
from covey.model.checks import check_sizes, given_vectors, seed_of
from covey.model.fitted import Fitted
from covey.model.fitting import fit
from covey.representations.encode import Encode, EncoderStep
from covey.steps import Runner, State, Step, fit_step
from covey.text.distinct import Distinct, distinct_texts
from covey.text.language import ENGLISH, checked_language, detect_language

logger = logging.getLogger(__name__)


class Model:
    """Fits, updates, answers and saves. `TextClusterer` documents its parameters and attributes."""

    labels_: Array

    def __init__(
        self,
        method: Any = DEFAULT_METHOD,
        n_clusters: int | None = None,
        random_state: Any = 0,
        *,
        encoder: EncoderChoice | None = None,
        language: str | None = None,
        effort: str = "normal",
        method_params: dict[str, Any] | None = None,
    ) -> None:
        self.method = method
        self.n_clusters = n_clusters
        self.random_state = random_state
        self.encoder = encoder
        self.language = language
        self.effort = effort
        self.method_params = method_params

    def fit(
        self,
        X: Any,
        y: Any = None,
        *,
        vectors: Any = None,
        examples: Any = None,
        descriptions: Mapping[str, str] | None = None,
        inherit: Model | None = None,
        source: str | None = None,
        runner: Runner = fit_step,
    ) -> Self:
        """Find and name the clusters.

        Parameters
        ----------
        X : list, Series or array of str
            The texts. None, NaN and blank strings are empty texts.
        y : ignored
        vectors : array of shape (len(X), dimensions), optional
            Precomputed vectors, used in place of the encoder.
        examples : sequence, optional
            A cluster's name for a few of the texts, and None for the others.
        descriptions : dict, optional
            The names of clusters to look for, each with a sentence about it.
        inherit : TextClusterer, optional
            An earlier model whose ids, names and edits carry over to the matching clusters.
        source : str, optional
            See `partial_fit`.
        runner : callable, optional
            Called as `runner(step, state)` to fit each step.
        """
        found = distinct_texts(X)
        check_sizes(self.n_clusters, len(found.texts))
        language = checked_language(
            self._parameters().get("language") or detect_language(found.texts)
        )
        steps = self._build_steps(language)
        given = given_vectors(vectors, found, steps)
        if given.size and "encoder" not in self._parameters():
            # Nothing says that the default encoder made these, so it must not encode later texts.
            steps = [replace(s, encoder=None) if isinstance(s, Encode) else s for s in steps]
        if language != ENGLISH:
            named = [e for step in steps if isinstance(e := getattr(step, "encoder", None), str)]
            logger.info("Language: %s.%s", language, "".join(f" Encoder: {e}." for e in named))
        k = None if self.n_clusters is None else int(self.n_clusters)
        state, names = (
            State(list(found.texts), k, seed_of(self.random_state), embeddings=given),
            list[str](),
        )
        if examples is not None or descriptions:
            if self.method != DEFAULT_METHOD:
                raise CoveyError(
                    f"Only {DEFAULT_METHOD} takes examples and descriptions. Use that."
                )
            state, names = guide.guided(state, found, examples, descriptions)
        previous = None if inherit is None else inherit._fitted()
        fitted = fit(steps, found, state, language, runner, previous)
        changes = pd.DataFrame(columns=updating.CHANGES)
        batches = [updating.batch_identity(found, source)]
        if previous:
            from covey.model import lineage  # SciPy's optimisers are slow to import

            fitted, changes = lineage.inherit(fitted, previous, found, given)
            held = np.concatenate([previous.members.digests, previous.others.digests])
            if np.isin(held, found.digests).all():
                batches += previous.batches  # it holds them too, and must not count them again
        return self._become(replace(guide.named(fitted, names), batches=batches), found, changes)

    def partial_fit(
        self, X: Any, y: Any = None, *, vectors: Any = None, source: str | None = None
    ) -> Self:
        """Take in a batch of texts, or fit on it if there is no model yet.

        Ids and names stay. Novel texts that hang together become new clusters, and the others wait.
        A batch that was taken in before changes nothing.

        Parameters
        ----------
        X, y, vectors
            As for `fit`.
        source : str, optional
            Tells apart two batches that hold exactly the same texts, such as a date.
        """
        if not hasattr(self, "fitted_"):
            return self.fit(X, vectors=vectors, source=source)
        if self.method not in UPDATABLE:
            raise CoveyError(
                f"The method {self.method} cannot update. Refit on all the texts and inherit the "
                f"ids (--inherit, or inherit=), or use one of: {', '.join(UPDATABLE)}."
            )
        before, found = self.fitted_, distinct_texts(X)
        check_some_text(len(found.texts))
        batch = updating.batch_identity(found, source)
        if updating.has_batch(before, batch):
            logger.info("The model has taken in this batch before. Nothing changes.")
            return self._become(before, found, pd.DataFrame(columns=updating.CHANGES))
        after = updating.absorb(
            before, found, given_vectors(vectors, found, before.steps), seed_of(self.random_state)
        )
        after = replace(after, batches=[*before.batches, batch])
        return self._become(after, found, updating.trends(before, after, found))

    def answers(self, X: Any, *, vectors: Any = None) -> Answers:
        """Return what `predict`, `assign`, `transform` and `report` each give a part of."""
        fitted, found = self._fitted(), distinct_texts(X)
        return Answers(str(self.method), fitted, found, given_vectors(vectors, found, fitted.steps))

    def rename(self, cluster: int, name: str) -> Self:
        """Give a cluster a name, which it keeps through updates and inheriting refits."""
        self.fitted_ = editing.rename(self._fitted(), cluster, name)
        return self

    def merge(self, clusters: Sequence[int], name: str | None = None) -> Self:
        """Fold clusters into the first one listed, for good, and optionally rename it."""
        merged = editing.merge(self._fitted(), clusters)
        self.fitted_ = merged if name is None else editing.rename(merged, clusters[0], name)
        self.labels_ = np.where(np.isin(self.labels_, clusters), clusters[0], self.labels_)
        return self

    def name_with(
        self, model: str | Writer, X: Any, *, url: str | None = None, keep: Collection[int] = ()
    ) -> Self:
        """Have a language model name each cluster and add a `summary`, from a few of the texts.

        Parameters
        ----------
        model : str or callable
            A Hugging Face name or folder, a model at `url`, or a function from prompt to reply.
        url : str, optional
            An OpenAI-compatible address. The texts are sent there, masked as in the report.
        keep : ids, optional
            Clusters whose names stay, as do those that people chose.
        """
        writer = model if callable(model) else open_writer(model, url)
        self.fitted_ = naming.written_by(writer, self.answers(X), keep)
        return self

    def save(self, folder: str | os.PathLike[str]) -> None:
        """Write the model to a folder, as arrays and JSON. `covey.load` reads it back."""
        fitted, parameters = self._fitted(), self._parameters()
        encoder = parameters.pop("encoder", None)
        common: dict[str, Any] = {
            name: parameters.pop(name) for name in ("language", "effort") if name in parameters
        }
        if not isinstance(self.method, str) or any(map(callable, parameters.values())):
            raise CoveyError("A model with code of your own cannot be saved as arrays and JSON.")
        settings: dict[str, Any] = {
            "method": self.method,
            "n_clusters": self.n_clusters,
            "random_state": self.random_state if isinstance(self.random_state, Integral) else None,
            "encoder": full_name(encoder) if isinstance(encoder, str) else None,
            "method_params": parameters or None,
            **common,
        }
        latest = {
            "labels": self.labels_,
            "confidence": self.confidence_,
            "changes": self.changes_.to_dict("list"),
        }
        storage.write_model(
            Path(folder),
            {"settings": settings, "fitted": storage.fitted_content(fitted), "latest": latest},
        )

    @classmethod
    def load(cls, folder: str | os.PathLike[str], *, encoder: EncoderChoice | None = None) -> Self:
        """Read what `save` wrote. See `covey.load`."""
        try:
            content = storage.read_model(Path(folder))
            model = cls(**content["settings"])
            model.fitted_ = storage.restore_fitted(content["fitted"], model._build_steps())
            latest = content["latest"]
            model.labels_, model.confidence_ = latest["labels"], latest["confidence"]
            model.changes_ = pd.DataFrame(latest["changes"])
        except CoveyError:
            raise
        except DAMAGE as error:
            raise CoveyError(
                f"The model in {folder} is damaged ({error}). Restore it or refit."
            ) from error
        for step in model.fitted_.steps:
            if encoder is not None and isinstance(step, EncoderStep):
                model.encoder = step.encoder = encoder
        return model

    @property
    def clusters_(self) -> pd.DataFrame:
        return self._fitted().clusters

    @property
    def n_clusters_(self) -> int:
        return len(self.clusters_)

    @property
    def hierarchy_(self) -> pd.DataFrame:
        return self._fitted().named_hierarchy

    @property
    def k_scores_(self) -> pd.DataFrame:
        return self._fitted().k_scores

    @property
    def language_(self) -> str:
        return self._fitted().language

    def _fitted(self) -> Fitted:
        return self.fitted_

    def _become(self, fitted: Fitted, found: Distinct, changes: pd.DataFrame) -> Self:
        verdicts = fitted.recall(found)
        self.fitted_, self.changes_ = fitted, changes
        self.labels_ = found.spread(verdicts.clusters, -1)
        self.confidence_ = found.spread(verdicts.confidence, np.nan)
        return self

    def _parameters(self) -> dict[str, Any]:
        parameters = dict(self.method_params or {})
        for name, default in (("encoder", None), ("language", None), ("effort", "normal")):
            if (value := getattr(self, name)) is not None and value != default:
                parameters[name] = value
        if isinstance(parameters.get("encoder"), os.PathLike):
            parameters["encoder"] = os.fspath(parameters["encoder"])
        return parameters

    def _build_steps(self, language: str = ENGLISH) -> list[Step]:
        return build_steps(str(self.method), self._parameters() | {"language": language})
