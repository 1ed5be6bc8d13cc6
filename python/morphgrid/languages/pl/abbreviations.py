"""Abbreviations and units as the words that a reader says."""

from morphgrid.grouping import grouped
from morphgrid.languages.pl.agreement import agreeing, nouns
from morphgrid.languages.pl.dictionary import Form, forms, inflect, is_known, is_womans_name
from morphgrid.languages.pl.government import TIMES, governed, is_noun, lemmas
from morphgrid.languages.pl.numerals import CASES, adjective
from morphgrid.languages.pl.reading import Reading


def _nouns(table: str) -> dict[str, tuple[str, str]]:
    return {short: (noun, gender) for short, noun, gender in map(str.split, table.split(","))}


UNITS = _nouns(
    "% procent m3, proc procent m3, ‰ promil m3, ° stopień m3, km kilometr m3, m metr m3, cm centymetr m3,"
    "mm milimetr m3, kg kilogram m3, g gram m3, mg miligram m3, dag dekagram m3, t tona f, l litr m3,"
    "ml mililitr m3, ha hektar m3, godz godzina f, h godzina f, min minuta f, sek sekunda f, s sekunda f,"
    "zł złoty m2, PLN złoty m2, złr złoty m2, gr grosz m3, rb rubel m2, rs rubel m2, kop kopiejka f,"
    "$ dolar m2, USD dolar m2, dol dolar m2, € euro n, EUR euro n, £ funt m2, kW kilowat m3, MW megawat m3,"
    "tys tysiąc m3, mln milion m3, mld miliard m3, pkt punkt m3, szt sztuka f,"
    "bln bilion m3, mkw metr m3, KM koń m2, kWh kilowatogodzina f, MB megabajt m3, GB gigabajt m3,"
    "Hz herc m3, kHz kiloherc m3, MHz megaherc m3, GHz gigaherc m3, dB decybel m3, kcal kilokaloria f,"
    "hPa hektopaskal m3, CHF frank m2, GBP funt m2, egz egzemplarz m3"
)
"""The noun and gender of each unit. The number before a unit decides its form: 2 km is dwa kilometry."""
SCALES = ("tys", "mln", "mld", "bln")
DOTTED_UNITS = frozenset({"proc", "godz", "min", "sek", "tys", "dol", "szt", "egz", "kop", "rb", "rs", "złr"})

_PHRASES = {
    "np .": "na przykład", "itd .": "i tak dalej", "itp .": "i tym podobne", "tj .": "to jest",
    "tzn .": "to znaczy", "m . in .": "między innymi", "i t . d .": "i tak dalej", "t . j .": "to jest",
    "i t . p .": "i tym podobne", "p . n . e .": "przed naszą erą",
    "n . e .": "naszej ery", "śp .": "świętej pamięci", "ś . p .": "świętej pamięci", "wg": "według",
    "ds .": "do spraw", "pt .": "pod tytułem", "etc .": "et cetera", "jw .": "jak wyżej",
    "br .": "bieżącego roku", "ub . r .": "ubiegłego roku", "zob .": "zobacz",
    "bm .": "bieżącego miesiąca", "bm": "bieżącego miesiąca", "n . p . m .": "nad poziomem morza",
    "n . p .": "na przykład", "ur .": "urodzony", "zm .": "zmarły",
}  # fmt: skip
# The last dot of these phrases may also end the sentence: itd.
_MAY_END = ("itd", "itp", "etc", "br", "bm", "jw", "i", "n", "ub", "p")
_OF_EITHER_GENDER = ("ur", "zm")
# Nouns that stand before a name or a number, and take the case of the preposition before them.
_TITLES = _nouns(
    "ul ulica f, al aleja f, pl plac m3, prof profesor m1, dr doktor m1, mgr magister m1, inż inżynier m1,"
    "ks ksiądz m1, gen generał m1, płk pułkownik m1, kpt kapitan m1, hr hrabia m1, red redaktor m1,"
    "nr numer m3, str strona f, s strona f, art artykuł m3, ust ustęp m3, godz godzina f, r rok m3,"
    "poz pozycja f, rozdz rozdział m3,"
    "rys rysunek m3, tel telefon m3, woj województwo n, pkt punkt m3, § paragraf m3"
)
_DEGREES = frozenset({*_TITLES, "hab"})
_UNDOTTED = frozenset({"dr", "mgr", "płk", "nr", "pkt", "§", "prof", "inż", "kpt", "godz"})
_BEFORE_NUMBERS = frozenset({"s", "r", "ust", "art", "rys", "godz", "str", "pkt"})
_ADJECTIVES = {"św": "święty", "tzw": "tak zwany", "ww": "wyżej wymieniony"}
_BY_FIRST = grouped(((key.split(), words) for key, words in _PHRASES.items()), lambda phrase: phrase[0][0])
FIRST_TOKENS = frozenset({*_BY_FIRST, *_TITLES, *_ADJECTIVES, "ok", "wys"})


