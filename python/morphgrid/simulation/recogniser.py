"""From letters to lattices, by Gajecki and Tadeusiewicz's cost.

    f = CA * unrecognised letters - ln P(tokens) + CC * words

The first term is a lattice's acoustic cost, the second its graph cost, and CC is the word penalty.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import islice

import numpy as np

from morphgrid.arrays import Ints
from morphgrid.errors import UserError
from morphgrid.rescoring.batch import Batch
from morphgrid.rescoring.lattice import Lattices
from morphgrid.simulation.tree import STOP, LexiconTree, Matches

LETTERS_PER_ERROR = 4
_SENTENCES_AT_ONCE = 50


class LetterRecogniser:
    """Builds lattices of tokens from the letters of sentences.

    Tokens are words or sub-word units, spelt as `rescoring.search` spells them; token 0 is epsilon.
    With `exact`, as in the paper, tokens match letter for letter and only a tail can stay unrecognised.
    Otherwise a token may have wrong letters and any letter may be skipped, each for `letter_cost` (CA).

    With `affix` marks, `prefixes` has the prefixes' numbers, and the second half of `spellings` repeats
    the first as it is spelt after a prefix, as an inventory's tokens do.
    """

    def __init__(
        self,
        spellings: Sequence[str],
        letter_cost: float,
        exact: bool = False,
        prefixes: Collection[int] = (),
    ) -> None:
        if not spellings or spellings[0]:
            raise ValueError("Token 0 is epsilon, and its spelling is empty.")
        if letter_cost <= 0:
            raise UserError("The cost of a letter must be positive. Raise it.")
        self.spellings, self.letter_cost, self.exact = spellings, letter_cost, exact
        self._prefixes = sorted(prefixes)
        own = spellings[: len(spellings) // 2] if prefixes else spellings
        self._tree = LexiconTree([spelling.replace(" ", "") for spelling in own])
        self._boundaries = [token for token, spelling in enumerate(spellings) if spelling.isspace()]
        bare = [spelling.lstrip() for spelling in own] if prefixes else []
        if prefixes and (self._boundaries or list(spellings[len(own) :]) != bare):
            raise ValueError(
                "With prefixes, every token needs letters and a second spelling without a space."
            )

    def lattices(self, letters: Mapping[str, str]) -> Lattices:
        """Return every way to read each sentence's letters, with no graph cost. Each sentence has a path."""
        sentences, parts = iter(letters.items()), []
        while group := dict(islice(sentences, _SENTENCES_AT_ONCE)):
            parts.append(self._lattices(group))
        return Lattices.concatenate(parts)

    def _lattices(self, letters: Mapping[str, str]) -> Lattices:
        for name, sentence in letters.items():
            if any(map(str.isspace, sentence)):
                raise UserError(f"The letters of {name} hold white space. Join its words without any.")
        # There is a place before each letter, and one after the last letter of each sentence.
        sizes = np.array([len(sentence) + 1 for sentence in letters.values()])
        owner = np.repeat(np.arange(len(sizes)), sizes)
        places = np.arange(len(owner))
        position = places - (np.cumsum(sizes) - sizes)[owner]
        left = sizes[owner] - 1 - position
        # A place has a second state for after a token without letters (<w>), or for after a prefix.
        width = 2 if self._boundaries or self._prefixes else 1
        text = STOP.join([*letters.values(), ""])
        found = self._tree.matches(text, None if self.exact else LETTERS_PER_ERROR)
        skipped = places[(left > 0) & (not self.exact)]
        groups = self._arcs(found, skipped, places)
        source, target, tokens, errors = map(np.concatenate, zip(*groups, strict=True))

        depth = (position[:, None] * width + np.arange(width)).ravel()
        tail = np.repeat(left, width)
        final = self.exact | (tail == 0)
        if self._boundaries:
            final[::2] = False
        batch = Batch(
            tuple(letters),
            owner=np.repeat(owner, width),
            depth=depth,
            final_graph=np.where(final, 0.0, np.inf),
            final_acoustic=self.letter_cost * tail * final.astype(np.float64),
            source=source,
            target=target,
            token=tokens,
            graph=np.zeros(len(tokens)),
            acoustic=self.letter_cost * errors.astype(np.float64),
        )
        if self.exact or self._prefixes:
            batch = batch.sorted_by(depth)
            batch = batch.trimmed(np.ones(len(tokens), bool), np.isfinite(batch.final_graph))
        return Lattices.of(batch)

    def _arcs(self, found: Matches, skipped: Ints, places: Ints) -> Iterator[tuple[Ints, Ints, Ints, Ints]]:
        """Yield groups of arcs, as their sources, targets, tokens and numbers of unrecognised letters."""
        start, end, token, errors = found
        skip = np.zeros_like(skipped), np.ones_like(skipped)
        if self._boundaries:
            yield 2 * start + 1, 2 * end, token, errors
            yield 2 * skipped + 1, 2 * skipped + 2, *skip
            for boundary in (0, *self._boundaries):
                yield 2 * places, 2 * places + 1, np.full_like(places, boundary), np.zeros_like(places)
        elif self._prefixes:
            target = 2 * end + np.isin(token, self._prefixes)
            for after in (0, 1):
                yield 2 * start + after, target, token + after * len(self.spellings) // 2, errors
                yield 2 * skipped + after, 2 * skipped + 2 + after, *skip
        else:
            yield found
            yield skipped, skipped + 1, *skip
