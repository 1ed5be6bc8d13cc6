"""Converting lattices of sub-word units into word lattices."""

import heapq
import math
from collections import defaultdict
from collections.abc import Iterator, Sequence

from morphgrid.rescoring.lattice import Lattices, read_lattices
from morphgrid.rescoring.vocabulary import Vocabulary
from morphgrid.units.tokens import opens_word

NON_WORDS = 20
"""The most spellings outside the vocabulary that are followed from one word boundary to one state."""
UNMARKED_NON_WORD_UNITS = 5


class WordLattices:
    """Lattices in which each arc is a word and remembers its units. Token 0 is epsilon, and costs nothing.

    Every path of vocabulary words within `beam` of the best is kept, so a search of these lattices is exact
    over the vocabulary. Other spellings, of which syllables can make millions, keep only their best.
    Where the units have no marks, a word may end after any unit.
    """

    def __init__(
        self, units: Lattices, spellings: Sequence[str], vocabulary: Vocabulary, lm_weight: float, beam: float
    ) -> None:
        self._spellings, self._vocabulary = spellings, vocabulary
        self._scale, self._beam = 1 / lm_weight, beam
        self._marked = any(" " in spelling for spelling in spellings)
        self._opening = list(map(opens_word, spellings))
        self._left_marked = any(self._opening)
        self._numbers: dict[tuple[int, ...], int] = {(): 0}
        self.lattices = read_lattices(self._lines(units))
        self.units = list(self._numbers)
        self.words = ["".join(spellings[token] for token in tokens).strip() for tokens in self.units]

    def _lines(self, units: Lattices) -> Iterator[str]:
        first_state = first_arc = 0
        for name, states, count in zip(units.utterances, units.state_counts, units.arc_counts, strict=True):
            span, state_span = slice(first_arc, first_arc + count), slice(first_state, first_state + states)
            columns = (units.source, units.target, units.token, units.graph, units.acoustic)
            arcs = sorted(zip(*(column[span].tolist() for column in columns), strict=True))
            finals = list(
                zip(
                    units.final_graph[state_span].tolist(),
                    units.final_acoustic[state_span].tolist(),
                    strict=True,
                )
            )
            first_state, first_arc = state_span.stop, span.stop
            yield name
            yield from self._word_arcs(arcs, finals) if finals else ()
            yield ""

    def _word_arcs(
        self, arcs: list[tuple[int, int, int, float, float]], finals: list[tuple[float, float]]
    ) -> Iterator[str]:
        """Yield the text lines of one word lattice. The states must be in topological order."""
        end = len(finals)
        arcs += [(state, end, 0, *final) for state, final in enumerate(finals) if math.isfinite(final[0])]
        arcs.sort()
        forward, backward = [0.0] + [math.inf] * end, [math.inf] * end + [0.0]
        leaving = defaultdict(list)
        for source, target, token, graph, acoustic in arcs:
            forward[target] = min(forward[target], forward[source] + graph + acoustic * self._scale)
            leaving[source].append((target, token, graph, acoustic))
        for source, target, _, graph, acoustic in reversed(arcs):
            backward[source] = min(backward[source], backward[target] + graph + acoustic * self._scale)

        boundaries = {0}
        for start in range(end):
            if start in boundaries:
                budget = backward[0] + self._beam + 1e-3 - forward[start]
                for target, tokens, graph, acoustic in self._words_from(start, leaving, backward, budget):
                    boundaries.add(target)
                    number = self._numbers.setdefault(tokens, len(self._numbers))
                    yield f"{start} {target} {number} {graph:.5f},{acoustic:.5f},"
        yield str(end)

    def _words_from(
        self,
        start: int,
        leaving: dict[int, list[tuple[int, int, float, float]]],
        backward: list[float],
        budget: float,
    ) -> Iterator[tuple[int, tuple[int, ...], float, float]]:
        """Yield the words that begin at `start`, each by its best path, in a best-first search."""
        heap: list[tuple[float, int, str, tuple[int, ...], float, float]] = [(0.0, start, "", (), 0.0, 0.0)]
        seen, non_words = set(), defaultdict[int, int](int)
        end = len(backward) - 1
        while heap:
            _, state, letters, tokens, graph, acoustic = heapq.heappop(heap)
            word = letters.strip()
            if (state, letters) in seen:
                continue
            seen.add((state, letters))
            if not self._vocabulary.following(word).startswith(word):
                non_words[state] += 1
                too_long = not self._marked and len(tokens) > UNMARKED_NON_WORD_UNITS
                if non_words[state] > NON_WORDS or too_long:
                    continue
            closed = state == end or letters.endswith(" ")
            # Under left marks, a word is known to be over when the next one starts.
            opens = [bool(word) and self._opening[arc[1]] for arc in leaving[state]]
            if closed or any(opens) or (word and not self._marked):
                yield state, tokens, graph, acoustic
            for (target, token, more_graph, more_acoustic), new_word in zip(
                leaving[state], opens, strict=True
            ):
                costs = graph + more_graph, acoustic + more_acoustic
                estimate = costs[0] + costs[1] * self._scale + backward[target]
                # A word that began without its left mark would be the tail of the one before.
                headless = not letters and token and self._left_marked and not self._opening[token]
                if not (closed or new_word or headless) and estimate <= budget:
                    path = (*tokens, token) if token else tokens
                    heapq.heappush(heap, (estimate, target, letters + self._spellings[token], path, *costs))
