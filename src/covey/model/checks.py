"""Check what the estimator is given."""

from numbers import Integral
from typing import Any

import numpy as np

from covey.arrays import Array
from covey.encoders.load import checked_vectors
from covey.errors import CoveyError, check_some_text
from covey.representations.encode import Encode
from covey.steps import Step
from covey.text.distinct import Distinct


def seed_of(random_state: Any) -> int:
    """Return the one seed that reaches every source of randomness."""
    if not isinstance(random_state, Integral):
        from sklearn.utils import check_random_state

        return int(check_random_state(random_state).randint(2**31))
    if not 0 <= int(random_state) < 2**32:
        raise CoveyError(f"The seed must be from 0 to {2**32 - 1}, not {random_state}.")
    return int(random_state)


def check_sizes(k: Any, distinct: int) -> None:
    """Refuse a number of clusters that so many distinct texts cannot have."""
    if k is not None and (isinstance(k, bool) or not isinstance(k, Integral) or int(k) < 1):
        raise CoveyError(f"The number of clusters must be a whole number from 1, not {k!r}.")
    check_some_text(distinct)
    if k is not None and int(k) > distinct:
        raise CoveyError(
            f"Cannot make {k} clusters from {distinct} distinct texts. "
            f"Ask for at most {distinct}, or let Covey choose."
        )


def given_vectors(vectors: Any, found: Distinct, steps: list[Step]) -> Array:
    """Return the user's vectors for the distinct texts, or an empty array if there are none."""
    if vectors is None:
        return np.empty(0)
    if not any(isinstance(step, Encode) for step in steps):
        raise CoveyError("This method cannot use precomputed vectors. Use diffusion or avg-sbert.")
    return checked_vectors(vectors, len(found.of_row))[found.first_rows]
