"""Polish syllables: one vowel each, with the longest onset whose sonority never falls.

Obstruents < nasals < liquids < glides: sio-stra, kar-ta, baj-ka. A digraph is never cut, nor is a
consonant from its palatalising i: mo-rze, zie-mia. A word with no vowel is one piece.
"""

import re
from itertools import accumulate, pairwise

from morphgrid.languages.pl.g2p import SPELLING
from morphgrid.languages.rewrite import Rewriter
from morphgrid.languages.sonority import Syllabifier

_spell = Rewriter(SPELLING)
_cut = Syllabifier(vowels="aąeęioóuy", scale=["bcćCdDfghJkpQRsSśtwxzźż", "mnń", "lr", "jł"], closing="U")
_DEPENDENT = re.compile("([^_I])[_I]+")


def syllables(word: str) -> list[str]:
    # A digraph's second letter or a palatalising i is replaced by the letter before, so no cut parts them.
    sounds = _DEPENDENT.sub(lambda match: match[1] * len(match[0]), _spell([word])[0])
    return [word[start:end] for start, end in pairwise(accumulate(map(len, _cut(sounds)), initial=0))]
