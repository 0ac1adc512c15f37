"""The estimator behind every door."""

import logging
import os
from collections.abc import Sequence
from dataclasses import replace
from numbers import Integral
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClusterMixin, TransformerMixin
from sklearn.exceptions import NotFittedError
from sklearn.utils import check_random_state

from covey.arrays import Array, Matrix, stack
from covey.encoders.load import EncoderChoice, checked_vectors, full_name
from covey.errors import CoveyError
from covey.grouping.kmeans import KMeans
from covey.methods.registry import DEFAULT_METHOD, UPDATABLE, build_steps
from covey.model import editing, lineage, storage, updating
from covey.model.fitted import Fitted, fit
from covey.model.members import Members, Standing
from covey.representations.custom import Custom
from covey.representations.encode import Encode, EncoderStep
from covey.steps import Runner, State, Step, fit_step
from covey.text.distinct import Distinct, distinct_texts

logger = logging.getLogger(__name__)


class TextClusterer(ClusterMixin, TransformerMixin, BaseEstimator, auto_wrap_output_keys=None):  # type: ignore[call-arg]
    """Group texts by subject, and name the groups.

    Parameters
    ----------
    method : str or scikit-learn transformer, default "diffusion"
        A name from `covey methods`, or a transformer that takes texts, to be followed by k-means.
    n_clusters : int, optional
        The number of clusters. By default Covey chooses it.
    random_state : int, RandomState or None, default 0
        The same texts and seed give the same result, in any row order.
    encoder : str, callable or object with `encode(texts)`, optional
        For methods that use one: a sentence-transformers name or folder, or your own encoder.
    method_params : dict, optional
        The method's own parameters, as listed in docs/methods.md.

    Attributes
    ----------
    labels_ : ndarray of int
        The cluster of each text of the last fit or update. -1 only for an empty text.
    confidence_ : ndarray of float
        How clearly each text belongs to its cluster, from 0 to 1. NaN for an empty text.
    clusters_ : DataFrame
        One row per cluster: `cluster`, `name`, `size`, `parent`, `keywords`, `example`.
    n_clusters_ : int
        The number of clusters.
    changes_ : DataFrame
        What the last update or inheriting refit changed: `cluster`, `name`, `change`, `detail`.
    """

    labels_: Array

    def __init__(
        self,
        method: Any = DEFAULT_METHOD,
        n_clusters: int | None = None,
        random_state: Any = 0,
        *,
        encoder: EncoderChoice | None = None,
        method_params: dict[str, Any] | None = None,
    ) -> None:
        self.method = method
        self.n_clusters = n_clusters
        self.random_state = random_state
        self.encoder = encoder
        self.method_params = method_params

    def fit(
        self,
        X: Any,
        y: Any = None,
        *,
        vectors: Any = None,
        inherit: "TextClusterer | None" = None,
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
        inherit : TextClusterer, optional
            An earlier model whose ids, names and edits carry over to the matching clusters.
        source : str, optional
            See `partial_fit`.
        runner : callable, optional
            Called as `runner(step, state)` to fit each step.
        """
        steps = self._build_steps()
        found = distinct_texts(X)
        self._check_sizes(len(found.texts))
        given = _given_vectors(vectors, found, steps)
        if given.size and "encoder" not in self._parameters():
            # Nothing says that the default encoder made these, so it must not encode later texts.
            steps = [replace(s, encoder=None) if isinstance(s, Encode) else s for s in steps]
        previous = None if inherit is None else inherit._fitted()
        k = None if self.n_clusters is None else int(self.n_clusters)
        fitted = fit(steps, found, State(found.texts, k, self._seed(), embeddings=given), runner)
        changes = pd.DataFrame(columns=updating.CHANGES)
        batches = [updating.batch_identity(found, source)]
        if previous:
            fitted, changes = lineage.inherit(fitted, previous, previous.answer(found, given))
        return self._become(replace(fitted, batches=batches), found, changes)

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
        _check_some_text(len(found.texts))
        batch = updating.batch_identity(found, source)
        if updating.has_batch(before, batch):
            logger.info("The model has taken in this batch before. Nothing changes.")
            return self._become(before, found, pd.DataFrame(columns=updating.CHANGES))
        after = updating.absorb(
            before, found, _given_vectors(vectors, found, before.steps), self._seed()
        )
        after = replace(after, batches=[*before.batches, batch])
        return self._become(after, found, updating.trends(before, after, found))

    def predict(self, X: Any, *, vectors: Any = None) -> Array:
        """Return each text's cluster, or -1 for an empty text, without changing the model."""
        found, answers = self._answer(X, vectors)
        return found.spread(answers.clusters, -1)

    def assign(self, X: Any, *, vectors: Any = None) -> pd.DataFrame:
        """Like `predict`, but return `cluster`, `cluster_name`, `confidence` and `novel`."""
        found, answers = self._answer(X, vectors)
        clusters = found.spread(answers.clusters, -1)
        return pd.DataFrame(
            {
                "cluster": clusters,
                "cluster_name": [
                    self.fitted_.names.get(cluster, "") for cluster in clusters.tolist()
                ],
                "confidence": found.spread(answers.confidence.astype(float), np.nan),
                "novel": found.spread(answers.standing == Standing.WAITING, False),
            },
            index=X.index if isinstance(X, pd.Series | pd.DataFrame) else None,
        )

    def transform(self, X: Any, *, vectors: Any = None) -> Matrix:
        """Return the method's document vectors. An empty text gets zeros."""
        found, answers = self._answer(X, vectors)
        return stack([answers.vectors, self.fitted_.members.vectors[:1] * 0])[found.of_row]

    def embed(self, X: Any, *, vectors: Any = None) -> Matrix:
        """Like `transform`, but return the encoder's vectors if the method has any."""
        found, answers = self._answer(X, vectors)
        return stack([answers.meaning, self.fitted_.members.meaning[:1] * 0])[found.of_row]

    def fit_transform(self, X: Any, y: Any = None, **options: Any) -> Matrix:
        """Fit, and return the document vectors of the same texts."""
        texts = X if hasattr(X, "__len__") else list(X)
        return self.fit(texts, **options).transform(texts)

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

    def save(self, folder: str | os.PathLike[str]) -> None:
        """Write the model to a folder, as arrays and JSON. `covey.load` reads it back."""
        fitted, parameters = self._fitted(), self._parameters()
        encoder = parameters.pop("encoder", None)
        if not isinstance(self.method, str) or any(map(callable, parameters.values())):
            raise CoveyError("A model with code of your own cannot be saved as arrays and JSON.")
        settings = {
            "method": self.method,
            "n_clusters": self.n_clusters,
            "random_state": self.random_state if isinstance(self.random_state, Integral) else None,
            "encoder": full_name(encoder) if isinstance(encoder, str) else None,
            "method_params": parameters or None,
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

    @property
    def clusters_(self) -> pd.DataFrame:
        return self._fitted().clusters

    @property
    def n_clusters_(self) -> int:
        return len(self.clusters_)

    def _fitted(self) -> Fitted:
        if not hasattr(self, "fitted_"):
            raise NotFittedError("This TextClusterer is not fitted yet. Call fit first.")
        return self.fitted_

    def _become(self, fitted: Fitted, found: Distinct, changes: pd.DataFrame) -> Self:
        places = fitted.members.find(found.digests)
        self.fitted_, self.changes_ = fitted, changes
        self.labels_ = found.spread(fitted.members.clusters[places], -1)
        self.confidence_ = found.spread(fitted.members.confidence[places], np.nan)
        return self

    def _answer(self, X: Any, vectors: Any) -> tuple[Distinct, Members]:
        fitted, found = self._fitted(), distinct_texts(X)
        return found, fitted.answer(found, _given_vectors(vectors, found, fitted.steps))

    def _parameters(self) -> dict[str, Any]:
        parameters = dict(self.method_params or {})
        if self.encoder is not None:
            parameters["encoder"] = self.encoder
        if isinstance(parameters.get("encoder"), os.PathLike):
            parameters["encoder"] = os.fspath(parameters["encoder"])
        return parameters

    def _build_steps(self) -> list[Step]:
        if not hasattr(self.method, "fit_transform"):
            return build_steps(str(self.method), self._parameters())
        if self._parameters():
            raise CoveyError(
                "Your own transformer takes no encoder or method_params. Leave them out."
            )
        return [Custom(self.method), KMeans()]

    def _seed(self) -> int:
        if not isinstance(self.random_state, Integral):
            return int(check_random_state(self.random_state).randint(2**31))
        if not 0 <= int(self.random_state) < 2**32:
            raise CoveyError(f"The seed must be from 0 to {2**32 - 1}, not {self.random_state}.")
        return int(self.random_state)

    def _check_sizes(self, distinct: int) -> None:
        k: Any = self.n_clusters
        if k is not None and (isinstance(k, bool) or not isinstance(k, Integral) or int(k) < 1):
            raise CoveyError(f"The number of clusters must be a whole number from 1, not {k!r}.")
        _check_some_text(distinct)
        if k is not None and int(k) > distinct:
            raise CoveyError(
                f"Cannot make {k} clusters from {distinct} distinct texts. "
                f"Ask for at most {distinct}, or let Covey choose."
            )

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = True
        tags.input_tags.two_d_array = False
        return tags


def _check_some_text(distinct: int) -> None:
    if not distinct:
        raise CoveyError("There is no usable text: every row is empty. Check the text column.")


def _given_vectors(vectors: Any, found: Distinct, steps: list[Step]) -> Array:
    """Return the user's vectors for the distinct texts, or an empty array if there are none."""
    if vectors is None:
        return np.empty(0)
    if not any(isinstance(step, Encode) for step in steps):
        raise CoveyError("This method cannot use precomputed vectors. Use diffusion or avg-sbert.")
    return checked_vectors(vectors, len(found.of_row))[found.first_rows]


def load(folder: str | os.PathLike[str], *, encoder: EncoderChoice | None = None) -> TextClusterer:
    """Read a saved model. Nothing in the folder is run as code.

    Parameters
    ----------
    folder : path
        What `save` or `covey cluster` wrote.
    encoder : str, callable or object with `encode(texts)`, optional
        Your own encoder, if the model was fitted with one, or the new place of an encoder folder.
    """
    try:
        content = storage.read_model(Path(folder))
        model = TextClusterer(**content["settings"])
        model.fitted_ = storage.restore_fitted(content["fitted"], model._build_steps())
        latest = content["latest"]
        model.labels_, model.confidence_ = latest["labels"], latest["confidence"]
        model.changes_ = pd.DataFrame(latest["changes"])
    except CoveyError:
        raise
    except storage.DAMAGE as error:
        raise CoveyError(
            f"The model in {folder} is damaged ({error}). Restore it or refit."
        ) from error
    for step in model.fitted_.steps:
        if encoder is not None and isinstance(step, EncoderStep):
            model.encoder = step.encoder = encoder
    return model
