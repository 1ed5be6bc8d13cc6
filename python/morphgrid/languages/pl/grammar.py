"""Lexical entries for the partial parser, from Morfeusz 2."""

from itertools import product

from morphgrid.languages.base import Entry
from morphgrid.languages.pl.dictionary import analyser

# The tags of these classes continue with number, case and gender.
_NOUNS = {"subst", "ger", "ppron12", "ppron3"}
_ADJECTIVES = {"adj", "pact", "ppas"}
_VERBS = {"fin", "praet", "bedzie", "impt", "imps", "inf", "pcon", "pant", "winien"}
# Their other readings are rare: od is also a form of oda, and lub of lubić.
_FUNCTION_WORDS = {"prep", "conj", "comp", "part"}


def entries(word: str) -> tuple[Entry, ...]:
    """Return the word's readings as a noun, an adjective or a verb. A function word has none."""
    # Only a first segment counts: miałem is miał + em. Unless it is a verb, it must be the whole word.
    readings = [
        (lemma.split(":")[0], *tag.split(":"))
        for start, _, (segment, lemma, tag, _, _) in analyser().analyse(word)
        if start == 0 and (segment == word or tag.split(":")[0] in _VERBS)
    ]
    if any(pos in _FUNCTION_WORDS for _, pos, *_ in readings):
        return ()
    # Names count only where nothing else does: Białego is also a surname.
    readings = [reading for reading in readings if reading[0].islower()] or readings
    adjectives = {lemma for lemma, pos, *_ in readings if pos in _ADJECTIVES}
    found = set()
    for lemma, pos, *categories in readings:
        if pos in _VERBS:
            found.add(Entry("verb"))
        elif pos in _ADJECTIVES or (pos in _NOUNS and lemma not in adjectives):
            for number, case, gender in product(*(values.split(".") for values in categories[:3])):
                found.add(Entry("noun" if pos in _NOUNS else "adjective", case, number, gender))
    return tuple(sorted(found))
