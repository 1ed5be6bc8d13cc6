"""Kaldi's transition model: each phone's HMM, with the labels and costs that its arcs have in a graph."""

import re
from typing import NamedTuple

import numpy as np

from morphgrid.arrays import Floats, Ints

SELF_LOOP_SCALE = 0.1


class Hmm(NamedTuple):
    """The emitting states of a phone. The final state has the number after theirs."""

    pdf_classes: list[int]
    successors: list[list[int]]

    @property
    def is_linear(self) -> bool:
        """Whether each state leads only to itself and to the next."""
        return all({*targets} - {state} == {state + 1} for state, targets in enumerate(self.successors))


class Transitions:
    """The text that `copy-transition-model --binary=false` writes."""

    def __init__(self, text: str) -> None:
        if "<Triples>" not in text:
            raise ValueError("the model's self-loops have senones of their own, which is not supported")
        self.hmms: dict[int, Hmm] = {}
        for entry in _inside("TopologyEntry", text):
            states = _inside("State", entry)[:-1]
            hmm = Hmm(
                [int(number) for number in re.findall(r"<PdfClass> (\d+)", entry)],
                [[int(number) for number in re.findall(r"<Transition> (\d+)", state)] for state in states],
            )
            if len(hmm.pdf_classes) != len(states):
                raise ValueError("an HMM has an inner state that emits nothing, which is not supported")
            self.hmms |= dict.fromkeys(map(int, _inside("ForPhones", entry)[0].split()), hmm)
        self._log_probs = np.array(_inside("LogProbs", text)[0].split()[1:-1], float)
        triples = np.array(_inside("Triples", text)[0].split()[1:], int).reshape(-1, 3)
        self._first_ids: dict[tuple[int, int], dict[int, int]] = {}
        first = 1
        for phone, state, senone in triples.tolist():
            self._first_ids.setdefault((phone, state), {})[senone] = first
            first += len(self.hmms[phone].successors[state])

    def leaving(self, phone: int, state: int, senones: Ints) -> dict[int, tuple[Ints, Floats]]:
        """Return, for each successor of a state, the transition-id and the cost with each of these senones.

        As in Kaldi's graphs, only the choice between staying and leaving is scaled, not that of where to go.
        """
        known, successors = self._first_ids[phone, state], self.hmms[phone].successors[state]
        firsts = np.array([known[senone] for senone in senones.tolist()])
        stay = self._log_probs[firsts + successors.index(state)] if state in successors else -np.inf
        leave = np.log1p(-np.exp(stay))
        result = {}
        for n, target in enumerate(successors):
            log_prob = self._log_probs[firsts + n]
            scaled = log_prob if target == state else leave
            result[target] = firsts + n, -(log_prob - scaled) - SELF_LOOP_SCALE * scaled
        return result


def _inside(tag: str, text: str) -> list[str]:
    return re.findall(f"<{tag}>(.*?)</{tag}>", text, re.DOTALL)
