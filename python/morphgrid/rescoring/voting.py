"""Several systems' votes on the slots of their confusion networks.

A system's vote for a word is the posterior of its hypotheses that have the word in that slot. The word then
costs -weight * log(FLOOR + vote), summed over the systems. So a confident system counts for more than an
uncertain one, and none can forbid a word. A system whose output is unlike all the others' counts for little.
"""

from collections.abc import Mapping, Sequence
from itertools import chain

import numpy as np
from rapidfuzz.distance import Levenshtein

from morphgrid.arrays import Floats, offsets
from morphgrid.rescoring.nbest import NBest
from morphgrid.rescoring.network import Network, Words, best_paths
from morphgrid.rescoring.search import Hypothesis
from morphgrid.scoring.smooth_tuning import Choices, Term, softmin
from morphgrid.scoring.tuning import Range

FLOOR = 0.1
DEPTH = 100
"""The most hypotheses of a system that vote on an utterance."""
DISSIMILAR, SIMILAR = 0.3, 0.6
"""A system has its least weight below the first similarity to another system, and all of it above the second.
"""
WEIGHTS = Range([0, 0.25, 0.5, 1], 0, 20)
Ballot = Mapping[str, Sequence[tuple[Words, float]]]
"""A system's hypotheses with their costs, best first, for each utterance that it recognised."""


def ballot(lists: NBest, weights: Mapping[str, float]) -> Ballot:
    """Return the best hypotheses of some lists under their own weights."""
    found = {}
    for (name, entries), costs in zip(lists.lists.items(), lists.costs(weights), strict=True):
        order = costs[: len(entries)].argsort(kind="stable")[:DEPTH].tolist()
        found[name] = [(entries[column].words, float(costs[column])) for column in order]
    return found


class Election:
    """The networks of a set. Tables have a row for each slot of each, and a column for each of its words.

    `sharpness` gives each system's factor that turns its costs into posteriors. `costs` gives each system's
    table of -log(FLOOR + vote), and `weights` the weight of each.
    """

    def __init__(self, systems: Mapping[str, Ballot]) -> None:
        self._systems = systems
        self._networks = {
            name: Network([[words for words, _ in votes.get(name, ())] for votes in systems.values()])
            for name in sorted(set(chain(*systems.values())))
        }
        slots = [network.slots for network in self._networks.values()]
        bounds = offsets(np.array(list(map(len, slots)), dtype=np.int64)).tolist()
        self._rows = dict(zip(self._networks, map(slice, bounds, bounds[1:]), strict=True))
        sizes = np.array(list(map(len, chain(*slots))), dtype=np.int64)
        self._filled = np.arange(sizes.max(initial=1)) < sizes[:, None]

    def right_words(self, references: Mapping[str, Sequence[str]]) -> Floats:
        """Return a table with 1 for each word on the path nearest to the reference, and 0 for the others."""
        right = np.zeros(self._filled.shape)
        right[self._filled] = [
            word == truth
            for name, network in self._networks.items()
            for slot, truth in zip(network.slots, network.truth(references[name]), strict=True)
            for word in slot
        ]
        return right

    def calibrate(self, right: Floats) -> dict[str, float]:
        """Return the sharpness under which each system's votes are nearest to `right`, in squared error."""
        sharpness = dict.fromkeys(self._systems, 1.0)
        for system, lists in self._systems.items():
            if gaps := [
                nbest[1][1] - nbest[0][1]
                for nbest in lists.values()
                if nbest[1:] and nbest[1][1] > nbest[0][1]
            ]:
                tried = np.geomspace(0.05, 20, 27) / np.median(gaps)
                losses = [((self._votes(system, one) - right) ** 2).sum() for one in tried]
                sharpness[system] = float(f"{tried[np.argmin(losses)]:.3g}")
        return sharpness

    def costs(self, sharpness: Mapping[str, float]) -> dict[str, Floats]:
        """Return each system's costs. Where a system has no hypothesis, all words cost the same."""
        costs = {system: -np.log(FLOOR + self._votes(system, sharpness[system])) for system in self._systems}
        for name, rows in self._rows.items():
            texts = {
                system: " ".join(ballots[name][0][0])
                for system, ballots in self._systems.items()
                if name in ballots
            }
            for system, text in texts.items():
                costs[system][rows] *= _trust(text, [texts[other] for other in texts if other != system])
        return costs

    def tune(self, costs: Mapping[str, Floats], right: Floats) -> dict[str, float]:
        """Tune the systems' weights from an equal start, and scale them so that a path's cost is in nats."""
        terms = {system: Term(value, 1 / len(costs), *WEIGHTS.limits) for system, value in costs.items()}
        weights, scale = Choices(1 - right, self._filled).tune(terms)
        return {system: WEIGHTS.nearest(scale * value) for system, value in weights.items()}

    def words(self, costs: Mapping[str, Floats], weights: Mapping[str, float]) -> dict[str, Words]:
        """Return each utterance's words of least cost."""
        path = self._total(costs, weights).argmin(axis=1).tolist()
        return {name: network.words(path[self._rows[name]]) for name, network in self._networks.items()}

    def lists(self, costs: Mapping[str, Floats], weights: Mapping[str, float], size: int) -> NBest:
        """Return each network's `size` cheapest paths and each system's best, with a feature per system."""
        total, found, features = self._total(costs, weights), {}, list[list[float]]()
        for name, network in self._networks.items():
            rows, entries = self._rows[name], dict[Words, list[float]]()
            for path in chain(best_paths(total[rows], size), *(paths[:1] for paths in network.paths)):
                path_costs = [
                    float(table[rows][np.arange(len(path)), path].sum()) for table in costs.values()
                ]
                entries.setdefault(network.words(path), path_costs)
            found[name] = [Hypothesis(words, (), 0.0, 0.0) for words in entries]
            features += entries.values()
        lists = NBest(found, (len(entry.words) for entry in chain(*found.values())))
        for number, system in enumerate(costs):
            lists.add(system, (path_costs[number] for path_costs in features))
        return lists

    def _total(self, costs: Mapping[str, Floats], weights: Mapping[str, float]) -> Floats:
        start: Floats = np.where(self._filled, 0.0, np.inf)
        return sum((weights[system] * table for system, table in costs.items()), start)

    def _votes(self, system: str, sharpness: float) -> Floats:
        votes, number = np.zeros(self._filled.shape), list(self._systems).index(system)
        for name, entries in self._systems[system].items():
            paths = self._networks[name].paths[number]
            _, shares = softmin(sharpness * np.array([[cost for _, cost in entries]]))
            np.add.at(votes[self._rows[name]], (np.arange(paths.shape[1]), paths), shares.T)
        return votes


def _trust(text: str, others: Sequence[str]) -> float:
    """Return the factor on a system's weight in one utterance, from its 1-best's similarity to the others'.

    Dev cannot show that a GMM will fail on a new voice, or that Whisper will invent a text. Ten letters are
    added to each length, so that a short utterance never counts as such a failure.
    """
    shares = (1 - Levenshtein.distance(text, other) / (10 + max(len(text), len(other))) for other in others)
    return float(np.interp(max(shares, default=1), (DISSIMILAR, SIMILAR), (0.05, 1)))
