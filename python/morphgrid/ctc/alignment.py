"""Forced alignment of a text with CTC posteriors: when each word and letter was said."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby, islice, pairwise
from pathlib import Path

from morphgrid import kaldi
from morphgrid.acoustics.alignment import Alignment, Interval
from morphgrid.ctc.labels import BLANK, Labels
from morphgrid.ctc.topology import label_of, spelling_at, transition_id, write_transition_model
from morphgrid.files import read_table
from morphgrid.matrices import Matrix, write_matrix

LEAD_SECONDS, TRAIL_SECONDS = 0.08, 0.06
"""A label marks one moment of its sound, so a word begins and ends up to this far outside its labels."""


def align_texts(
    folder: Path,
    texts: Mapping[str, Sequence[str]],
    posteriors: Iterable[tuple[str, Matrix]],
    labels: Labels,
    frame_seconds: float,
) -> dict[str, Alignment]:
    """Return the alignment of each text that can be aligned, working in the new `folder`.

    Its phones are the letters. A letter that no label spells is passed over.
    """
    write_transition_model(labels, folder / "final.mdl")
    spelled = {}
    with (folder / "graphs").open("w", encoding="utf-8") as graphs, (folder / "scores").open("wb") as scores:
        for name, matrix in posteriors:
            words = ["".join(filter(labels.letters.__contains__, word)) for word in texts.get(name, ())]
            if words and all(words) and len(matrix):
                spelled[name] = words
                graphs.write("\n".join([f"{name} ", *_arcs(" ".join(words), labels), "\n"]))
                write_matrix(scores, matrix, name)
    if not spelled:
        return {}
    kaldi.step("align_ctc", folder / "final.mdl", folder / "graphs", folder / "scores", folder / "aligned")
    return {
        name: _alignment([label_of(int(n)) for n in path], texts[name], spelled[name], labels, frame_seconds)
        for name, path in read_table(folder / "aligned/labels").items()
    }


def _arcs(text: str, labels: Labels) -> Iterator[str]:
    """Yield the FST of every label sequence that spells a text.

    A state is a position in the text together with the previous frame's label.
    """
    text += " "
    by_text = defaultdict[tuple[bool, str], list[int]](list)
    for label, spelling in enumerate(labels.spellings[1:], 1):
        for between in (False, True):
            by_text[between, spelling_at(spelling, between)].append(label)
    longest = max(map(len, labels.spellings))
    states = [(0, BLANK)]
    numbers = {states[0]: 0}
    for place, last in states:
        between, ends = text[place - 1] == " ", range(place, min(place + longest, len(text)) + 1)
        following = [(end, n) for end in ends for n in by_text[between, text[place:end]] if n != last]
        for state in dict.fromkeys([(place, last), (place, BLANK), *following]):
            if numbers.setdefault(state, len(states)) == len(states):
                states.append(state)
            yield f"{numbers[place, last]} {numbers[state]} {transition_id(state[1])} 0"
        if place >= len(text) - 1:
            yield f"{numbers[place, last]}"


def _alignment(
    path: Sequence[int], words: Sequence[str], spelled: Sequence[str], labels: Labels, step: float
) -> Alignment:
    """Turn a label for each frame into times. The letters of a piece share its frames evenly."""
    marks, frame = [], 0
    for label, run in groupby(path):
        letters, length = labels.spellings[label].replace(" ", ""), len(list(run))
        edges = [(frame + length * n / max(1, len(letters))) * step for n in range(len(letters) + 1)]
        marks += [Interval(*span, letter) for span, letter in zip(pairwise(edges), letters, strict=True)]
        frame += length
    remaining = iter(marks)
    groups = [list(islice(remaining, len(word))) for word in spelled]
    # Where two words are too close for both margins, they meet at the point that keeps the margins' ratio.
    share = TRAIL_SECONDS / (LEAD_SECONDS + TRAIL_SECONDS)
    meetings = [a[-1].end + (b[0].start - a[-1].end) * share for a, b in pairwise(groups)]
    result = Alignment([], [])
    for word, word_marks, (low, high) in zip(
        words, groups, pairwise([0.0, *meetings, frame * step]), strict=True
    ):
        start, end = (
            max(low, word_marks[0].start - LEAD_SECONDS),
            min(high, word_marks[-1].end + TRAIL_SECONDS),
        )
        edges = [start, *(a.end + (b.start - a.end) * share for a, b in pairwise(word_marks)), end]
        result.words.append(Interval(start, end, word))
        result.phones.extend(
            Interval(*s, mark.label) for s, mark in zip(pairwise(edges), word_marks, strict=True)
        )
    return result
