"""scikit-learn's interface around a `Model`."""

import logging
import os
from collections.abc import Collection, Mapping, Sequence
from numbers import Integral
from pathlib import Path
from typing import Any, Self

import pandas as pd
from sklearn.base import (
    BaseEstimator,
    ClassNamePrefixFeaturesOutMixin,
    ClusterMixin,
    TransformerMixin,
)
from sklearn.utils import check_random_state

from covey.compute.arrays import Array, Matrix
from covey.description.language_model import Writer, open_writer
from covey.encoders.load import EncoderChoice
from covey.estimator.corrections import Corrections
from covey.model.assigning.assign import assign, members_of
from covey.model.config import Config
from covey.model.corpus import Corpus, corpus_of
from covey.model.editing import naming
from covey.model.fitting.fit import fit
from covey.model.fitting.recut import recut
from covey.model.model import Model, changes_table, check_vectors_are_wanted
from covey.model.placements import Members
from covey.model.saving.storage import load_model, save_model
from covey.model.updating.update import update
from covey.output.folder import mark_out_of_date, results_beside
from covey.report import notebook
from covey.report.page import Report

logger = logging.getLogger(__name__)


class TextClusterer(
    Corrections, ClassNamePrefixFeaturesOutMixin, ClusterMixin, TransformerMixin, BaseEstimator
):
    """Group texts by subject, and name the groups.

    Parameters
    ----------
    method : str or scikit-learn transformer, default "diffusion"
        A name from `covey methods`, or a transformer that takes texts, to be followed by k-means.
    n_clusters : int, optional
        The number of clusters, not counting "No subject". By default Covey chooses it.
    n_themes : int, optional
        The number of themes that the clusters are gathered into. By default Covey chooses it.
    random_state : int, RandomState or None, default 0
        The same texts and seed give the same result, in any row order.
    encoder : str, callable or object with `encode(texts)`, optional
        For methods that use one: a sentence-transformers name or folder, or your own encoder.
    language : str, optional
        An ISO 639-1 code, or several as "de+en". It sets the stop words, the stemmer and the
        default encoder. By default it is detected.
    effort : "normal" or "high"
        "high" uses a larger encoder and trains the usual one on the texts. It takes minutes.
    method_params : dict, optional
        The method's own parameters, as listed in docs/methods.md.

    Attributes
    ----------
    labels_ : ndarray of int
        The cluster of each text of the last fit or update. -1 only for an empty text.
    confidence_ : ndarray of float
        How clearly each text belongs to its cluster, from 0 to 1. NaN for an empty text.
    clusters_ : DataFrame
        One row per cluster: `cluster`, `name`, `size`, `parent`, `keywords`, `example`,
        `aside`, `theme`, `mentions`.
    n_clusters_ : int
        The number of clusters.
    hierarchy_ : DataFrame
        The themes, which `parent` refers to: `group`, `name`, `parent`.
    k_scores_ : DataFrame
        For the default method, the label-free scores of each number of clusters.
    language_ : str
        The language that was given or detected.
    changes_ : DataFrame
        What the last update or inheriting refit changed: `cluster`, `name`, `change`, `detail`.
    model_ : Model
        All that was learned, with the settings of the fit. `set_params` affects only the next fit.
    """

    def __init__(
        self,
        method: Any = Config.method,
        n_clusters: int | None = Config.n_clusters,
        random_state: Any = Config.seed,
        *,
        n_themes: int | None = Config.n_themes,
        encoder: EncoderChoice | None = Config.encoder,
        language: str | None = Config.language,
        effort: str = Config.effort,
        method_params: dict[str, Any] | None = None,
    ) -> None:
        self.method = method
        self.n_clusters = n_clusters
        self.n_themes = n_themes
        self.random_state = random_state
        self.encoder = encoder
        self.language = language
        self.effort = effort
        self.method_params = method_params

    @classmethod
    def around(cls, model: Model) -> Self:
        """Return a fitted estimator whose parameters are the model's settings."""
        estimator = cls(**model.config.as_params())
        estimator.model_ = model
        return estimator

    def fit(
        self,
        X: Any,
        y: Any = None,
        *,
        vectors: Any = None,
        examples: Any = None,
        descriptions: Mapping[str, str] | None = None,
        ignore: Any = None,
        inherit: TextClusterer | None = None,
        ids: Sequence[Any] | None = None,
        source: str | None = None,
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
        ignore : sequence, or a dict or table of them, optional
            A category for each text, such as its brand. Covey does not group by what it explains.
        inherit : TextClusterer, optional
            An earlier model whose ids, names and edits carry over to the matching clusters.
        ids, source : optional
            See `partial_fit`.
        """
        settings = self.get_params(deep=False)
        seed = settings.pop("random_state")
        if not isinstance(seed, Integral):
            seed = check_random_state(seed).randint(2**31)
        config = Config.of(seed=int(seed), **settings)
        corpus = corpus_of(X, vectors, examples, descriptions, ignore, ids)
        self.model_ = fit(config, corpus, None if inherit is None else inherit._model, source).model
        return self

    def partial_fit(
        self,
        X: Any,
        y: Any = None,
        *,
        vectors: Any = None,
        ids: Sequence[Any] | None = None,
        source: str | None = None,
    ) -> Self:
        """Take in a batch of texts, or fit on it if there is no model yet.

        Ids and names stay. Novel texts that hang together become new clusters, and the others wait.
        A batch that was taken in before changes nothing.

        Parameters
        ----------
        X, y, vectors
            As for `fit`.
        ids : sequence, optional
            What identifies each row. A text that was taken in under the same id counts once.
        source : str, optional
            Tells apart two batches that hold exactly the same texts, such as a date.
        """
        if not hasattr(self, "model_"):
            return self.fit(X, vectors=vectors, ids=ids, source=source)
        self.model_ = update(self.model_, corpus_of(X, vectors, ids=ids), source).model
        return self

    def predict(self, X: Any, *, vectors: Any = None) -> Array:
        """Return each text's cluster, or -1 for an empty text, without changing the model."""
        return assign(self._model, corpus_of(X, vectors), others=False).cluster_of_row

    def assign(self, X: Any, *, vectors: Any = None) -> pd.DataFrame:
        """Like `predict`, but return the columns that assignments.csv adds to each row."""
        rows = assign(self._model, corpus_of(X, vectors)).rows
        return rows.set_axis(X.index) if isinstance(X, pd.Series | pd.DataFrame) else rows

    def transform(self, X: Any, *, vectors: Any = None) -> Matrix:
        """Return the method's document vectors. An empty text gets zeros."""
        corpus = corpus_of(X, vectors)
        return corpus.vectors_for_each_row(self._members(corpus).vectors)

    def embed(self, X: Any, *, vectors: Any = None) -> Matrix:
        """Like `transform`, but return the encoder's vectors, or a fit's estimates of them."""
        corpus = corpus_of(X, vectors)
        return corpus.vectors_for_each_row(self._members(corpus).meaning)

    def fit_transform(self, X: Any, y: Any = None, **options: Any) -> Matrix:
        """Fit, and return the document vectors of the same texts."""
        texts = X if hasattr(X, "__len__") else list(X)
        return self.fit(texts, **options).transform(texts)

    def recut(self, X: Any, n_clusters: int | None) -> Self:
        """Return a new model of the texts with another k, without encoding seen texts again.

        Its clusters have new ids. Names that people chose pass to the matching clusters, and those
        that they corrected stay, so the count can differ from `n_clusters`. A corpus that was
        fitted on a sample is fitted afresh, with the help of the vector cache.
        """
        return self.around(recut(self._model, corpus_of(X), n_clusters))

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
        self.model_ = naming.written_by(writer, assign(self._model, corpus_of(X)), keep)
        return self

    def save(self, folder: str | os.PathLike[str]) -> None:
        """Write the model to a folder, as arrays and JSON. `covey.load` reads it back."""
        save_model(self._model, Path(folder))
        if results := results_beside(Path(folder)):
            mark_out_of_date(results)
            logger.warning(
                "The tables and the report are out of date. Run: covey refresh %s", results
            )

    def report(
        self,
        X: Any,
        *,
        title: str = "Texts",
        dates: Sequence[Any] | None = None,
        date_order: str | None = None,
        by: Mapping[str, Sequence[Any]] | None = None,
        score: Sequence[Any] | None = None,
        labels: Sequence[Any] | None = None,
        mask: bool = True,
        vectors: Any = None,
    ) -> Report:
        """Return the report on some texts. A notebook shows it, and `.save(path)` writes it.

        Parameters
        ----------
        X, vectors
            As for `predict`.
        dates, date_order
            One date per text, and "dmy", "mdy" or "ymd" if their spelling leaves that open.
        by : dict, optional
            Categories to break the clusters down by: a title, and one value per text.
        score : sequence, optional
            A rating for each text, to see which subjects move its mean.
        labels : sequence, optional
            Known classes to score against.
        mask : bool, default True
            Hide e-mail addresses, phone and card numbers, keys and tokens.
        """
        assignment = assign(self._model, corpus_of(X, vectors))
        return notebook.report_on(
            assignment, title, dates, date_order, by or {}, score, labels, mask
        )

    def plot_map(self, X: Any, **options: Any) -> Report:
        """Return the report's map alone."""
        return self.report(X, **options).part("map")

    def plot_clusters(self, X: Any, **options: Any) -> Report:
        """Return the report's list of themes and subjects alone."""
        return self.report(X, **options).part("clusters")

    def plot_timeline(self, X: Any, dates: Sequence[Any], **options: Any) -> Report:
        """Return the report's chart of volume over time alone."""
        return self.report(X, dates=dates, **options).part("time")

    @property
    def labels_(self) -> Array:
        return self._model.last_rows[0]

    @property
    def confidence_(self) -> Array:
        return self._model.last_rows[1]

    @property
    def changes_(self) -> pd.DataFrame:
        return changes_table(self._model.last_changes)

    @property
    def clusters_(self) -> pd.DataFrame:
        return self._model.table

    @property
    def n_clusters_(self) -> int:
        return len(self._model.clusters)

    @property
    def hierarchy_(self) -> pd.DataFrame:
        return self._model.named_hierarchy

    @property
    def k_scores_(self) -> pd.DataFrame:
        return self._model.k_score_table

    @property
    def language_(self) -> str:
        return self._model.language

    @property
    def _n_features_out(self) -> int:
        return self._model.members.vectors.shape[1]

    def _members(self, corpus: Corpus) -> Members:
        check_vectors_are_wanted(self._model.method, corpus)
        return members_of(self._model, corpus)

    def _repr_html_(self) -> str:
        return notebook.summary_html(repr(self), getattr(self, "model_", None))

    def _repr_mimebundle_(self, **_: Any) -> dict[str, str]:
        return {"text/plain": repr(self), "text/html": self._repr_html_()}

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
    return TextClusterer.around(load_model(Path(folder), encoder))
