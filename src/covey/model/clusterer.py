"""The model as a scikit-learn estimator."""

import copy
import os
from typing import Any

import pandas as pd
from sklearn.base import BaseEstimator, ClusterMixin, TransformerMixin
from sklearn.exceptions import NotFittedError

from covey.arrays import Array, Matrix
from covey.encoders.load import EncoderChoice
from covey.errors import CoveyError
from covey.grouping.kmeans import KMeans
from covey.model.core import Model
from covey.model.fitted import Fitted
from covey.report.notebook import Views
from covey.representations.custom import Custom
from covey.representations.encode import Encode
from covey.steps import Step
from covey.text.language import ENGLISH


class TextClusterer(
    Model, Views, ClusterMixin, TransformerMixin, BaseEstimator, auto_wrap_output_keys=None
):  # type: ignore[call-arg]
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
    language : str, optional
        An ISO 639-1 code, or several as "de+en". It sets the stop words, the stemmer and the
        default encoder. By default it is detected.
    effort : "normal" or "high"
        "high" adds a larger and much slower encoder.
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
    hierarchy_ : DataFrame
        The broader groups that `parent` refers to: `group`, `name`, `parent`.
    k_scores_ : DataFrame
        For the default method, the label-free scores of each number of clusters.
    language_ : str
        The language that was given or detected.
    changes_ : DataFrame
        What the last update or inheriting refit changed: `cluster`, `name`, `change`, `detail`.
    """

    def predict(self, X: Any, *, vectors: Any = None) -> Array:
        """Return each text's cluster, or -1 for an empty text, without changing the model."""
        return self.answers(X, vectors=vectors).clusters

    def assign(self, X: Any, *, vectors: Any = None) -> pd.DataFrame:
        """Like `predict`, but return `cluster`, `cluster_name`, `confidence` and `novel`."""
        index = X.index if isinstance(X, pd.Series | pd.DataFrame) else None
        return self.answers(X, vectors=vectors).frame(index)

    def transform(self, X: Any, *, vectors: Any = None) -> Matrix:
        """Return the method's document vectors. An empty text gets zeros."""
        answers = self.answers(X, vectors=vectors)
        return answers.by_row(answers.examine().vectors)

    def embed(self, X: Any, *, vectors: Any = None) -> Matrix:
        """Like `transform`, but return the encoder's vectors, or a fit's estimates of them."""
        answers = self.answers(X, vectors=vectors)
        return answers.by_row(answers.examine().meaning)

    def fit_transform(self, X: Any, y: Any = None, **options: Any) -> Matrix:
        """Fit, and return the document vectors of the same texts."""
        texts = X if hasattr(X, "__len__") else list(X)
        return self.fit(texts, **options).transform(texts)

    def recut(self, X: Any, n_clusters: int | None) -> "TextClusterer":
        """Return a new model of the texts with another k, without encoding seen texts again.

        Its clusters are new ones: ids, edits and guidance do not carry over. A corpus that was
        fitted on a sample is fitted afresh, with the help of the vector cache.
        """
        encoders = [step.encoder for step in self._fitted().steps if isinstance(step, Encode)]
        texts = X if hasattr(X, "__len__") else list(X)
        other = copy.copy(self).set_params(n_clusters=n_clusters, language=self.language_)
        if not encoders or len(self.fitted_.others):  # most of a large corpus has no vectors
            return other.fit(texts)
        return other.set_params(encoder=encoders[0], effort="normal").fit(
            texts, vectors=self.embed(texts)
        )

    def _fitted(self) -> Fitted:
        if not hasattr(self, "fitted_"):
            raise NotFittedError("This TextClusterer is not fitted yet. Call fit first.")
        return self.fitted_

    def _build_steps(self, language: str = ENGLISH) -> list[Step]:
        if not hasattr(self.method, "fit_transform"):
            return super()._build_steps(language)
        if self._parameters().keys() - {"language"}:
            raise CoveyError(
                "Your own transformer takes no encoder or method_params. Leave them out."
            )
        return [Custom(self.method), KMeans()]

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = True
        tags.input_tags.two_d_array = False
        return tags


def load(folder: str | os.PathLike[str], *, encoder: EncoderChoice | None = None) -> TextClusterer:
    """Read a saved model. Nothing in the folder is run as code.

    Parameters
    ----------
    folder : path
        What `save` or `covey cluster` wrote.
    encoder : str, callable or object with `encode(texts)`, optional
        Your own encoder, if the model was fitted with one, or the new place of an encoder folder.
    """
    return TextClusterer.load(folder, encoder=encoder)
