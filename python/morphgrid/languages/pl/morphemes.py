"""Words as prefixes, a stem and an ending.

Morfeusz 2 gives a word's class, its lemma and its agglutinates (zrobili|by|śmy). The tables here say
which endings the class has. A prefix is cut only if the lemma is still a word without it (prze|pisać).
"""

import re
from functools import cache

from morphgrid.languages.base import Morph
from morphgrid.languages.pl.dictionary import analyser

_ADJECTIVE = "y i a e ą ego emu ej ym im ych ich ymi imi"
_NOUN = "a ą e ę i o u y owi em om ów ami mi ach owie"
_PAST = "ł ła ło li ły"
# The first row that matches a tag gives its endings. If none does, the word does not inflect. Nouns may
# decline as adjectives (złotego). A palatalising i stays in the stem: koni|em.
_ENDINGS = [
    (re.compile(tags), endings.split())
    for tags, endings in (
        ("subst:sg.pl:nom.gen", ""),
        ("subst:sg:nom[.:].*m3", ""),
        ("subst:sg:nom", "a o e ę i y"),
        ("subst:sg:inst", "em ą ym im"),
        ("subst:pl:gen", "ów i y ych ich"),
        ("subst:pl:dat", "om ym im"),
        ("subst:pl:inst", "ami mi ymi imi"),
        ("subst:pl:loc", "ach ych ich"),
        ("subst:pl|depr", "a e i y owie ów"),
        ("subst", "a ą e ę i o u y owi ego emu ej ym im"),
        ("ger", _NOUN),
        ("adj:|pact:|ppas", _ADJECTIVE),
        ("num:", "a e u aj ej ech óch em om oma ema"),
        ("fin|bedzie", "ę m sz esz isz ysz e i y a my emy imy ymy cie ecie icie ycie ą"),
        ("praet", _PAST),
        ("winien", "a o i y"),
        ("impt", "my cie"),
        ("inf", "ć"),
        ("imps", "no to"),
        ("pcon", "ąc"),
        ("pant", "wszy łszy"),
    )
]
_UNKNOWN = re.compile(
    rf"(?:(?<=[aeiyąę])(?:ł[aoy]?|li)(?:by)?(?:e?[mś]|śmy|ście)|(?<=[aiy])(?:ł[aoy]?(?:by)?|ć)"
    rf"|{'|'.join(f'{_ADJECTIVE} {_NOUN}'.split())})$"
)
_VERB = re.compile("fin|praet|impt|inf|imps|pcon|pant|ger|pact:|ppas")
_FUNCTION_WORD = re.compile("prep|conj|comp|part|ppron|siebie|pred|adv")
_PREFIXES = (
    "między współ przeciw przede super przed przy prze anty arcy roze pode nade bez roz nad pod nie ode obe "
    "wze wes od ob do na po za wy wz ws we ze o u w z s ś"
)
_PREFIX_LIST = _PREFIXES.split()
_SHORTEST_STEM = 2
_SHORTEST_BASE = {"inf": 3, "subst": 5, "adj": 5, "adv": 5}


def morphemes(word: str) -> list[Morph]:
    """Split a plain word into its prefixes, its stem and its ending."""
    # The first segment is the word proper, and what follows it is agglutinated.
    edges = [edge[2] for edge in analyser().analyse(word) if edge[0] == 0 and edge[2][2] != "ign"]
    edges = [edge for edge in edges if word == edge[0] or _is_agglutinate(word[len(edge[0]) :])]
    if not edges:
        found = _UNKNOWN.search(word, _SHORTEST_STEM + 1)
        return _morphs([], word[: found.start()], found[0]) if found else [Morph(word, "stem")]
    host, lemma, tag, _, _ = min(
        edges, key=lambda e: (e[1][0].isupper(), bool(e[4]), _rank(e[2], e[0] == word))
    )
    ending = next((e for e in _endings(tag) if host.endswith(e) and len(host) - len(e) >= _SHORTEST_STEM), "")
    stem, prefixes = host.removesuffix(ending), []
    grammatical = ["nie"] * (":neg" in tag) + ["naj"] * (":sup" in tag)
    pos = "inf" if _VERB.match(tag) else tag.partition(":")[0]
    for prefix in (*grammatical, *_prefixes(lemma.partition(":")[0], pos)):
        if not stem.startswith(prefix) or len(stem) - len(prefix) < _SHORTEST_STEM:
            break
        prefixes.append(prefix)
        stem = stem.removeprefix(prefix)
    return _morphs(prefixes, stem, ending + word[len(host) :])


_is_agglutinate = re.compile("(?:że?)?(?:by)?(?:e?(?:m|ś|śmy|ście))?").fullmatch


def _morphs(prefixes: list[str], stem: str, ending: str) -> list[Morph]:
    morphs = [*(Morph(prefix, "prefix") for prefix in prefixes), Morph(stem, "stem")]
    return [*morphs, Morph(ending, "ending")] if ending else morphs


@cache
def _rank(tag: str, whole: bool) -> int:
    """Rank a homograph's readings: function words first, then past tenses (miał|em), then whole words."""
    if whole and _FUNCTION_WORD.match(tag):
        return 0
    return 1 if tag.startswith("praet") else 2 if whole else 3


@cache
def _endings(tag: str) -> list[str]:
    return sorted(next((endings for tags, endings in _ENDINGS if tags.match(tag)), []), key=len, reverse=True)


@cache
def _prefixes(lemma: str, pos: str) -> tuple[str, ...]:
    if pos not in _SHORTEST_BASE:
        return ()
    for prefix in filter(lemma.startswith, _PREFIX_LIST):
        base = lemma.removeprefix(prefix)
        # Outside verbs, a one-letter prefix is mostly chance: s|trona.
        if len(base) >= _SHORTEST_BASE[pos] and (len(prefix) > 1 or pos == "inf") and _is_lemma(base, pos):
            return (prefix, *_prefixes(base, pos))
    return ()


def _is_lemma(word: str, pos: str) -> bool:
    return any(
        lemma.partition(":")[0] == word and tag.partition(":")[0] == pos and not labels
        for _, _, (_, lemma, tag, _, labels) in analyser().analyse(word)
    )
