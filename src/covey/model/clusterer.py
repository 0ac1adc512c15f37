"""The estimator behind every door."""

import os
from dataclasses import replace
from numbers import Integral
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClusterMixin, TransformerMixin
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted

from covey import progress
from covey.arrays import Array, Matrix, stack
from covey.description.table import describe
from covey.encoders.load import EncoderChoice, checked_vectors, full_name
from covey.errors import CoveyError
from covey.grouping.kmeans import KMeans
from covey.methods.registry import DEFAULT_METHOD, build_steps
from covey.model import storage
from covey.model.members import Members
from covey.representations.custom import Custom
from covey.representations.encode import Encode, EncoderStep
from covey.steps import Runner, State, Step, fit_step, transform
from covey.text.distinct import Distinct, distinct_texts


class TextClusterer(ClusterMixin, TransformerMixin, BaseEstimator, auto_wrap_output_keys=None):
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
        Each text's cluster, numbered from the largest. -1 only for an empty text.
    confidence_ : ndarray of float
        How clearly each text belongs to its cluster, from 0 to 1. NaN for an empty text.
    clusters_ : DataFrame
        One row per cluster: `cluster`, `name`, `size`, `parent`, `keywords`, `example`.
    n_clusters_ : int
        The number of clusters.
    """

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

    def fit(self, X: Any, y: Any = None, *, vectors: Any = None, runner: Runner = fit_step) -> Self:
        """Find and name the clusters.

        Parameters
        ----------
        X : list, Series or array of str
            The texts. None, NaN and blank strings are empty texts.
        y : ignored
        vectors : array of shape (len(X), dimensions), optional
            Precomputed vectors, used in place of the encoder.
        runner : callable, optional
            Called as `runner(step, state)` to fit each step.
        """
        steps = self._build_steps()
        found = distinct_texts(X)
        self._check_sizes(len(found.texts))
        state = State(
            found.texts,
            n_clusters=None if self.n_clusters is None else int(self.n_clusters),
            seed=self._seed(),
            embeddings=_given_vectors(vectors, found, steps),
        )
        if vectors is not None and "encoder" not in self._parameters():
            # Nothing says that the default encoder made these, so it must not encode later texts.
            steps = [replace(s, encoder=None) if isinstance(s, Encode) else s for s in steps]
        for step in steps:
            progress.begin(step.name)
            state = runner(step, state)

        progress.begin("name clusters")
        by_size = np.argsort(-np.bincount(state.labels, found.counts), kind="stable")
        cluster_of_group = np.argsort(by_size)
        clusters = cluster_of_group[state.labels]
        meaning = state.embeddings if state.embeddings.size else state.vectors
        self.clusters_ = describe(found.texts, found.counts, clusters, meaning)
        self.steps_ = steps
        self.cluster_of_group_ = cluster_of_group
        self.members_ = Members(found.digests, clusters, state.confidence, state.vectors)
        self.labels_ = found.spread(clusters, -1)
        self.confidence_ = found.spread(state.confidence, np.nan)
        return self

    @property
    def n_clusters_(self) -> int:
        return len(self.clusters_)

    def predict(self, X: Any, *, vectors: Any = None) -> Array:
        """Return each text's cluster, or -1 for an empty text, without changing the model."""
        found, answers = self._answer(X, vectors)
        return found.spread(answers.clusters, -1)

    def assign(self, X: Any, *, vectors: Any = None) -> pd.DataFrame:
        """Like `predict`, but return `cluster`, `cluster_name` and `confidence` for each text."""
        found, answers = self._answer(X, vectors)
        clusters = pd.Series(found.spread(answers.clusters, -1))
        names = self.clusters_.set_index("cluster")["name"]
        return pd.DataFrame(
            {
                "cluster": clusters,
                "cluster_name": clusters.map(names).fillna(""),
                "confidence": found.spread(answers.confidence.astype(float), np.nan),
            }
        )

    def transform(self, X: Any, *, vectors: Any = None) -> Matrix:
        """Return the method's document vectors. An empty text gets zeros."""
        found, answers = self._answer(X, vectors)
        return stack([answers.vectors, self.members_.vectors[:1] * 0])[found.of_row]

    def fit_transform(self, X: Any, y: Any = None, **options: Any) -> Matrix:
        """Fit, and return the document vectors of the same texts."""
        texts = X if hasattr(X, "__len__") else list(X)
        return self.fit(texts, **options).transform(texts)

    def save(self, folder: str | os.PathLike[str]) -> None:
        """Write the model to a folder, as arrays and JSON. `covey.load` reads it back."""
        check_is_fitted(self)
        if not isinstance(self.method, str):
            raise CoveyError(
                "A model with your own transformer cannot be saved as arrays and JSON."
            )
        parameters = self._parameters()
        encoder = parameters.pop("encoder", None)
        content = {
            "settings": {
                "method": self.method,
                "n_clusters": self.n_clusters,
                "random_state": self.random_state
                if isinstance(self.random_state, Integral)
                else None,
                "encoder": full_name(encoder) if isinstance(encoder, str) else None,
                "method_params": parameters or None,
            },
            "clusters": self.clusters_.to_dict("list"),
            "steps": [storage.step_content(step) for step in self.steps_],
            "members": vars(self.members_),
            "fitted": {name: getattr(self, name) for name in _SAVED_ARRAYS},
        }
        storage.write_model(Path(folder), content)

    def _answer(self, X: Any, vectors: Any) -> tuple[Distinct, Members]:
        """Look up the texts that were fitted, and send the others through the steps."""
        check_is_fitted(self)
        found = distinct_texts(X)
        given = _given_vectors(vectors, found, self.steps_)
        places = self.members_.find(found.digests)
        known = self.members_
        answers = Members(
            found.digests, known.clusters[places], known.confidence[places], known.vectors[places]
        )
        unseen = np.flatnonzero(places < 0)
        if len(unseen):
            texts = [found.texts[row] for row in unseen]
            state = State(texts, embeddings=given[unseen] if given.size else given)
            state = transform(self.steps_, state)
            answers.clusters[unseen] = self.cluster_of_group_[state.labels]
            answers.confidence[unseen] = state.confidence
            rows = np.arange(len(places))
            rows[unseen] = len(places) + np.arange(len(unseen))
            answers.vectors = stack([answers.vectors, state.vectors])[rows]
        return found, answers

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
        if not distinct:
            raise CoveyError("There is no usable text: every row is empty. Check the text column.")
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


_SAVED_ARRAYS = ("cluster_of_group_", "labels_", "confidence_")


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
        model.steps_ = model._build_steps()
        for step, saved in zip(model.steps_, content["steps"], strict=True):
            storage.restore_step(step, saved)
            if encoder is not None and isinstance(step, EncoderStep):
                model.encoder = step.encoder = encoder
        model.clusters_ = pd.DataFrame(content["clusters"])
        model.members_ = Members(**content["members"])
        for name in _SAVED_ARRAYS:
            setattr(model, name, content["fitted"][name])
    except CoveyError:
        raise
    except storage.DAMAGE as error:
        raise CoveyError(
            f"The model in {folder} is damaged ({error}). Restore it or refit."
        ) from error
    return model
