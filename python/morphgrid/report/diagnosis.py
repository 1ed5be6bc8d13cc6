"""Tables of why the systems err. `systems` go by name, the winner first."""

from collections.abc import Container, Mapping, Sequence
from itertools import islice, zip_longest
from typing import NamedTuple

from morphgrid.report.caveats import notes
from morphgrid.report.results import formatted
from morphgrid.report.tables import Table
from morphgrid.scoring.alignments import Alignments
from morphgrid.scoring.error_kinds import confusions, error_kinds, errors_by_speaker, recall

KINDS = {"ending": "Wrong ending", "boundary": "Split or joined", "non_word": "Non-word", "other": "Other"}
_MOST_BY_SPEAKER = 5
_MOST_CONFUSED = 3
_CONFUSIONS = 12


class Words(NamedTuple):
    """What the table of kinds of error needs to know about the language's words."""

    stems: Mapping[str, str] | None
    real: set[str]
    """The wrongly recognised words that the language has."""
    unseen: set[str]
    """Reference words that no LM text has."""
    dictionary: bool
    """Whether a dictionary helped to say which are real."""


def kinds_table(subset: str, systems: Mapping[str, Alignments], words: Words) -> Table:
    """Return each system's errors by kind."""
    stems, real, unseen, dictionary = words
    rows, share = [], None
    for name, system in systems.items():
        kinds, size, share = error_kinds(system, stems, real), system.sizes.sum(), recall(system, unseen)
        counts = {KINDS[kind]: count for kind, count in kinds._asdict().items() if count is not None}
        counts["wer"] = system.errors.sum()
        row = {"cell": name} | {key: f"{100 * count / size:.2f}" for key, count in counts.items()}
        rows.append(row | ({"Unseen words recalled": f"{share.percent:.1f}"} if share.total else {}))
    endings = "A wrong ending is on the right stem."
    if stems is None:
        endings = "Endings are not known in this language."
    note = notes(
        "Errors per 100 reference words.",
        endings,
        f"A non-word is in no LM text and no reference{', nor in the dictionary' * dictionary}.",
        f"Recall is the percentage recognised of the {share.total:,} reference words that no LM text has."
        if share and share.total
        else "Every reference word is in an LM text.",
    )
    values = [list(row.values()) for row in rows]
    return Table(f"errors.{subset}", f"Kinds of error on {subset}", list(rows[0]), values, note)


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
    note = "What was said and what was heard, where that happened more than once. ∅ is no word."
    return Table(f"confusions.{subset}", f"The commonest confusions on {subset}", header, rows, note)


def cuts_table(cuts: Mapping[str, Mapping[str, Sequence[str]]], seen: Container[str]) -> Table:
    """Show the tokens, `cuts[unit][word]`, of four words of about ten letters, of which two are `seen`."""
    first = next(iter(cuts.values()))
    fitting = sorted(first, key=lambda word: (abs(len(word) - 10), word[::-1]))
    groups = [[word for word in fitting if (word not in seen) == new][:40] for new in (False, True)]
    words = [word for group in groups for word in group[len(group) // 4 :: len(group) // 2 + 1]]
    header = ["Unit", *(word + "*" * (word not in seen) for word in words)]
    rows = [[unit, *(" ".join(own[word]) for word in words)] for unit, own in cuts.items()]
    note = "The tokens, with their marks." + " A word with * is in no LM text." * bool(groups[1])
    return Table("units.cuts", "How each unit cuts the same words", header, rows, note, len(header))
