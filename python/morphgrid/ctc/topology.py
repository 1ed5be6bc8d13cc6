"""CTC's rules as Kaldi sees them: a transducer from frames' labels to letters, and a transition model.

The transducer's output symbols are Unicode code points. It writes one space after each word and no other,
however many boundaries the labels hold, so it serves letters and pieces of every convention alike.
"""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from morphgrid.ctc.labels import BLANK, Labels
from morphgrid.files import write_lines
from morphgrid.fsts import compile_fst

SPACE = ord(" ")


def transition_id(label: int) -> int:
    """Return the input symbol that stands for a label in a graph."""
    return 2 * label + 1


def label_of(transition: int) -> int:
    return transition // 2


def spelling_at(spelling: str, between_words: bool) -> str:
    """Return what a label adds to the text. Between words, a further boundary adds nothing."""
    return spelling.lstrip() if between_words else spelling


def write_model(labels: Labels, folder: Path) -> None:
    """Write labels.json, and T.fst and final.mdl for Kaldi's programs."""
    labels.save(folder)
    write_transition_model(labels, folder / "final.mdl")
    compile_fst(_arcs(labels), folder / "T.fst")


def write_transition_model(labels: Labels, path: Path) -> None:
    """Write a model in which each label is a phone of one state, whose pdf is the label's column.

    Graphs use only its self-loops, so that Kaldi sees no phone boundaries when it determinises a lattice.
    """
    columns = range(len(labels.spellings))
    lines = [
        "<TransitionModel> <Topology> <TopologyEntry>",
        f"<ForPhones> {' '.join(str(column + 1) for column in columns)} </ForPhones>",
        "<State> 0 <PdfClass> 0 <Transition> 0 0.5 <Transition> 1 0.5 </State> <State> 1 </State>",
        f"</TopologyEntry> </Topology> <Triples> {len(columns)}",
        *(f"{column + 1} 0 {column}" for column in columns),
        f"</Triples> <LogProbs> [ 0 {'-0.693147 ' * 2 * len(columns)}]",
        "</LogProbs> </TransitionModel>",
    ]
    write_lines(path, lines)


class _State(NamedTuple):
    between_words: bool
    last: int
    """The label of the previous frame, for as long as the next label could be mistaken for it."""
    begun: str
    """The letters of the next label so far. The label itself is read with its last letter."""


def _arcs(labels: Labels) -> Iterator[str]:
    """Yield the transducer. Labels share their beginnings, so pieces do not need an arc for each pair."""
    ending = defaultdict[tuple[bool, str], list[int]](list)
    next_letters = defaultdict[tuple[bool, str], set[str]](set)
    for label, spelling in enumerate(labels.spellings[1:], 1):
        for between in (False, True):
            text = spelling_at(spelling, between)
            ending[between, text].append(label)
            for length, letter in enumerate(text):
                next_letters[between, text[:length]].add(letter)

    states, end = [_State(True, BLANK, "")], 1
    numbers = {states[0]: 0}

    def number(state: _State) -> int:
        if state not in numbers:
            numbers[state] = len(states) + 1
            states.append(state)
        return numbers[state]

    def after(label: int) -> int:
        return number(_State(labels.spellings[label].endswith(" "), label, ""))

    for state in states:
        here, (between, last, begun) = numbers[state], state
        if not begun:
            yield f"{here} {number(_State(between, BLANK, ''))} {transition_id(BLANK)} 0"
            for label in sorted({last, *ending[between, ""]} - {BLANK}):
                yield f"{here} {after(label)} {transition_id(label)} 0"
            yield f"{here}" if between else f"{here} {end} 0 {SPACE}"
        for letter in sorted(next_letters[between, begun]):
            text = begun + letter
            for label in ending[between, text]:
                if label != last:  # A label is said twice only with a blank between.
                    yield f"{here} {after(label)} {transition_id(label)} {ord(letter)}"
            if next_letters[between, text]:
                alike = spelling_at(labels.spellings[last], between).startswith(text)
                yield f"{here} {number(_State(between, last if alike else BLANK, text))} 0 {ord(letter)}"
    yield f"{end}"
