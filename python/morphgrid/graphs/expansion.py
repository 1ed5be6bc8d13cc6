"""HCLG from lexicon ∘ grammar, a tree and a transition model.

The graph has the same paths and costs as that of Kaldi's composition with C and H, followed by
determinisation, minimisation and `add-self-loops`. Those work on one state at a time, with the whole graph
in memory. Here all the copies of one phone are built at once, as arrays. As in Kaldi, an HMM state's forward
transition comes first, and its self-loop lies on the state that this leads to.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from morphgrid.arrays import Bools, Floats, Ints, offsets
from morphgrid.fst_arrays import ArcLists, Arcs, Fst, Part, joined, make_arcs, write_const_fst
from morphgrid.graphs.branches import END, Branches, branch
from morphgrid.graphs.entries import Entries
from morphgrid.graphs.transitions import Transitions
from morphgrid.graphs.tree import Tree

_Piece = tuple[Ints, Arcs]


class _Phone(NamedTuple):
    """The states of all copies of one phone."""

    inside: Part
    exits: Part
    """The ways out of the HMMs, whose targets are entries."""


class _Expansion:
    """Builds HCLG.

    The graph's first states are the entries that need a state. The arcs of every other entry are copied to
    the HMM exits that lead to it.
    """

    def __init__(self, fst: Fst, tree_text: str, transitions: Transitions) -> None:
        self._transitions, hmms = transitions, transitions.hmms
        width = max(hmms) + 1
        tree = Tree(tree_text, width, max(max(hmm.pdf_classes) for hmm in hmms.values()) + 1)
        phones = np.flatnonzero(np.bincount(fst.arcs["ilabel"], minlength=1)[1:]) + 1
        self._contexts = {phone: tree.contexts(phone, hmms[phone].pdf_classes) for phone in phones.tolist()}
        left_classes = np.zeros((width, width), np.int64)
        for phone, contexts in self._contexts.items():
            left_classes[phone] = contexts.left_classes
        self._entries = Entries(fst, left_classes)
        self._must_stop, self._has_state = self._stops(fst)
        self._states = offsets(self._has_state).astype(np.int32)
        self._size = int(self._states[-1])

    def write(self, path: Path) -> None:
        entries, starts, phones = self._entries, [self._beginnings()], []
        for phone in self._contexts:
            first_arcs, copies = self._phone(phone)
            starts.append(first_arcs)
            phones.append(copies)
        starts += map(self._epsilons, [0, *self._contexts])
        everything = joined(len(entries), starts)
        del starts
        arcs = ArcLists(*everything)
        del everything

        def parts() -> Iterator[Part]:
            yield Part(int(self._states[-1]), *arcs.of(np.flatnonzero(self._has_state)))
            while phones:
                inside, exits = phones.pop(0)
                yield joined(inside.size, [inside[1:], *self._onward(exits, arcs)])

        start, end = self._states[[entries.start, entries.end]].tolist()
        write_const_fst(path, self._size, start, end, parts())

    def _stops(self, fst: Fst) -> tuple[Bools, Bools]:
        """Mark the entries whose own arcs may have words, and all that need a state."""
        has_word, is_target = np.zeros((2, len(fst.finals) + 1), np.bool_)
        is_epsilon, is_word = fst.arcs["ilabel"] == 0, fst.arcs["olabel"] != 0
        has_word[fst.sources[is_epsilon & is_word]] = True
        after_word = np.zeros_like(has_word)
        after_word[fst.arcs["target"][is_word & ~is_epsilon]] = True
        is_target[fst.arcs["target"][is_epsilon]] = True
        entries = self._entries
        must_stop = entries.at(has_word & after_word)
        has_state = entries.at(is_target) | must_stop
        has_state[: entries.bounds[1]] = True
        has_state[entries.after(0, entries.phones.of(entries.of_phone(0)[0])[1])] = True
        return must_stop, has_state

    def _beginnings(self) -> _Piece:
        """Return the arcs from the start of the utterance to the entries of its first phones."""
        which, ways = self._entries.phones.of(self._entries.of_phone(0)[0])
        return which, make_arcs(0, ways["olabel"], ways["cost"], self._states[self._entries.after(0, ways)])

    def _epsilons(self, phone: int) -> _Piece:
        """Return the arcs between a phone's entries."""
        states, left_classes = self._entries.of_phone(phone)
        which, arcs = self._entries.epsilons.of(states)
        arcs["target"] = self._states[self._entries.numbers(phone, arcs["target"], left_classes[which])]
        return self._entries.bounds[phone] + which, arcs

    def _phone(self, phone: int) -> tuple[_Piece, _Phone]:
        """Build all copies of a phone's HMM. Return the arcs from the entries into them, and their states."""
        entries, contexts, hmm = self._entries, self._contexts[phone], self._transitions.hmms[phone]
        states, left_classes = entries.of_phone(phone)
        owners, ways = entries.phones.of(states)
        variants, last = contexts.variants[left_classes[owners], ways["ilabel"]], len(hmm.successors)
        # A linear HMM branches wherever a senone differs. Any other branches only at its start.
        rows = contexts.senones if hmm.is_linear else np.arange(len(contexts.senones))[:, None]
        strings, length = np.pad(rows, [(0, 0), (0, 1)], constant_values=END).ravel(), rows.shape[1] + 1
        levels = list(branch(owners, ways, variants * length, strings, wordless_levels=1))
        if not levels:
            return joined(0, [])[1:], _Phone(joined(0, []), joined(0, []))
        into_first, leavers, ways = levels[0].branches, levels[-1].leavers, levels[-1].ways
        ways["target"] = entries.after(phone, ways)
        if not hmm.is_linear:
            same = np.arange(len(levels[0].places))
            levels = [levels[0]._replace(branches=Branches(same, same, 0.0 * same, 0 * same))] * last

        # A node has a state for each of its HMM state's forward transitions.
        firsts, size = {}, 0
        labels: list[dict[int, tuple[Ints, Floats]]] = []
        for state, level in enumerate(levels):
            labels.append(self._transitions.leaving(phone, state, contexts.senones[:, state]))
            for target in sorted(labels[state].keys() - {state}):
                firsts[state, target], size = size, size + len(level.places)

        def arcs_to(state: int, target: int, first: int, nodes: Ints) -> Arcs:
            (ids, costs), variants = labels[state][target], levels[state].places[nodes] // length
            return make_arcs(ids[variants], 0, costs[variants], self._size + first + nodes)

        def steps(state: int, branches: Branches, source: int) -> Iterator[_Piece]:
            for (origin, target), first in firsts.items():
                if origin == state:
                    arcs = arcs_to(origin, target, first, branches.children)
                    arcs["olabel"], arcs["cost"] = branches.words, arcs["cost"] + branches.costs
                    yield source + branches.parents, arcs

        inside, exits = list[_Piece](), list[_Piece]()
        for (state, target), first in firsts.items():
            if state in labels[state]:
                nodes = np.arange(len(levels[state].places))
                inside.append((first + nodes, arcs_to(state, state, first, nodes)))
            if target == last:
                exits.append((first + leavers, ways))
            else:
                inside += steps(target, levels[target].branches, first)
        first_arcs = joined(0, steps(0, into_first, entries.bounds[phone]))[1:]
        self._size += size
        return first_arcs, _Phone(joined(size, inside), joined(size, exits))

    def _onward(self, exits: Part, entry_arcs: ArcLists) -> Iterator[_Piece]:
        """Yield the arcs out of a phone: the next entries' own, or an epsilon where two words would meet."""
        targets, words = exits.arcs["target"], exits.arcs["olabel"]
        stops = (self._must_stop[targets] & (words != 0)) | (targets == self._entries.end)
        stopping = exits.arcs[stops]
        stopping["ilabel"], stopping["target"] = 0, self._states[stopping["target"]]
        yield exits.sources[stops], stopping
        going = np.flatnonzero(~stops)
        which, arcs = entry_arcs.of(targets[going])
        going = going[which]
        arcs["cost"] += exits.arcs["cost"][going]
        arcs["olabel"] += words[going]
        yield exits.sources[going], arcs


def expand(fst: Fst, tree: str, transitions: str, target: Path) -> None:
    """Write the HCLG of an FST from phones to words, given the texts of a tree and a transition model."""
    if not np.isfinite(fst.finals).any():
        raise ValueError("the lexicon and the language model have no sentence in common")
    _Expansion(fst, tree, Transitions(transitions)).write(target)
