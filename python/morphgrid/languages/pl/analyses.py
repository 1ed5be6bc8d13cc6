"""Segments and their possible NKJP tags, from Morfeusz 2."""

from functools import cache, lru_cache
from itertools import product
from typing import NamedTuple

from morphgrid.languages.pl.dictionary import analyser
from morphgrid.languages.pl.tagset import to_nkjp

# Morfeusz knows these only inside a word.
_AGGLUTINANTS = {
    vowel + ending: f"aglt:{person}:imperf:{'wok' if vowel else 'nwok'}"
    for ending, person in {"m": "sg:pri", "ś": "sg:sec", "śmy": "pl:pri", "ście": "pl:sec"}.items()
    for vowel in ("", "e")
}
_CLITICS = {*_AGGLUTINANTS, "by", "ń", "że", "ż"}
# A word that can be read whole is not split (coś, oddziałem), except these, where that reading is rarer.
_SPLIT = {"miałem", "czekałem", "działałem"}
_RARE_LABELS = ("daw.", "przest.", "arch.", "rzad.", "gwar.", "niepopr.")
COMMON, NAME, RARE = range(3)


class _Analysis(NamedTuple):
    start: int
    end: int
    form: str
    tags: tuple[str, ...]
    rarity: int


@lru_cache(maxsize=200_000)
def segments(word: str) -> tuple[str, ...]:
    """Split a word from its clitics: zrobił + by + m, żeby + śmy, do + ń."""
    if not word.endswith(tuple(_CLITICS)):
        return (word,)
    readings = _readings(word)
    if word not in _SPLIT and any(r.form == word and r.rarity == COMMON for r in readings):
        return (word,)
    paths: dict[int, tuple[str, ...]] = {0: ()}
    for reading in sorted(readings):
        if reading.start in paths and (reading.form in _CLITICS if reading.start else reading.form != word):
            paths.setdefault(reading.end, (*paths[reading.start], reading.form))
    path = paths.get(max((r.end for r in readings), default=0), ())
    # A name that only looks like a host and a clitic (Adam, Tom) stays whole, unless the host is a verb.
    verbal = any(r.start == 0 and r.tags[0].startswith(("praet", "prep", "comp")) for r in readings)
    whole = any(r.form == word for r in readings)
    return path if "".join(path) == word and path and (verbal or not whole) else (word,)


def rarities(segment: str) -> dict[str, int]:
    """Return each possible tag, with how unusual its reading is, the usual ones first."""
    if segment in _AGGLUTINANTS:
        return {_AGGLUTINANTS[segment]: COMMON}
    readings = _readings(segment)
    # A word with clitics that was not split gets its host's tags. Some abbreviations are only listed with a
    # dot.
    readings = (
        [r for r in readings if r.form == segment]
        or [r for r in readings if r.start == 0 and r.form == segments(segment)[0]]
        or [r for r in _readings(f"{segment}.") if r.form == segment]
    )
    found: dict[str, int] = {}
    for rarity, tag in sorted((r.rarity, tag) for r in readings for tag in r.tags):
        found.setdefault(tag, rarity)
    return found


def _readings(word: str) -> list[_Analysis]:
    readings = []
    # Capitals match every entry, names and acronyms too.
    for start, end, (form, _, tag, names, labels) in analyser().analyse(word.upper()):
        if tags := _expand(tag):
            rare = names == ["nazwisko"] or (labels and all(map(_is_rare, labels)))
            rarity = RARE if rare else NAME if names and "nazwa_pospolita" not in names else COMMON
            readings.append(_Analysis(start, end, form.lower(), tags, rarity))
    # Nearly any word is some woman's surname, which has every case and number.
    usual = [r for r in readings if r.rarity != RARE or not (len(r.tags) == 14 and r.tags[0].endswith(":f"))]
    return usual or readings


@cache
def _is_rare(label: str) -> bool:
    return any(mark in label for mark in _RARE_LABELS)


@cache
def _expand(tag: str) -> tuple[str, ...]:
    """Return the NKJP tags that a tag of Morfeusz stands for: subst:sg:nom.acc:m3 gives two."""
    tags = (to_nkjp(":".join(values)) for values in product(*(part.split(".") for part in tag.split(":"))))
    return tuple(tag for tag in tags if tag and tag != "ign")
