"""Abbreviations and units as the words that a reader says."""

from morphgrid.languages.pl.agreement import agreeing, governed, nouns
from morphgrid.languages.pl.dictionary import inflect
from morphgrid.languages.pl.numerals import adjective


def _nouns(table: str) -> dict[str, tuple[str, str]]:
    return {short: (noun, gender) for short, noun, gender in map(str.split, table.split(","))}


UNITS = _nouns(
    "% procent m3, proc procent m3, ‰ promil m3, ° stopień m3, km kilometr m3, m metr m3, cm centymetr m3,"
    "mm milimetr m3, kg kilogram m3, g gram m3, mg miligram m3, dag dekagram m3, t tona f, l litr m3,"
    "ml mililitr m3, ha hektar m3, godz godzina f, h godzina f, min minuta f, sek sekunda f, s sekunda f,"
    "zł złoty m2, PLN złoty m2, złr złoty m2, gr grosz m3, rb rubel m2, rs rubel m2, kop kopiejka f,"
    "$ dolar m2, USD dolar m2, dol dolar m2, € euro n, EUR euro n, £ funt m2, kW kilowat m3, MW megawat m3,"
    "tys tysiąc m3, mln milion m3, mld miliard m3, pkt punkt m3, szt sztuka f"
)
"""Read after a number, which decides their form."""
SCALES = ("tys", "mln", "mld")
DOTTED_UNITS = frozenset({"proc", "godz", "min", "sek", "tys", "dol", "szt", "kop", "rb", "rs", "złr"})

_PHRASES = {
    "np .": "na przykład", "itd .": "i tak dalej", "itp .": "i tym podobne", "tj .": "to jest",
    "tzn .": "to znaczy", "m . in .": "między innymi", "i t . d .": "i tak dalej", "t . j .": "to jest",
    "i t . p .": "i tym podobne", "n . p .": "na przykład", "p . n . e .": "przed naszą erą",
    "n . e .": "naszej ery", "śp .": "świętej pamięci", "ś . p .": "świętej pamięci", "wg": "według",
    "ds .": "do spraw", "pt .": "pod tytułem", "etc .": "et cetera", "jw .": "jak wyżej",
    "br .": "bieżącego roku", "ub . r .": "ubiegłego roku", "zob .": "zobacz", "ww .": "wyżej wymieniony",
    "ur .": "urodzony", "zm .": "zmarły",
}  # fmt: skip
_MAY_END = ("itd", "itp", "etc", "br", "jw", "i", "n", "ub", "p")
# Nouns that stand before a name or a number, and take the case of the preposition before them.
_TITLES = _nouns(
    "ul ulica f, al aleja f, pl plac m3, prof profesor m1, dr doktor m1, mgr magister m1, inż inżynier m1,"
    "ks ksiądz m1, gen generał m1, płk pułkownik m1, kpt kapitan m1, hr hrabia m1, red redaktor m1,"
    "nr numer m3, str strona f, s strona f, art artykuł m3, ust ustęp m3, godz godzina f, r rok m3,"
    "poz pozycja f, rozdz rozdział m3,"
    "rys rysunek m3, tel telefon m3, woj województwo n, pkt punkt m3, § paragraf m3"
)
_UNDOTTED = frozenset({"dr", "mgr", "płk", "nr", "pkt", "§"})
_BEFORE_NUMBERS = frozenset({"s", "r", "ust", "art", "rys", "godz", "str", "pkt"})
_ADJECTIVES = {"św": "święty", "tzw": "tak zwany"}
_BY_FIRST = {
    first: [(key.split(), words) for key, words in _PHRASES.items() if key.split()[0] == first]
    for first in (key.split()[0] for key in _PHRASES)
}
FIRST_TOKENS = frozenset({*_BY_FIRST, *_TITLES, *_ADJECTIVES, "ok"})


def read_abbreviation(tokens: list[str], at: int, said: list[str]) -> tuple[list[str], int] | None:
    """The words of the abbreviation at `at`, and its end. A dot that may be a full stop is left unread."""
    short, dotted = tokens[at].lower(), tokens[at + 1] == "."
    for key, words in _BY_FIRST.get(short, []):
        if key[1:] == tokens[at + 1 : at + len(key)] and (
            len(short) > 1 or short == tokens[at] or short == "i"
        ):
            return words.split(), at + len(key) - (short in _MAY_END)
    end = at + 1 + dotted
    after = tokens[end]
    if not dotted and short not in _UNDOTTED:
        return None
    if short == "ok" and after[:1].isdigit():
        return ["około"], end
    if short in _ADJECTIVES:
        return _agreeing(_ADJECTIVES[short], after, said), end
    if short in _TITLES and (after[:1].isdigit() or (short not in _BEFORE_NUMBERS and after[:1].isupper())):
        noun, gender = _TITLES[short]
        cases = ("nom",) if short == "nr" else governed(said) or ("nom",)
        place = "loc" in cases and gender != "m1"  # na ulicy, o godzinie
        return [inflect(noun, "sg", "loc" if place else cases[0], gender)], end
    return None


def _agreeing(lemma: str, noun: str, said: list[str]) -> list[str]:
    *lead, last = lemma.split()
    found = nouns(noun)
    return [*lead, adjective(last, *(agreeing(found, said) or agreeing(found, said, "pl") or ("nom", "m3")))]
