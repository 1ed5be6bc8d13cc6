"""Finding the analysis whose linked words have the greatest total weight, by branch and bound.

For the upper bound, a word may use several of its readings at once. The problem is then a matching of nouns
to adjectives and to the cases of verbs. If that matching can be realised with one reading per word, it is the
answer. Otherwise the search branches, by splitting the readings of a word that needed several.
"""

from collections.abc import Iterator, Sequence
from heapq import heappop, heappush
from itertools import count
from typing import NamedTuple


class Readings(NamedTuple):
    """A word's readings as sets of bits, one per case, number and gender. A verb has a single bit."""

    noun: int = 0
    adjective: int = 0
    verb: int = 0


class Word(NamedTuple):
    weight: int
    readings: Readings


Split = tuple[int, Readings]
"""The index of a word, and the readings to separate from its other readings."""
_VERB = Readings(verb=1)


def best_analysis(words: Sequence[Word], cases: Sequence[int]) -> list[int]:
    """Return the places of the linked words. `words` come heaviest first; `cases` has each case's bits."""
    queue: list[tuple[int, int, _Bound]] = []
    newest_first = count(0, -1)
    branches = [[word.readings for word in words]]
    while True:
        for readings in branches:
            bound = _Bound(readings, cases)
            heappush(queue, (-sum(words[i].weight for i in bound.linked), next(newest_first), bound))
        bound = heappop(queue)[2]
        if (split := bound.conflict()) is None:
            return bound.linked
        word, part = split
        whole = bound.readings[word]
        inside = Readings(*(a & b for a, b in zip(whole, part, strict=True)))
        outside = Readings(*(a & ~b for a, b in zip(whole, part, strict=True)))
        branches = [[*bound.readings[:word], half, *bound.readings[word + 1 :]] for half in (outside, inside)]


class _Bound:
    """The words that could be linked if none had to keep to one reading."""

    def __init__(self, readings: list[Readings], cases: Sequence[int]) -> None:
        self.readings, self.cases = _without_lone_adjectives(readings), cases
        self.nouns = [i for i, word in enumerate(self.readings) if word.noun]
        self.adjectives = [i for i, word in enumerate(self.readings) if word.adjective]
        self.verbs = [i for i, word in enumerate(self.readings) if word.verb]
        # The nouns that each partner links. A partner is an adjective's place, or ~c for the case c.
        self.held: dict[int, list[int]] = {}
        self.linked: list[int] = []
        arguments, full = len(self.nouns), set[int]()
        for i, (noun, adjective, verb) in enumerate(self.readings):
            if adjective or (noun and verb):
                self.linked.append(i)
            elif verb and arguments:
                arguments -= 1
                self.linked.append(i)
            # Heaviest first is optimal, since the sets that can be matched form a matroid.
            elif noun and self._match(i, tried := set(full)):
                self.linked.append(i)
            elif noun:
                full = tried

    def _partners(self, noun: int) -> Iterator[tuple[int, int]]:
        """Yield each partner that could link the noun, and how many nouns that partner can take."""
        bits = self.readings[noun].noun
        for adjective in self.adjectives:
            if bits & self.readings[adjective].adjective:
                yield adjective, 1
        for case, mask in enumerate(self.cases):
            if bits & mask:
                yield ~case, len(self.verbs)

    def _match(self, noun: int, tried: set[int]) -> bool:
        """Find a partner for the noun, moving other nouns if necessary. Return whether one was found."""
        taken = []
        for partner, room in self._partners(noun):
            if partner not in tried:
                if len(self.held.setdefault(partner, [])) < room:
                    self.held[partner].append(noun)
                    return True
                taken.append(partner)
        tried.update(taken)
        for partner in taken:
            for place, other in enumerate(self.held[partner]):
                if self._match(other, tried):
                    self.held[partner][place] = noun
                    return True
        return False

    def conflict(self) -> Split | None:
        """Try to link the same words with one reading each. Return where to split, or None on success."""
        readings = self.readings
        # The readings left to each word that may yet be a noun.
        nouns = {i: readings[i].noun for i in self.nouns}
        attached, needed = set(), 0
        for partner, held in self.held.items():
            for noun in held:
                nouns[noun] &= self.cases[~partner] if partner < 0 else readings[partner].adjective
            if partner < 0:
                needed = max(needed, len(held))
            elif held:
                attached.add(partner)
                nouns.pop(partner, 0)

        hosts = set()
        for adjective in self.adjectives:
            if adjective in attached or adjective in hosts:
                continue
            bits = readings[adjective].adjective
            agreeing = [i for i in nouns if i != adjective and nouns[i] & bits]
            if agreeing:
                host = min(agreeing, key=lambda i: bool(readings[i].verb or readings[i].adjective))
                nouns[host] &= bits
                hosts.add(host)
                attached.add(adjective)
                nouns.pop(adjective, 0)
            elif not readings[adjective].verb:
                host = next(i for i in self.nouns if i != adjective and readings[i].noun & bits)
                return host, Readings(noun=bits)

        verbs = [i for i in self.linked if readings[i].verb and i not in attached and i not in hosts]
        # Nouns can be dealt out in turn, so every verb has an argument if there are as many nouns.
        if needed <= len(verbs) <= len(nouns.keys() - verbs):
            return None
        for i in self.verbs:
            if readings[i] != _VERB:
                return i, _VERB
        return next((i, Readings(noun=readings[i].noun)) for i in self.nouns if readings[i].adjective)


def _without_lone_adjectives(readings: list[Readings]) -> list[Readings]:
    """Drop the adjective readings that agree with no other word."""
    once = twice = 0
    for word in readings:
        twice |= once & word.noun
        once |= word.noun
    return [
        Readings(word.noun, word.adjective & (twice | once & ~word.noun), word.verb)
        if word.adjective
        else word
        for word in readings
    ]
