"""Polish pronunciations, aligned to letters."""

import re
from collections.abc import Iterable

from morphgrid.languages.base import Pronunciation
from morphgrid.languages.pl.g2p import transcribe
from morphgrid.languages.pl.initialisms import spelling_out

# A preposition keeps its voice before a vowel or a voiced sound: w domu, but w polu.
_PREPOSITIONS = "w z bez przez od nad pod przed spod znad sprzed ponad popod poprzez wśród spośród"
_VOICED = {word: letters[:-1] for word in _PREPOSITIONS.split() for letters in transcribe([word + "a"])}
# Words with a vowel, and vowel-less ones that are sounds, not abbreviations: hm, pst, brr.
_is_read = re.compile("[aąeęioóuy]|^(?:[wz]|m?hm+|mm+|p?ss+t?|pst|[bpgw]rr+|ps?fff*|szsz.*|ćś+)$").search
_LETTERS = "b c ć d f g h j k l ł m n ń p q r s ś t v w x z ź ż a ą e ę i o ó u y"
_SPELT = "be ce cie de ef gie ha jot ka el eł em en eń pe ku er es eś te fał wu iks zet ziet żet"
_SPELT += " a ą e ę i o u u igrek"
_SHARE_SPELT = {"never": 0.0, "also": 0.25, "first": 0.75, "only": 1.0}
_NAMES = {
    letter: sum(name, ()) for letter, name in zip(_LETTERS.split(), transcribe(_SPELT.split()), strict=True)
}


def pronounce(words: Iterable[str]) -> dict[str, list[Pronunciation]]:
    """Return each word's pronunciations, that of the word in isolation first. See `Language.pronounce`."""
    distinct = list(dict.fromkeys(words))
    result = {}
    for word, letters in zip(distinct, transcribe(distinct), strict=True):
        if word in _VOICED:
            result[word] = [Pronunciation(letters, 0.5), Pronunciation(_VOICED[word], 0.5)]
        elif share := _SHARE_SPELT[spelling_out(word)] if _is_read(word) else 1.0:
            spelt = Pronunciation(tuple(map(_NAMES.__getitem__, word)), share)
            both = spelt, Pronunciation(letters, 1 - share)
            result[word] = sorted((one for one in both if one.probability), key=lambda one: -one.probability)
        else:
            result[word] = [Pronunciation(letters)]
    return result
