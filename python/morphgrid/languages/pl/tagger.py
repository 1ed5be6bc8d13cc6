"""The built-in tagger: the path through Morfeusz's analyses that best obeys agreement and government.

Its costs are set from the grammar, not learnt. A CRF trained on a tagged corpus is more accurate.
"""

from collections.abc import Sequence
from functools import cache, lru_cache

from morphgrid.languages.base import Tag
from morphgrid.languages.pl.analyses import rarities
from morphgrid.languages.pl.tagset import CASES, GENDERS, NUMBERS, parse
from morphgrid.languages.word_lists import by_word

# The usual class of function words that have several.
_USUAL = by_word(
    ("qub", "nie się już tylko czy też także również jeszcze nawet może by no właśnie chyba przecież "
     "jednak zbyt dopiero niemal prawie raczej niech oczywiście znowu znów naprawdę nadal około"),
    ("conj", "i a ale lub albo oraz ani lecz bądź czyli zaś natomiast"),
    ("comp", "że żeby aby bo gdyby jeśli jeżeli choć chociaż iż ponieważ więc niż jakby zanim"),
    ("adv", "tak jak tu tam teraz bardzo kiedy gdy gdzie potem zawsze dziś dzisiaj wczoraj razem"),
    ("subst", "to co coś nic kto ktoś wszystko czym"),
    ("fin", "ma mam mają mamy musi wie"),
    ("pred", "można trzeba warto"),
    ("ppron12", "mnie mi ja my ci cię"),
    ("ppron3", "go je jej jego ich im on ona oni one niej nim"),
    ("num", "wiele wielu kilka kilku ile tyle"),
)  # fmt: skip
_UNUSUAL = 6.0
_RARITY = (0.0, 1.5, 5.0)
_CLASS = {"prep": -2.0, "fin": -1.0, "praet": -1.0, "inf": -1.0, "adv": -0.5, "ppas": -0.3, "num": -1.0} | {
    **dict.fromkeys(("ger", "pred", "conj", "comp"), 0.7),
    **dict.fromkeys(("impt", "adjp"), 2.0),
    **dict.fromkeys(("depr", "interj", "brev", "burk", "adja", "adjc"), 5.0),
}
_VALUE = {"gen": 0.4, "acc": 0.3, "inst": 0.4, "dat": 1.5, "voc": 4.0}
_VALUE |= {"pl": 0.5, "m2": 0.4, "n": 0.2, "m3": 0.1}
_NOUNS = {"subst", "ger", "depr", "ppron12", "ppron3", "siebie"}
_MODIFIERS = {"adj", "ppas", "pact", "num", "numcol"}
_VERBS = {"fin", "praet", "inf", "impt", "imps", "pcon", "pant", "pact"}
_UNKNOWN = [Tag("subst", gender, number, case) for gender in GENDERS for number in NUMBERS for case in CASES]
_EDGE = Tag("")


def tag(sentences: Sequence[Sequence[str]]) -> list[list[Tag]]:
    tagged = {sentence: _best_path(sentence) for sentence in dict.fromkeys(map(tuple, sentences))}
    return [list(tagged[tuple(sentence)]) for sentence in sentences]


def _best_path(sentence: Sequence[str]) -> list[Tag]:
    costs, pointers = {_EDGE: 0.0}, []
    for segment in sentence:
        steps = {
            tag: min((cost + own + _link(before, tag), before) for before, cost in costs.items())
            for tag, own in _candidates(segment).items()
        }
        costs = {tag: cost for tag, (cost, _) in steps.items()}
        pointers.append(steps)
    path = [min(costs, key=costs.__getitem__)]
    for steps in reversed(pointers):
        path.append(steps[path[-1]][1])
    return path[-2::-1] if sentence else []


@lru_cache(maxsize=200_000)
def _candidates(segment: str) -> dict[Tag, float]:
    found = {parse(full): _RARITY[rarity] for full, rarity in reversed(rarities(segment).items())}
    if usual := _USUAL.get(segment):
        found = {tag: cost + _UNUSUAL * (tag.pos != usual) for tag, cost in found.items()}
        if all(tag.pos != usual for tag in found):
            found[Tag(usual)] = 0.0
    costs = {
        tag: cost + _CLASS.get(tag.pos, 0) + sum(_VALUE.get(value, 0) for value in tag[1:])
        for tag, cost in (found or dict.fromkeys(_UNKNOWN, 0.0)).items()
    }
    limit = min(costs.values()) + _UNUSUAL - 1
    return {tag: cost for tag, cost in costs.items() if cost < limit}


@cache
def _link(left: Tag, right: Tag) -> float:
    """Return the cost of one tag following another. Agreement and government make it negative."""
    nominal = right.pos in _NOUNS | _MODIFIERS
    agree = left[1:] == right[1:]
    if left.pos == "prep":
        # w domu, po polsku
        return -2.0 if right.pos == "adjp" or (nominal and left.case == right.case) else 3.0
    rules = (
        (right.pos == "aglt" and left.pos in ("praet", "winien"), -4.0 - (left.gender in ("m1", "f"))),
        # białego kota
        (left.pos in _MODIFIERS and nominal and agree, -2.5),
        # pięć kotów
        (
            left.pos == "num" and nominal and right[1:] == (left.gender, "pl", "gen"),
            -2.5 * (left.case == "acc"),
        ),
        # język polski
        (left.pos in _NOUNS and right.pos in _MODIFIERS and agree, -2.0),
        # The locative needs a preposition, which the rules above pass on to it.
        (nominal and right.case == "loc", 3.0),
        # dom ojca
        (left.pos in ("subst", "ger") and nominal and right.case == "gen", -1.3),
        # kot spał
        (left.case == "nom" and right.pos in ("fin", "praet") and _fits(left, right), -1.0),
        # ma kota
        (left.pos in _VERBS and nominal and right.case == "acc", -0.7),
        # spał kot
        (left.pos == "praet" and right.case == "nom" and _fits(right, left), -0.3),
    )
    return next((cost for applies, cost in rules if applies), 0.0)


def _fits(subject: Tag, verb: Tag) -> bool:
    return subject.number == verb.number and verb.gender in ("", subject.gender)
