"""Normalising a tagged corpus's sentences to look like a recogniser's hypotheses."""

import re
from collections import Counter
from unicodedata import normalize

from morphgrid.corpora.records import TaggedSentence, Token
from morphgrid.errors import UserError
from morphgrid.languages.base import Language

# From a letter or digit to the last one before a hyphen or a space: кто|то, m.in, 2,5.
_PART = re.compile(r"[^\W_](?:[^\s‐‑–-]*[^\W_])?")


def as_hypothesis(
    paragraph: str, tokens: list[Token], language: Language, left_out: Counter[str]
) -> TaggedSentence:
    """Write a tagged sentence as a hypothesis would be: in plain lower case, without punctuation.

    Each part of a hyphenated word takes the word's tag. Digits and abbreviations stay as written.
    """
    sentence = TaggedSentence([], [], paragraph)
    for token in tokens:
        parts = _PART.findall(language.plain(normalize("NFC", token.form.lower())))
        if not parts or token.upos == "PUNCT" or token.xpos == "interp":
            left_out["punctuation and symbols"] += 1
            continue
        tag = language.full_tag(token.upos, token.xpos, token.features)
        if tag is None:
            raise UserError(
                f"{token.origin}: {token.form} has the tags {token.upos} and {token.xpos}, and neither is of "
                f"the tag set of the language '{language.code}'. Check the language and the corpus's tags."
            )
        sentence.segments.extend(parts)
        sentence.tags.extend([tag] * len(parts))
    return sentence
