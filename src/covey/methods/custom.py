"""A scikit-learn transformer of the user's own, followed by k-means."""

from typing import Any

from covey.grouping.kmeans import KMeans
from covey.methods.method import Method
from covey.representations.custom import Custom


def build(transformer: Any) -> Method:
    return Method(representation=[Custom(transformer)], grouping=[KMeans()])
