"""Universal Dependencies tags, as the class and its features: NOUN|Case=Nom|Gender=Masc|Number=Sing."""

from functools import cache

from morphgrid.languages.base import Tag
from morphgrid.languages.word_lists import word_set

CLASSES = word_set("ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X")


def full_tag(upos: str, features: str) -> str | None:
    """Join CoNLL-U's class and features into a full tag, or return None if the class is unknown."""
    if upos not in CLASSES:
        return None
    return upos if features == "_" else f"{upos}|{features}"


@cache
def parse(tag: str) -> Tag:
    pos, *pairs = tag.split("|")
    features = dict(pair.partition("=")[::2] for pair in pairs)
    return Tag(pos, *(features.get(name, "") for name in ("Gender", "Number", "Case")))
