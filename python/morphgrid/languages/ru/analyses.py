"""pymorphy3's analyses, and its guesses for unlisted words, as Universal Dependencies tags."""

from functools import cache

from morphgrid.languages.ru.dictionary import analyser
from morphgrid.languages.word_lists import by_word

# Where an OpenCorpora class matches several universal classes, all of them are candidates.
_CLASSES = by_word(
    ("PROPN", "Name Surn Patr Geox Orgn Trad"),
    ("DET PRON ADJ", "Apro"),
    ("NOUN PROPN", "NOUN"),
    ("ADJ", "ADJF ADJS"),
    ("ADJ ADV", "COMP"),
    ("VERB", "VERB INFN PRTF PRTS GRND"),
    ("NUM", "NUMR"),
    ("ADV", "ADVB"),
    ("PRON", "NPRO"),
    ("ADV VERB", "PRED"),
    ("ADP", "PREP"),
    ("CCONJ SCONJ ADV", "CONJ"),
    ("PART", "PRCL"),
    ("INTJ", "INTJ"),
)
_FEATURES = {
    "Case": {"nomn": "Nom", "gent": "Gen", "gen2": "Gen", "datv": "Dat", "accs": "Acc", "acc2": "Acc"}
    | {"ablt": "Ins", "loct": "Loc", "loc2": "Loc", "voct": "Voc"},
    "Gender": {"masc": "Masc", "femn": "Fem", "neut": "Neut"},
    "Number": {"sing": "Sing", "plur": "Plur"},
}


def analyses(word: str) -> list[str]:
    """Return the word's possible full tags, the likeliest first."""
    parses = analyser().parse(word)
    return list(dict.fromkeys(t for p in parses for t in _convert(p.tag.grammemes, p.normal_form == "быть")))


@cache
def _convert(grammemes: frozenset[str], copula: bool) -> list[str]:
    classes = next((classes for grammeme, classes in _CLASSES.items() if grammeme in grammemes), "").split()
    features = [
        f"{name}={value}"
        for name, values in _FEATURES.items()
        for grammeme, value in values.items()
        if grammeme in grammemes
    ]
    return ["|".join([pos, *features]) for pos in ["AUX"] * copula + classes]
