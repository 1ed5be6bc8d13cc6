"""Learning curves: each unit against the amount of text or speech, and where words overtake sub-words."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import takewhile
from typing import NamedTuple, TypedDict

from morphgrid.grouping import grouped
from morphgrid.report.caveats import listed
from morphgrid.report.comparisons import PairTest, PairTests
from morphgrid.report.results import Row
from morphgrid.report.standing import Entry, Standing
from morphgrid.report.tables import Table, p_text
from morphgrid.scoring.significance import LEVEL, holm

AXES = {"text_words": "words of text", "speech_hours": "hours of speech"}
_AHEAD, _TIED, _BEHIND = "words", "tied", "sub-words"


class Point(TypedDict):
    """A cell's place among the curves."""

    series: str
    """Its unit and LM, without the sample of text."""
    model: str
    """Its acoustic model, without the sample of speech."""
    sample: str
    """The end of its unit's name that gives the sample of text, such as `-10kw`. It is empty for all text."""
    is_word: bool


class Duel(NamedTuple):
    """At one size, the best word cell on dev against the best sub-word cell on dev."""

    size: float
    word: Entry
    subword: Entry
    test: PairTest
    p_holm: float

    @property
    def difference(self) -> float:
        return self.word.exact - self.subword.exact

    @property
    def leader(self) -> str:
        return (_AHEAD if self.difference < 0 else _BEHIND) if self.p_holm < LEVEL else _TIED


class Curve(NamedTuple):
    name: str
    """The name of its files, without an extension."""
    title: str
    axis: str
    """The column of results.tsv that has the sizes."""
    series: dict[str, list[Entry]]
    duels: list[Duel]


def learning_curves(standing: Standing, points: Mapping[str, Point], pairs: Sequence[Row]) -> Iterator[Curve]:
    """Yield a curve over text for each acoustic model, and one over speech for each sample of text."""
    tests = PairTests(pairs, standing.set)
    groups = defaultdict[tuple[str, str], list[Entry]](list)
    for axis in AXES:
        for entry in (own for own in standing.scored if own.name in points and own.row[axis]):
            point = points[entry.name]
            fixed = entry.row["acoustic_model"] if axis == "text_words" else point["model"] + point["sample"]
            groups[axis, fixed].append(entry)
    for (axis, fixed), entries in groups.items():
        series = {point["series"]: list[Entry]() for point in points.values()}
        for entry in sorted(entries, key=lambda entry: entry.number(axis)):
            series[points[entry.name]["series"]].append(entry)
        if max(map(len, series.values())) < 2:
            continue
        first = entries[0]
        title = f"{first.measure.title} on {standing.set} against {AXES[axis]}"
        (other,) = AXES.keys() - {axis}
        if len({entry.row[other] for entry in entries}) == 1 and first.row[other]:
            title += f", with {amount(first.number(other))} {AXES[other]}"
        title += f" ({first.row['acoustic_model'] if axis == 'text_words' else fixed})" * bool(fixed)
        name = ".".join(filter(None, ["curve", axis, fixed, standing.set]))
        drawn = {label: own for label, own in series.items() if own}
        yield Curve(name, title, axis, drawn, _duels(entries, axis, points, tests))


def overtaking(curve: Curve) -> str:
    """Return sentences on where words significantly overtake sub-words, if two or more sizes have both."""
    if len(duels := curve.duels) < 2:
        return ""
    noun, last = AXES[curve.axis], amount(duels[-1].size)
    span = f"from {amount(duels[0].size)} to {last} {noun}"
    every = {
        _AHEAD: f"Words lead sub-words at every size, {span}.",
        _TIED: f"The test cannot tell words from sub-words at any size, {span}.",
        _BEHIND: f"Words do not overtake sub-words, which lead at every size, {span}.",
    }
    leader = duels[-1].leader
    if len(final := list(takewhile(lambda duel: duel.leader == leader, reversed(duels)))) == len(duels):
        return every[leader]
    since, behind = amount(final[-1].size), [duel for duel in duels if duel.leader == _BEHIND]
    if leader != _AHEAD:
        opening = f"Words are not shown to overtake sub-words up to {last} {noun}."
    elif behind:
        opening = f"Words overtake sub-words between {amount(behind[-1].size)} and {since} {noun}."
    else:
        opening = f"Words lead sub-words from {since} {noun} on."
    verbs = {_BEHIND: "sub-words lead", _TIED: "the two are tied", _AHEAD: "words lead"}
    sizes = {who: [amount(duel.size) for duel in duels if duel.leader == who] for who in verbs}
    details = "; ".join(f"{verbs[who]} at {listed(own)}" for who, own in sizes.items() if own)
    return f"{opening} {details.capitalize()}."


def duels_table(curve: Curve) -> Table | None:
    """Return the table of the tests on which `overtaking` rests."""
    if not curve.duels:
        return None
    measure = curve.duels[0].word.measure
    header = [curve.axis, "Word cell", "Sub-word cell", f"Word {measure.key}", f"Sub-word {measure.key}"]
    rows = [
        [
            duel.word.row[curve.axis],
            duel.word.name,
            duel.subword.name,
            duel.word.row[measure.key],
            duel.subword.row[measure.key],
            f"{duel.difference:+{measure.digits}}",
            duel.test.interval(measure.digits),
            p_text(f"{duel.p_holm:.3g}" if duel.p_holm <= 1 else ""),
            duel.leader,
        ]
        for duel in curve.duels
    ]
    note = (
        "Each row compares the word cell and the sub-word cell that were best on dev at that size. The "
        "difference is words minus sub-words, and p is corrected over these sizes and over the pairs that "
        "dev could have chosen."
    )
    header += [measure.difference, "95 % interval", "p_holm", "Ahead"]
    return Table(curve.name, f"{curve.title}: words and sub-words compared", header, rows, note, 0)


def amount(size: float) -> str:
    """Return a size to three digits, as in 0.25 or 5,880,000."""
    rounded = float(f"{size:.3g}")
    return f"{rounded:,.0f}" if rounded >= 100 else f"{rounded:g}"


def _duels(entries: Sequence[Entry], axis: str, points: Mapping[str, Point], tests: PairTests) -> list[Duel]:
    """Test words against sub-words at each amount of text and speech. `entries` are in their order on dev."""
    duels, p_values = [], []
    for alike in grouped(entries, lambda entry: tuple(entry.row[key] for key in AXES)).values():
        if len(sides := grouped(alike, lambda entry: points[entry.name]["is_word"])) < 2:
            continue
        word, subword = sides[True][0], sides[False][0]
        test = tests.between(word.name, subword.name)
        duels.append(Duel(word.number(axis), word, subword, test, 1))
        # p is multiplied by the pairs that dev could have chosen, since dev is not independent of test:
        # it scored the same trainings, and with folds the same sentences.
        p_values.append(test.p_value * len(sides[True]) * len(sides[False]))
    corrected = (duel._replace(p_holm=p) for duel, p in zip(duels, holm(p_values), strict=True))
    return sorted(corrected, key=lambda duel: duel.size)
