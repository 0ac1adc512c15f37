"""What a model remembers of each distinct text that it was fitted on."""

from dataclasses import dataclass

import numpy as np

from covey.arrays import Array, Matrix


@dataclass(eq=False)
class Members:
    """One entry per distinct text, in the order of their digests. Holds no text itself."""

    digests: Array
    clusters: Array
    confidence: Array
    vectors: Matrix

    def find(self, digests: Array) -> Array:
        """Return the entry of each digest, or -1 for a text that was never seen."""
        places = np.minimum(np.searchsorted(self.digests, digests), len(self.digests) - 1)
        return np.where(self.digests[places] == digests, places, -1)
