"""The tag set of the National Corpus of Polish (NKJP): subst:sg:nom:m1."""

from functools import cache

from morphgrid.languages.base import Tag
from morphgrid.languages.word_lists import word_set

CLASSES = word_set(
    "subst depr num numcol adj adja adjp adjc adv ppron12 ppron3 siebie fin bedzie aglt praet impt imps "
    "inf pcon pant ger pact ppas winien pred prep conj comp qub brev burk interj interp xxx ign"
)
GENDERS = ("m1", "m2", "m3", "f", "n")
NUMBERS = ("sg", "pl")
CASES = ("nom", "gen", "dat", "acc", "inst", "loc", "voc")

# The classes that Morfeusz 2 and UD Polish-PDB use today, with their equivalents in NKJP.
_RENAMED = {"part": "qub", "frag": "burk", "pacta": "adja", "numcomp": "adja"} | dict.fromkeys(
    ("dig", "romandig", "sym", "emo"), "ign"
)
_NEW_VALUES = {"col", "ncol", "pt"}


@cache
def to_nkjp(tag: str) -> str | None:
    """Convert a tag of Morfeusz 2 or UD Polish-PDB to NKJP's, or return None if its class is unknown."""
    pos, *values = tag.split(":")
    pos = "numcol" if pos == "num" and "col" in values else _RENAMED.get(pos, pos)
    if pos not in CLASSES:
        return None
    return pos if pos == "adjp" else ":".join([pos, *(v for v in values if v not in _NEW_VALUES)])


@cache
def parse(tag: str) -> Tag:
    """Return the class, gender, number and case in a full tag. A preposition's is the case it governs."""
    pos, *values = tag.split(":")
    return Tag(pos, *(next((v for v in values if v in kind), "") for kind in (GENDERS, NUMBERS, CASES)))
