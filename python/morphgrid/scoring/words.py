"""The form in which words are compared."""

import re
import unicodedata

# Acute and grave accents mark stress on Cyrillic vowels only: Polish ó, ć and ś are letters of their own.
STRESS = re.compile("(?<=[аеиоуыэюяі])(\u0308?)[\u0300\u0301]+")
# Festival's way to write stress: вол+ос.
PLUS_STRESS = re.compile(r"\+(?=[аеёиоуыэюя])")
HYPHENS = re.compile("[-\u2010\u2011]")
_MAY_CHANGE = re.compile("[-\u2010\u2011+ёѐѝ\u0300\u0301]")


def scored_words(text: str) -> list[str]:
    """Return the words in lower case, without stress marks, with е for ё, and split at hyphens."""
    plain = text.lower()
    if not _MAY_CHANGE.search(plain) and unicodedata.is_normalized("NFC", plain):
        return plain.split()
    plain = STRESS.sub(r"\1", unicodedata.normalize("NFD", plain))
    plain = PLUS_STRESS.sub("", unicodedata.normalize("NFC", plain))
    return HYPHENS.sub(" ", plain.replace("ё", "е")).split()
