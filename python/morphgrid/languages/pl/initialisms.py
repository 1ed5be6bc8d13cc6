"""Which words with a vowel are said letter by letter: PKO and ONZ, but not ZUS or NATO."""

import re
from typing import Literal

from morphgrid.languages.pl.dictionary import analyser

_VOWEL = "[aąeęioóuy]"
# What an acronym that is said as a word may start with: GROM, SKOK, but not PKO.
_ONSET = "(?:[^aąeęioóuy]|ch|cz|sz|rz|dz|[bdfgkpt][lłrw]|s[klłmnptw]|s[kpt]r|z[bdglłmnw]|wr|ps)?"
_STARTS_WELL = re.compile(f"{_ONSET}{_VOWEL}").match
_ENDS_WELL = re.compile(
    f"{_VOWEL}(?:[^aąeęioóuy]|[cs]z|ch|[jlłmnr][^aąeęioóuyzwjh]|[kpf][st]|s[kt])?$"
).search
_is_interjection = re.compile("[aeiouy]+(?:ps+|ff+|k?hm+|h+|ch+)").fullmatch
_LONGEST = 5


def spelling_out(word: str) -> Literal["never", "also", "first", "only"]:
    """Return whether the word is spelt out: never, also (less often than not), first (more often) or only."""
    if not 1 < len(word) <= _LONGEST or _is_interjection(word):
        return "never"
    shape = re.sub("[^V]", "C", re.sub(_VOWEL, "V", word))
    sayable = bool(_STARTS_WELL(word)) and (bool(_ENDS_WELL(word)) or shape.startswith(("CVC", "CCVC")))
    if sayable and (shape == "CVC" or len(word) > 4 or shape in ("CVCV", "CVCC", "CCVC", "VCVC")):
        return "never"
    entries = [edge[2] for edge in analyser().analyse(word.upper()) if edge[2][2] != "ign"]
    lemmas = {lemma.partition(":")[0] for _, lemma, tag, _, _ in entries if not tag.startswith("brev")}
    acronyms = {lemma for lemma in lemmas if sum(map(str.isupper, lemma)) > 1 and lemma.lower() == word}
    if lemmas - acronyms:
        return "never"
    if acronyms and sayable and len(word) > 2 and shape.count("V") > 1:
        return "first" if len(word) == 3 else "also"  # USA, but UEFA
    if acronyms:
        return "only"
    # A word that the dictionary lacks may be a foreign name.
    if sayable:
        return "also" if len(word) <= 3 or shape == "VCCV" else "never"
    is_short = len(word) <= 3 or (len(word) == 4 and "CCC" in shape)
    return "first" if is_short and not re.search("[tswp]h|[śżź]", word) else "also"
