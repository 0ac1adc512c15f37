"""Find the subjects whose share of the texts has changed, and since when. See docs/report.md."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from covey.compute.arrays import Array
from covey.metrics.contingency import z_needed, z_scores

_CHANCE = 0.05  # of any trend at all in a file that has none
_WAYS = 1.6, 0.4  # of that chance, rises get four times as much as falls
_RECENT = 4  # periods
_RATIO = 1.5
_SHARE_RATIO = 1.2
_TURN = 2.0  # standard deviations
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
        if not (found := _clearest_change(counts[subjects][:, filled], needed)):
            break
        row, since = found
        trends.append(_trend(counts, int(subjects[row]), int(filled[since])))
        subjects = np.delete(subjects, row)
    return [trend for trend in trends if _is_large(trend)]


def _clearest_change(counts: Array, needed: Array) -> tuple[int, int] | None:
    """Return the row and first period of the clearest change that is large and has lasted."""
    totals = counts.sum(axis=0)
    (before, after), (all_before, all_after) = _around_each_cut(counts), _around_each_cut(totals)
    scores = z_scores(after, all_after, before, all_before)
    earlier, now = _odds(before, all_before), _odds(after, all_after)
    rises = (scores >= needed[0]) & (now >= _RATIO * earlier) & (after >= _FEWEST_TEXTS)
    falls = (-scores >= needed[1]) & (earlier >= _RATIO * now) & (before >= _FEWEST_TEXTS)
    for row, cut in sorted(np.argwhere(rises | falls).tolist(), key=lambda at: -abs(scores[*at])):
        own, way = counts[row, cut + 1 :], np.sign(scores[row, cut])
        if not _is_over(own, totals[cut + 1 :], earlier[row, cut], way):
            return row, cut + 1
    return None


def _is_over(own: Array, totals: Array, earlier_odds: float, way: int) -> bool:
    """Say whether the periods since a change end with a clear return to the earlier level."""
    (first, last), (all_first, all_last) = _around_each_cut(own), _around_each_cut(totals)
    has_turned = way * z_scores(last, all_last, first, all_first) <= -_TURN
    changed, latest = _odds(first, all_first), _odds(last, all_last)
    return bool(
        (has_turned & (way * (latest - earlier_odds) < abs(changed - earlier_odds) / 3)).any()
    )


def _around_each_cut(counts: Array) -> tuple[Array, Array]:
    """Return the sums before and after each cut between two periods."""
    before = np.cumsum(counts, axis=-1)
    return before[..., :-1], before[..., -1:] - before[..., :-1]


def _odds(own: Array, totals: Array) -> Array:
    """A large subject's share cannot grow as much as its texts do, but its odds can."""
    return own / np.maximum(totals - own, 0.5)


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
    return high >= _SHARE_RATIO * low
