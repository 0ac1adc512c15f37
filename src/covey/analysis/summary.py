"""Say the main findings in a few plain sentences."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from covey.analysis.categories import EMPTY, OTHER
from covey.analysis.findings import Findings
from covey.metrics.trends import Trend

_NAMED = 3
_THIN = 0.2  # where the largest subjects hold less, the themes say more


@dataclass(frozen=True)
class Name:
    """Users' words in a sentence, and the filters that lead to their texts."""

    words: str
    filters: dict[str, Any] = field(default_factory=dict)

    def __str__(self) -> str:
        return f"“{self.words}”"


type Sentence = list[str | Name]


def percent(share: float) -> str:
    """Spell a share with a decimal only where it is small."""
    return f"{share:.1%}" if 0 < share < 0.0995 else f"{share:.0%}"


def plain(sentence: Sentence) -> str:
    """Return a sentence without its links."""
    return "".join(map(str, sentence))


def summary_of(findings: Findings) -> list[Sentence]:
    """Return what people say most, what has changed, what moves the score, and who differs."""
    return [
        sentence for part in (_largest, _changed, _rated, _differing) for sentence in part(findings)
    ]


def trend_sentence(findings: Findings, trend: Trend) -> Sentence:
    """Say how a subject has changed, and where the change comes from."""
    assert findings.periods is not None
    since = findings.periods.phrase(trend.since)
    before, now = percent(trend.share_before), percent(trend.share_now)
    sentence: Sentence = [_subject(findings, trend.subject)]
    if trend.change == "new":
        sentence.append(f" is new since {since}, with {now} of the texts.")
    else:
        verb = "grown" if trend.change == "growing" else "fallen"
        sentence.append(f" has {verb} from {before} to {now} of the texts since {since}.")
    source = source_sentence(findings, trend)
    return [*sentence, " ", *source] if source else sentence


def source_sentence(findings: Findings, trend: Trend) -> Sentence:
    """Name the category that most of a rise comes from, if there is one."""
    if not (source := findings.source_of(trend)):
        return []
    category = _category(findings, source.column, source.category, trend.subject)
    part = "Nearly all" if source.share >= 0.9 else percent(source.share)
    return [f"{part} of the rise comes from {source.column} ", category, "."]


def _subject(findings: Findings, place: int) -> Name:
    row = findings.subjects.iloc[place]
    return Name(row["name"], {"subject": int(row["cluster"])})


def _category(findings: Findings, column: str, code: int, subject: int) -> Name:
    filters = _subject(findings, subject).filters | {
        f"by{list(findings.breakdowns).index(column)}": code
    }
    return Name(findings.breakdowns[column].categories.names[code], filters)


def _listed(items: Sequence[Sentence]) -> Sentence:
    joints = ["", *[", "] * (len(items) - 2), " and "]
    return [part for joint, item in zip(joints, items, strict=False) for part in (joint, *item)]


def _largest(findings: Findings) -> Iterator[Sentence]:
    subjects = findings.subjects[findings.is_subject].query("size > 0").nlargest(_NAMED, "size")
    items: list[Sentence] = [
        [_subject(findings, place), f" ({percent(share)})"]
        for place, share in subjects["share"].items()
    ]
    if items:
        yield ["People write most about ", *_listed(items), "."]
    if len(findings.themes) and subjects["share"].sum() < _THIN:
        themes: list[Sentence] = [
            [Name(theme["theme"], {"theme": rank}), f" ({percent(theme['share'])})"]
            for rank, theme in enumerate(findings.themes[:_NAMED].to_dict("records"))
        ]
        yield ["The largest themes are ", *_listed(themes), "."]


def _changed(findings: Findings) -> Iterator[Sentence]:
    if findings.periods and len(findings.periods.index) > 1 and not findings.trends:
        yield ["No subject is clearly new, growing or fading."]
    rises_first = sorted(findings.trends, key=lambda trend: trend.change == "fading")
    yield from (trend_sentence(findings, trend) for trend in rises_first[:2])


def _rated(findings: Findings) -> Iterator[Sentence]:
    if findings.ratings is None or findings.context.score is None:
        return
    title, values = findings.context.score
    overall, table = np.nanmean(values), findings.ratings[findings.is_subject]
    clear = table[abs(table["mean"] - overall) > table["interval"]].dropna()
    sentence: Sentence = [f"The mean {title} is {overall:.2f}."]
    for way, rows in (("down", clear[clear["impact"] > 0]), ("up", clear[clear["impact"] < 0])):
        if len(rows):
            place = rows["impact"].abs().idxmax()
            mean, impact = rows.loc[place, ["mean", "impact"]]
            sentence += [
                " ",
                _subject(findings, place),
                f" pulls it {way} most, by {abs(impact):.2f}, with a mean of {mean:.2f}.",
            ]
    yield sentence


def _differing(findings: Findings) -> Iterator[Sentence]:
    for column, breakdown in list(findings.breakdowns.items())[:2]:
        overall = findings.subjects["share"].fillna(0).to_numpy()
        is_named = ~np.isin(breakdown.categories.names, [EMPTY, OTHER])
        excess = (
            (breakdown.counts - np.outer(overall, breakdown.totals))
            * (breakdown.marks > 0)
            * is_named
        )
        place, code = map(int, np.unravel_index(excess.argmax(), excess.shape))
        if excess[place, code] > 0:
            yield [
                *(f"For {column} ", _category(findings, column, code, place), ", "),
                _subject(findings, place),
                f" is {percent(breakdown.shares[place, code])} of the texts,",
                f" against {percent(overall[place])} overall.",
            ]
