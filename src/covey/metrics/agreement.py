"""Scores that compare clusters with known labels."""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import linear_sum_assignment
from sklearn import metrics

from covey.compute.arrays import Array
from covey.messages.errors import CoveyError


def placed_rightly(labels: Sequence[str] | Array, clusters: Array) -> Array:
    """Say for each text whether its cluster is the one matched, one to one, with its label."""
    classes = np.unique(labels, return_inverse=True)[1]
    groups = np.unique(clusters, return_inverse=True)[1]
    table = metrics.cluster.contingency_matrix(groups, classes)
    matched_groups, matched_classes = linear_sum_assignment(table, maximize=True)
    class_of = np.full(len(table), -1)
    class_of[matched_groups] = matched_classes
    return class_of[groups] == classes


def label_scores(labels: Sequence[str] | Array, clusters: Array) -> dict[str, float]:
    """Return ACC, NMI, AMI and ARI over the rows that have both a text and a label."""
    truth = np.array(labels, dtype=object)
    scored = (clusters >= 0) & (truth != "")
    if not scored.any():
        raise CoveyError("No row has both a text and a label. Name another label column.")
    classes, clusters = np.unique(truth[scored], return_inverse=True)[1], clusters[scored]
    return {
        "acc": float(placed_rightly(classes, clusters).mean()),
        "nmi": float(metrics.normalized_mutual_info_score(classes, clusters)),
        "ami": float(metrics.adjusted_mutual_info_score(classes, clusters)),
        "ari": float(metrics.adjusted_rand_score(classes, clusters)),
    }
