"""Find the subjects whose share of the texts has changed, and since when. See docs/report.md."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from covey.analysis.contingency import z_needed, z_scores
from covey.compute.arrays import Array

_CHANCE = 0.05  # of any trend at all in a file that has none
_WAYS = 1.6, 0.4  # of that chance, rises get four times as much as falls
_RECENT = 4  # periods
_RATIO = 1.5
_STILL = 1.2  # the ratio that the latest third or more of the texts since the change must keep
_NEW = 20  # times the earlier share
_FEWEST_TEXTS = 5


@dataclass(frozen=True)
class Trend:
    """`subject` and `since` are places in the table of counts. The shares are of all its texts."""

    subject: int
    change: Literal["new", "growing", "fading"]
    since: int
    share_before: float
    share_now: float


def trends_in(counts: Array) -> list[Trend]:
    """Return the trends in subjects x periods counts, the clearest first.

    Each subject that is found leaves the table, or its change would show in all the others' shares.
    """
    filled, subjects = np.flatnonzero(counts.sum(axis=0)), np.flatnonzero(counts.sum(axis=1))
    if len(filled) < 2 or len(subjects) < 2:
        return []
    # Each later period could be the first of a change. Recent ones get more of the allowance.
    allowance = 1 / np.maximum(np.arange(len(filled) - 1, 0, -1), _RECENT)
    chances = _CHANCE * allowance / allowance.sum() / len(subjects)
    needed = np.array([[z_needed(way * chance) for chance in chances] for way in _WAYS])
    needed *= _dispersion(counts[subjects][:, filled]) ** 0.5
    trends = []
    while len(subjects) > 1:
        scores = _clear_changes(counts[subjects][:, filled], needed)
        row, cut = np.unravel_index(abs(scores).argmax(), scores.shape)
        if not scores[row, cut]:
            break
        trends.append(_trend(counts, int(subjects[row]), int(filled[cut + 1])))
        subjects = np.delete(subjects, row)
    return [trend for trend in trends if _is_large(trend)]


def _clear_changes(counts: Array, needed: Array) -> Array:
    """Return subjects x cuts z scores, with 0 where a change is unclear, small or over."""
    since = np.cumsum(counts[:, ::-1], axis=1)[:, ::-1]
    after, before = since[:, 1:], since[:, :1] - since[:, 1:]
    totals = since.sum(axis=0)
    latest = since[:, np.searchsorted(-totals, -totals[1:] / 3, "right") - 1]
    scores = z_scores(after, after.sum(axis=0), before, before.sum(axis=0))
    # Odds, since a large subject's share cannot grow as much as its texts do.
    earlier, now, lately = (n / np.maximum(n.sum(0) - n, 0.5) for n in (before, after, latest))
    rises = (now >= _RATIO * earlier) & (lately >= _STILL * earlier) & (after >= _FEWEST_TEXTS)
    falls = (earlier >= _RATIO * now) & (earlier >= _STILL * lately) & (before >= _FEWEST_TEXTS)
    return scores * ((rises & (scores >= needed[0])) | (falls & (-scores >= needed[1])))


def _dispersion(counts: Array) -> float:
    """Return how much more a typical subject's share varies between periods than chance explains.

    Real texts come in bursts. The median over subjects and steps ignores the few real changes.
    """
    totals = counts.sum(axis=0)
    shares = counts.sum(axis=1, keepdims=True) / totals.sum()
    spread = shares * (1 - shares) * (1 / totals[1:] + 1 / totals[:-1])
    steps = np.diff(counts / totals, axis=1) ** 2 / spread
    judged = steps[shares * np.minimum(totals[1:], totals[:-1]) >= _FEWEST_TEXTS]
    # The median of a squared standard normal is 0.455. The rest allows for the median's own noise.
    return max(1.0, np.median(judged) / 0.455 - 4 / len(judged) ** 0.5) if len(judged) > 20 else 1.0


def _trend(counts: Array, subject: int, since: int) -> Trend:
    before, now = (float(part[subject].sum() / part.sum()) for part in np.hsplit(counts, [since]))
    if now < before:
        return Trend(subject, "fading", since, before, now)
    return Trend(subject, "new" if now >= _NEW * before else "growing", since, before, now)


def _is_large(trend: Trend) -> bool:
    """A change against the other subjects can be none in the share of all, which people see."""
    low, high = sorted([trend.share_before, trend.share_now])
    return high >= _STILL * low
