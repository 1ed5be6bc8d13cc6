"""The phones of a Kaldi lang directory: their numbers, HMM topology, and the decision tree's questions."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from morphgrid.files import write_lines
from morphgrid.lexicons.phones import NOISE as NOISE

SILENCE = "sil"
POSITIONS = {"B": "begin", "I": "internal", "E": "end", "S": "singleton"}


class PhoneSet:
    """Every phone but silence comes in four forms, by its position in the word: k_B, k_I, k_E, k_S."""

    def __init__(self, groups: Sequence[Sequence[str]]) -> None:
        self._groups = groups
        self._phones = [phone for group in groups for phone in group]
        self.symbols = ["<eps>", SILENCE, *self._forms(self._phones)]
        self.ids = {symbol: number for number, symbol in enumerate(self.symbols)}

    def write(self, lang: Path, disambiguators: int) -> None:
        """Write the phones' files. The symbols #0, #1, ... take the numbers after the phones'."""
        extra = [f"#{number}" for number in range(disambiguators)]
        write_lines(lang / "phones.txt", (f"{name} {n}" for n, name in enumerate(self.symbols + extra)))
        silence, folder = str(self.ids[SILENCE]), lang / "phones"
        write_lines(folder / "disambig.int", (str(len(self.symbols) + n) for n in range(disambiguators)))
        write_lines(folder / "silence.csl", [silence])
        write_lines(folder / "sets.int", [silence, *(self._numbers([phone]) for phone in self._phones)])
        roots = [silence, *map(self._numbers, self._groups)]
        write_lines(folder / "roots.int", (f"shared split {root}" for root in roots))
        write_lines(folder / "extra_questions.int", self._questions())
        kinds = ["nonword", *list(POSITIONS.values()) * len(self._phones)]
        write_lines(folder / "word_boundary.int", (f"{n} {kind}" for n, kind in enumerate(kinds, 1)))
        speech = _hmm(self._numbers(self._phones), [[0, 1], [1, 2], [2, 3]])
        # A pause holds breaths and clicks in any order, so its middle states are fully connected.
        pause = _hmm(silence, [[0, 1, 2, 3], *[[1, 2, 3, 4]] * 3, [4, 5]])
        write_lines(lang / "topo", ["<Topology>", *speech, *pause, "</Topology>"])

    def _questions(self) -> list[str]:
        """Return the tree's questions that clustering cannot find: position in the word, and stress."""
        vowels = [group for group in self._groups if len(group) > 1]
        by_stress = [[group[0] for group in vowels], [phone for group in vowels for phone in group[1:]]]
        by_position = [self._numbers(self._phones, [position]) for position in POSITIONS]
        return [*by_position, *(self._numbers(phones) for phones in by_stress if phones)]

    def _numbers(self, phones: Iterable[str], positions: Iterable[str] = POSITIONS) -> str:
        return " ".join(str(self.ids[form]) for form in self._forms(phones, positions))

    @staticmethod
    def _forms(phones: Iterable[str], positions: Iterable[str] = POSITIONS) -> list[str]:
        return [f"{phone}_{position}" for phone in phones for position in positions]


def _hmm(phones: str, successors: Sequence[Sequence[int]]) -> list[str]:
    lines = ["<TopologyEntry>", f"<ForPhones> {phones} </ForPhones>"]
    for state, targets in enumerate(successors):
        arcs = " ".join(f"<Transition> {target} {1 / len(targets)}" for target in targets)
        lines.append(f"<State> {state} <PdfClass> {state} {arcs} </State>")
    return [*lines, f"<State> {len(successors)} </State>", "</TopologyEntry>"]
