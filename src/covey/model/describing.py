"""Read and describe some of a model's texts after the fit, for edits and updates."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import pandas as pd

from covey.compute.arrays import Array, Sparse
from covey.description.table import Describer
from covey.model.model import Model
from covey.model.placements import Members
from covey.text.terms import count_terms, index_of, inverse_frequency, tfidf, vocabulary_of
from covey.text.words import PYSTEMMER, tokenise

_READ_CHARACTERS = 2000


def word_weights(model: Model, texts: Sequence[str]) -> Sparse:
    """Return the TF-IDF weights of some texts' words, among those texts."""
    cleaned = model.method.cleaned([text[:_READ_CHARACTERS] for text in texts])
    tokens = tokenise(cleaned, language=model.language, stemmer=PYSTEMMER)
    counts = count_terms(tokens, index_of(vocabulary_of(tokens, 2)))
    return tfidf(counts, inverse_frequency(counts))


def described(
    model: Model, texts: Sequence[str], members: Members, groups: Array, taken: Collection[str]
) -> pd.DataFrame:
    """Return a row of the table of clusters for each group, with no name that is `taken`."""
    cleaned, encode = model.method.cleaned(list(texts)), model.method.phrase_encoder
    counts = members.counts.clip(1)
    describer = Describer(texts, cleaned, counts, members.meaning, model.language, encode, groups)
    return describer.clusters(taken)


def with_rows(model: Model, rows: pd.DataFrame) -> Model:
    """Add rows to the table of clusters, in place of any that have the same ids."""
    table = pd.concat([model.clusters, rows]).drop_duplicates("cluster", keep="last").fillna("")
    return replace(
        model,
        clusters=table.sort_values("cluster", ignore_index=True),
        next_id=max(model.next_id, int(table["cluster"].max()) + 1),
    )