def read_abbreviation(tokens: list[str], at: int, clause: list[str]) -> Reading | None:
    """Read the abbreviation at `at`. A dot that may be a full stop is left unread."""
    short, dotted = tokens[at].lower(), tokens[at + 1] == "."
    for key, words in _BY_FIRST.get(short, []):
        is_initial = len(short) == 1 and short != tokens[at] and short != "i"
        if key[1:] == tokens[at + 1 : at + len(key)] and not is_initial:
            end = at + len(key) - (short in _MAY_END and key[-1] == ".")
            return Reading(words.split(), end, short not in _OF_EITHER_GENDER)
    end = at + 1 + dotted
    after = tokens[end]
    if short in _TITLES and (dotted or _needs_no_dot(tokens[at], clause)):
        return _title(short, tokens, at, end, clause)
    if short == "wys" and clause[-1:] == ["w"]:
        return Reading(["wysokości"], end)
    if short == "ok" and after[:1].isdigit():
        return Reading(["około"], end)
    if dotted and short in _ADJECTIVES:
        return Reading(_agreeing(_ADJECTIVES[short], tokens, end, clause), end)
    return None


def _needs_no_dot(token: str, clause: list[str]) -> bool:
    """Return whether a title counts without its dot. Since ul also means a hive, it needs a preposition."""
    return token.lower() in _UNDOTTED or (token == "ul" and governed(clause) != () and clause[-1] != "w")


def _title(short: str, tokens: list[str], at: int, end: int, clause: list[str]) -> Reading | None:
    (noun, gender), after = _TITLES[short], tokens[end]
    cases = governed(clause)
    last = clause[-1] if clause and tokens[at - 1].isalpha() else ""
    if not cases and is_noun(last) and not lemmas(last) & TIMES and short != "nr":
        cases = ("gen",)  # na podstawie art. 5
    if gender == "m1":
        return _person(noun, tokens, end, cases) if _is_name(short, after) else None
    if short == "godz" and clause[-1:] == ["w"]:
        return Reading(["godzinach"], end)
    if not after[:1].isdigit() and (short in _BEFORE_NUMBERS or not _is_name(short, after)):
        return None
    if "loc" in cases and (short, clause[-1]) not in (("godz", "na"), ("r", "na")):
        cases = ("loc", *cases)  # na ulicy, o godzinie
    # A street's name may be an adjective that shows the case: na ul. Długą.
    name = [form for form in forms(after.lower()) if form.pos == "adj" and {gender, "sg"} <= form.values]
    shown = [case for case in (*cases, *CASES) if any(case in form.values for form in name)]
    sure = not (short == "nr" and clause[-1:] == ["z"])
    return Reading([inflect(noun, "sg", [*shown, *cases, "nom"][0], gender)], end, sure)


def _is_name(short: str, word: str) -> bool:
    """Return whether the word after a title is a name.

    A lower-case word is one if the dictionary has it as a name or an adjective, or lacks it.
    """
    if not word.islower():
        return word[:1].isupper()
    if not is_known(short) or word in _TITLES or word in _ADJECTIVES:
        return True
    found = forms(word.capitalize())
    return short != "gen" and (not found or any(f.lemma.istitle() or f.pos == "adj" for f in found))


def _person(noun: str, tokens: list[str], at: int, cases: tuple[str, ...]) -> Reading:
    """Read a title in the case of the name after it (profesora Nowaka). Before a woman's it is undeclined."""
    start = next((n for n in range(at, at + 10) if len(tokens[n]) > 2 and tokens[n] not in _DEGREES), at)
    name, surname = tokens[start : start + 2]
    found, surnames = _names(name), _names(surname) if name.istitle() == surname.istitle() else []
    # Aleksandra Nowaka is a man in the genitive, and Aleksandra Nowak a woman.
    male = [
        case
        for case in (*cases, *CASES)
        if _is_man(found, case) and (_is_man(surnames, case) or not surnames)
    ]
    if any("f" in form.values for form in found):
        male = [case for case in male if case != "nom"]
        if not male or is_womans_name(name):
            return Reading([noun], at, noun not in ("ksiądz", "hrabia"))
    if male := male or [case for case in (*cases, *CASES) if _is_man(found, case)]:
        return Reading([inflect(noun, "sg", male[0], "m1")], at)
    endings = {"ego": "gen", "emu": "dat", "owi": "dat", "em": "inst", "im": "inst", "a": "gen"}
    case = next((case for ending, case in endings.items() if name.endswith(ending)), "nom")
    sure = case in cases if cases else case == "nom" and not name.endswith(("ie", "u"))
    return Reading([inflect(noun, "sg", case, "m1")], at, sure)


def _names(word: str) -> list[Form]:
    return [form for form in nouns(word.capitalize()) if form.lemma.istitle() and "sg" in form.values]


def _is_man(names: list[Form], case: str) -> bool:
    return any({"m1", case} <= form.values for form in names)


def _agreeing(lemma: str, tokens: list[str], at: int, clause: list[str]) -> list[str]:
    *lead, last = lemma.split()
    found = nouns(tokens[at]) or nouns(tokens[at].capitalize())
    case, gender = agreeing(found, clause) or agreeing(found, clause, "pl") or ("nom", "m3")
    return [*lead, adjective(last, case, gender)]
