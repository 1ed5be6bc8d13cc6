"""Tables that show where the systems' errors lie. An argument `systems` has the winner first."""

from collections.abc import Container, Mapping, Sequence
from itertools import islice, zip_longest
from typing import NamedTuple

from morphgrid.report.caveats import listed, notes
from morphgrid.report.results import formatted
from morphgrid.report.tables import Table
from morphgrid.scoring.alignments import Alignments
from morphgrid.scoring.error_kinds import confusions, error_kinds, errors_by_speaker, recall

KINDS = {
    "ending": "Wrong ending",
    "boundary": "Split or joined",
    "non_word": "Non-word",
    "unseen": "At an unseen word",
    "other": "Other",
}
_PHRASES = {
    KINDS["ending"]: "on endings",
    KINDS["boundary"]: "on split or joined words",
    KINDS["non_word"]: "on non-words",
    KINDS["unseen"]: "at unseen words",
    KINDS["other"]: "on other errors",
}
_LEAST_GAP = 0.05
_MOST_BY_SPEAKER = 5
_MOST_CONFUSED = 3
_CONFUSIONS = 12

Rates = Mapping[str, Mapping[str, float]]
"""The `kind_rates` of each cell."""


class Words(NamedTuple):
    """What the table of kinds of error needs to know about the language's words."""

    stems: Mapping[str, str] | None
    real: set[str]
    """The wrongly recognised words that the language has."""
    unseen: set[str]
    """Reference words that no LM text has."""
    dictionary: bool
    """Whether the language's dictionary was consulted for `real`."""


def kind_rates(system: Alignments, words: Words) -> dict[str, float]:
    """Return a system's errors per 100 words, for each kind's heading, and in all under `wer`."""
    kinds = error_kinds(system, words.stems, words.real, words.unseen)._asdict()
    counts = {KINDS[kind]: count for kind, count in kinds.items() if count is not None}
    counts["wer"] = system.errors.sum()
    return {key: float(100 * count / system.sizes.sum()) for key, count in counts.items()}


def kinds_table(subset: str, systems: Mapping[str, Alignments], rates: Rates, words: Words) -> Table:
    """Return the table of each system's errors by kind."""
    stems, _, unseen, dictionary = words
    rows, share = [], None
    for name, system in systems.items():
        share = recall(system, unseen)
        row = {"cell": name} | {key: f"{rate:.2f}" for key, rate in rates[name].items()}
        rows.append(row | ({"Unseen words recalled": f"{share.percent:.1f}"} if share.total else {}))
    endings = "A wrong ending is a word with the right stem and another ending."
    if stems is None:
        endings = "Endings are not known in this language."
    note = notes(
        "Figures are errors per 100 reference words, and each error counts under one kind only.",
        endings,
        f"A non-word is in no LM text and no reference{', nor in the dictionary' * dictionary}.",
        "An unseen word is a reference word that no LM text has. The errors at it are those between the "
        "nearest correct words on either side, unless they are wrong endings, splits, joins or non-words. "
        "Other errors are real words that were confused, left out or added.",
        f"The last column gives the percentage of the {share.total:,} unseen words that were recognised."
        if share and share.total
        else "Every reference word is in an LM text.",
    )
    values = [list(row.values()) for row in rows]
    return Table(f"errors.{subset}", f"Kinds of error on {subset}", list(rows[0]), values, note)


def differences(rates: Rates) -> dict[str, str]:
    """Return, for each cell after the first, a sentence on the kinds of error in which the two differ."""
    first, *others = rates
    sentences = {}
    for name in others:
        gaps = {key: rate - rates[first][key] for key, rate in rates[name].items()}
        sign = -1 if (total := gaps.pop("wer")) < 0 else 1
        ordered = sorted(gaps, key=lambda key: -abs(gaps[key]))
        along, against = (
            [f"{abs(gaps[key]):.1f} {_PHRASES[key]}" for key in ordered if side * gaps[key] >= _LEAST_GAP]
            for side in (sign, -sign)
        )
        verbs = ("loses", "gains")[::sign]
        standing = f"is {abs(total):.1f} points {'behind' if sign > 0 else 'ahead of'}"
        parts = [f"{verb} {listed(own)}" for verb, own in zip(verbs, (along, against), strict=True) if own]
        opening = f"{standing if abs(total) >= _LEAST_GAP else 'is level with'} {first}."
        sentences[name] = notes(opening, f"It {', but '.join(parts)}." * bool(parts))
    return sentences


def speakers_table(subset: str, systems: Mapping[str, Alignments], speakers: Mapping[str, str]) -> Table:
    shares = {name: errors_by_speaker(systems[name], speakers) for name in islice(systems, _MOST_BY_SPEAKER)}
    rows = [
        [speaker, str(share.total), *(formatted(own[speaker].percent, ".2f") for own in shares.values())]
        for speaker, share in next(iter(shares.values())).items()
    ]
    title = f"WER by speaker on {subset}{', for the leading cells' * (len(systems) > len(shares))}"
    return Table(f"speakers.{subset}", title, ["Speaker", "Words", *shares], rows)


def confusions_table(subset: str, systems: Mapping[str, Alignments]) -> Table | None:
    names = list(islice(systems, _MOST_CONFUSED))
    columns = [
        [(f"{ref or '∅'} → {hyp or '∅'}", str(times)) for ref, hyp, times in found if times > 1]
        for found in (confusions(systems[name], _CONFUSIONS) for name in names)
    ]
    if not any(columns):
        return None
    rows = [[field for pair in row for field in pair] for row in zip_longest(*columns, fillvalue=("", ""))]
    header = [heading for name in names for heading in (name, "Times")]
    note = "Each entry is a reference word and what was recognised in its place, with ∅ for no word."
    note += " Errors that occur only once are left out."
    note += f" Only the {len(names)} leading cells of {len(systems)} are listed." * (
        len(systems) > len(names)
    )
    return Table(f"confusions.{subset}", f"The commonest confusions on {subset}", header, rows, note)


def cuts_table(cuts: Mapping[str, Mapping[str, Sequence[str]]], seen: Container[str]) -> Table:
    """Return a table of the tokens, `cuts[unit][word]`, of two seen and two unseen words."""
    first = next(iter(cuts.values()))
    fitting = sorted(first, key=lambda word: (abs(len(word) - 10), word[::-1]))
    groups = [[word for word in fitting if (word not in seen) == new][:40] for new in (False, True)]
    words = [word for group in groups for word in group[len(group) // 4 :: len(group) // 2 + 1]]
    header = ["Unit", *(word + "*" * (word not in seen) for word in words)]
    rows = [[unit, *(" ".join(own[word]) for word in words)] for unit, own in cuts.items()]
    note = "The tokens are shown with their boundary marks." + " A word with * is in no LM text." * bool(
        groups[1]
    )
    return Table("units.cuts", "How each unit cuts the same words", header, rows, note, len(header))
