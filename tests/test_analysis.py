"""Trends, scores and breakdowns, against planted changes and against pandas and SciPy."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from covey import CoveyError
from covey.analysis.categories import Breakdown, Categories
from covey.analysis.periods import Periods
from covey.analysis.ratings import rating_table
from covey.metrics.contingency import cross_counts, z_scores
from covey.metrics.trends import trends_in
from covey.reading.scores import parse_scores

SHAPES = [(8, 5), (15, 6), (30, 12), (80, 24)]  # subjects and months


def trends_of(seed, subjects, months, usual=0, latest=0):
    """Subject 0 has `usual` texts a month by chance, and exactly `latest` in the last month."""
    random = np.random.default_rng(seed)
    rates = np.outer(120 / np.arange(1, subjects + 1) + 5, np.ones(months))
    rates[0] = usual
    counts = random.poisson(rates)
    counts[0, -1] = latest or counts[0, -1]
    places, month = np.divmod(np.repeat(np.arange(counts.size), counts.ravel()), months)
    days = 30.4 * (month + random.random(len(month)))
    dates = pd.Series(pd.Timestamp("2025-01-01") + pd.to_timedelta(days.astype(int), "D"))
    periods = Periods.spanning(dates)
    return trends_in(cross_counts(places, periods.places(dates), (subjects, len(periods.index))))


@pytest.mark.parametrize(("subjects", "months"), [(8, 3), *SHAPES])
def test_files_with_no_change_rarely_raise_a_trend(subjects, months):
    assert sum(bool(trends_of(seed, subjects, months, 40)) for seed in range(100)) <= 5


@pytest.mark.parametrize(("subjects", "months"), SHAPES)
@pytest.mark.parametrize(("usual", "latest", "change"), [(0, 20, "new"), (40, 80, "growing")])
def test_a_subject_that_appears_or_doubles_is_flagged(subjects, months, usual, latest, change):
    found = [trends_of(seed, subjects, months, usual, latest) for seed in range(100)]
    assert sum(any((t.subject, t.change) == (0, change) for t in own) for own in found) >= 90


def test_a_flood_is_one_trend_and_a_short_last_period_or_a_past_spike_is_none():
    counts = np.full((6, 8), 50)
    counts[:, -1] = 5
    assert trends_in(counts) == []
    spiked = np.full((6, 12), 50)
    spiked[2, 7] = 200
    assert "growing" not in [trend.change for trend in trends_in(spiked)]
    sale = np.array([[1, 1, 0, 0, 21, 1], *[[20] * 6] * 4])
    assert trends_in(sale) == []
    counts[3, -2:] = 900, 90
    (trend,) = trends_in(counts)
    assert (trend.subject, trend.change, trend.since) == (3, "growing", 6)
    assert (trend.share_before, trend.share_now) == pytest.approx((1 / 6, 990 / 1265))


def test_subjects_that_always_come_in_bursts_raise_few_trends():
    def has_trend(random):
        return bool(trends_in(random.poisson(60 * random.gamma(12, 1 / 12, (20, 12)))))

    assert sum(has_trend(np.random.default_rng(seed)) for seed in range(100)) <= 25


@pytest.mark.parametrize(("last", "ends_early"), [("2026-06-10", True), ("2026-06-30", False)])
def test_the_last_period_is_known_to_be_partial(last, ends_early):
    periods = Periods.spanning(pd.to_datetime(pd.Series(["2026-01-03", last])))
    assert (periods.unit, periods.ends_early) == ("month", ends_early)


@given(st.lists(st.integers(1, 200), min_size=4, max_size=4))
def test_the_z_score_is_the_root_of_scipys_corrected_g(cells):
    a, b, c, d = cells
    g = stats.chi2_contingency([[a, b], [c, d]], lambda_="log-likelihood").statistic
    (z,) = z_scores(*(np.array([n]) for n in (a, a + b, c, c + d)))
    assert z == pytest.approx(np.sign(a * d - b * c) * max(g, 0) ** 0.5, abs=1e-4)


@pytest.mark.parametrize(
    "order",
    [
        ["1", "2", "10", "don't know", "(empty)"],
        ["-2", "-1", "0", "1.5"],
        ["under 18", "18-24", "25-34", "65+"],
        ["Q1", "Q2", "Q3"],
        ["Low", "Medium", "High", "Urgent"],
        ["Strongly disagree", "Disagree", "Neutral", "Agree"],
        ["Mon", "Tue", "Sun"],
    ],
)
def test_ordered_categories_keep_their_order_whatever_their_sizes(order):
    cells = [name.replace("(empty)", "") for n, name in enumerate(order, 1) for _ in range(n)]
    assert Categories.of(cells, np.ones(len(cells), bool), 15).names == order


def test_other_categories_go_by_size_and_the_rarest_go_together():
    cells = [*"b" * 3, "B ", *"a" * 2, "111", "z"]
    categories = Categories.of(cells, np.ones(8, bool), 2)
    assert categories.names == ["b", "a", "(other)"]
    assert list(categories.codes) == [0, 0, 0, 0, 1, 1, 2, 2]


def test_only_real_differences_between_categories_are_marked():
    def marks(seed, leaning):
        random = np.random.default_rng(seed)
        places, codes = random.integers(10, size=2000), random.integers(4, size=2000)
        places[(codes == 1) & (random.random(2000) < leaning)] = 7
        return Breakdown.of(Categories([*"abcd"], codes), places, np.ones(10, bool)).marks

    assert sum(marks(seed, 0).any() for seed in range(100)) <= 5
    assert np.argwhere(marks(0, 0.15) > 0).tolist() == [[7, 1]]


def test_a_subjects_score_and_impact_equal_their_definitions():
    random = np.random.default_rng(0)
    places, scores = random.integers(-1, 3, 200), random.integers(1, 6, 200).astype(float)
    scores[::7] = np.nan
    table, series = rating_table(scores, places, 4), pd.Series(scores)
    for place in range(3):
        own = series[places == place].dropna()
        low, high = stats.ttest_1samp(own, 0).confidence_interval()
        impact = series[places != place].mean() - series.mean()
        assert list(table.loc[place]) == pytest.approx(
            [len(own), own.mean(), (high - low) / 2, impact]
        )
    assert table.loc[3].isna().tolist() == [False, True, True, True]


def test_scores_are_read_as_people_write_them():
    cells = ["4", " 4.0", "4,0", "4/5", "4 out of 5 stars", "4 - Good", "★★★★☆", 4, np.float32(4)]
    scores, notes = parse_scores([*cells, "", None, np.nan, "n/a", "4-5", "1,000"], "stars")
    assert list(scores[:9]) == [4] * 9
    assert np.isnan(scores[9:]).all()
    assert notes == ["Cells counted as unrated: 3, such as 'n/a'."]
    with pytest.raises(CoveyError, match=r"must hold numbers.*'good'.*--by"):
        parse_scores(["good", "bad", "3"], "mood")
