"""Dates, years, decades and times of day. Each rule gives None for a number of another kind."""

import re

from morphgrid.languages.pl.agreement import agreeing, in_case, nouns
from morphgrid.languages.pl.dictionary import inflect
from morphgrid.languages.pl.government import (
    expected,
    is_determined,
    is_noun,
    is_verb,
    lemmas,
    speaks_of_amount,
)
from morphgrid.languages.pl.numerals import cardinal, ordinal, roman
from morphgrid.languages.pl.quantities import is_counted
from morphgrid.languages.pl.reading import DASHES, Reading, Series, series
from morphgrid.languages.word_lists import word_set

_MONTH_NAMES = (
    "stycznia lutego marca kwietnia maja czerwca lipca sierpnia września października listopada grudnia"
)
MONTHS = _MONTH_NAMES.split()
_PARTS_OF_YEAR = word_set(
    "styczeń luty marzec kwiecień maj czerwiec lipiec sierpień wrzesień październik listopad grudzień "
    "wiosna lato jesień zima koniec początek połowa schyłek przełom kwartał półrocze"
)
_TELL_TIME = frozenset({"być", "minąć", "mijać", "wybić", "dochodzić", "pokazywać", "wskazywać"})
_SCORE_WORDS = word_set(
    "wygrać wygrywać przegrać przegrywać pokonać zremisować prowadzić wynik mecz set ulec skala"
)
_OF_TIME = frozenset({"w", "we", "od", "do", "po", "przed", "z", "ze", "sprzed", "między", "około", "koło"})
_DAY_CASES = {"po": "loc", "przed": "inst", "między": "inst", "pomiędzy": "inst"}
_TIMES_OF_DAY = ("rano ", "wieczorem ", "w nocy", "po południu", "nad ranem", "przed południem", "w południe")
_YEARS = range(1000, 2101)
_RECENT_YEARS = range(1700, 2051)
_DAY, _MONTH = "(3[01]|[12][0-9]|0?[1-9])", "(1[0-2]|0?[1-9])"
_DATE = re.compile(rf"{_DAY}[./-]{_MONTH}[./-]([12][0-9]{{3}})|{_DAY}\.(1[0-2]|0[1-9])(?:\.([0-9]{{2}}))?")
_TIME = re.compile(r"([01]?[0-9]|2[0-4])(?:([:.])([0-5][0-9]))?")
_is_day = re.compile(_DAY).fullmatch
_is_year = re.compile("[1-9][0-9]{1,3}").fullmatch
_is_decade = re.compile("[2-9]0").fullmatch


def case_of_time(clause: list[str], default: str) -> str:
    """Return the case of a year, century or hour: locative after w, po and o, else the preposition's."""
    found = expected(clause)
    if not found.preposition:
        return default
    return "loc" if found.preposition in ("w", "we", "po", "o") else found.cases[0]


def read_date(tokens: list[str], at: int, clause: list[str]) -> Reading | None:
    """Read a date such as 3.05.1791, or 3.05 where it cannot be a time or a decimal."""
    match = _DATE.fullmatch(tokens[at])
    if not match:
        return None
    day, month, *year = (int(part) for part in match.groups() if part)
    last, end = clause[-1] if clause else "", at + 1
    words = [*ordinal(day, _DAY_CASES.get(last, "gen")), MONTHS[month - 1]]
    if year:
        has_noun = tokens[end] == "r"
        words += [*ordinal(year[0], "gen"), *["roku"] * has_noun]
        return Reading(words, end + has_noun, bool(match[3]) or year[0] > 9)
    if is_counted(tokens, end) or last == "o" or last.startswith("godzin"):
        return None
    has_year = tokens[end] == "." and tokens[end + 1].isdecimal() and int(tokens[end + 1][:5]) in _YEARS
    if has_year or "dzień" in lemmas(last) or tokens[end] == "br":
        return Reading(words, end + has_year)
    if month in (5, 10) and day <= 24:  # 14.05 and 14.10 are just as likely times
        return None
    # A time follows a verb without a preposition only to say what time it is: jest 14.03.
    is_when = is_verb(last) and (day > 24 or not lemmas(last) & _TELL_TIME)
    return Reading(words, end, not speaks_of_amount(clause) and (last in ("od", "do", "z") or is_when))


def read_day(tokens: list[str], at: int, clause: list[str]) -> Reading | None:
    """Read a day before its month: 3 maja, od 1 do 3 V 1791, 12 bm."""
    if not _is_day(tokens[at]):
        return None
    days = series(tokens, at, clause, lambda _, token: bool(_is_day(token)))
    end = days.end + (tokens[days.end] == "." and tokens[days.end + 1].lower() in MONTHS)
    last = clause[-1] if clause else ""
    words = days.ordinals(_DAY_CASES.get(last, "gen"))
    if tokens[end].lower() in MONTHS or tokens[end] == "bm":
        return Reading(words, end)
    dots = tokens[end] == "."
    month, after = roman(tokens[end + dots]), end + dots + 1
    after += dots and tokens[after] == "."
    if month and month <= len(MONTHS) and (tokens[after].isdigit() or (month > 1 and not dots)):
        return Reading([*words, MONTHS[month - 1]], after, tokens[after].isdigit() or month not in (5, 10))
    return None


def read_time(tokens: list[str], at: int, clause: list[str]) -> Reading | None:
    """Read a time of day: 14:30, między 9.00 a 17.00, koło 6 rano."""
    first = _TIME.fullmatch(tokens[at])
    if not first:
        return None
    times = series(tokens, at, clause, lambda link, token: bool(_TIME.fullmatch(token)) and link != ",")
    last, end = clause[-1] if clause else "", times.end
    hour = [form for form in nouns(last) if form.lemma == "godzina"]
    if last in ("od", "między") and clause[-2:-1] == ["godzinach"]:
        hour = hour or nouns("godziny" if last == "od" else "godziną")
    named = bool(hour) or f"{tokens[end]} {tokens[end + 1]}".startswith(_TIMES_OF_DAY)
    has_minutes = any(not token.isdigit() for token in times.tokens)
    is_round = any(token.endswith("00") or token[0] == "0" for token in times.tokens)
    if is_counted(tokens, end, has_minutes) and not (has_minutes and (named or first[2] == ":")):
        return None
    preposition = expected(clause).preposition
    in_clause = {lemma for word in clause for lemma in lemmas(word)}
    if named:
        sure = True
    elif has_minutes:
        is_score = bool(in_clause & _SCORE_WORDS) and preposition not in ("o", "od", "po", "przed")
        timed = preposition in (_OF_TIME | {"o", "na"}) - {"z", "ze", "w", "we"}
        timed |= is_round or (is_verb(last) and first[3] in ("15", "20", "30", "40", "45", "50"))
        is_clock = first[2] == ":" and int(first[1]) > 5  # 1:55 is likelier a length of time
        sure = not is_score and (is_clock or (timed and not speaks_of_amount(clause)))
    elif last == "o" and not speaks_of_amount(clause) and tokens[end] not in ("mniej", "więcej", "za"):
        sure = not nouns(tokens[end]) or is_verb(tokens[end])
        if not sure and in_case(nouns(tokens[end]), ["loc"]):
            return None
    else:
        return None
    found = agreeing(hour, clause[:-1]) if last.startswith("godzin") else None
    case = found[0] if found and last != "godzinach" else case_of_time(clause, "nom")
    return Reading(times.read(case, _time), end, sure)


def _time(token: str, case: str) -> list[str]:
    hour, _, minutes = token.replace(":", ".").partition(".")
    words = [] if minutes in ("", "00") else ["zero"] * (minutes[0] == "0") + cardinal(int(minutes))
    return (ordinal(int(hour), case, "f") if int(hour) else ["zero"]) + words


def read_decade(tokens: list[str], at: int, clause: list[str]) -> Reading | None:
    """Read a decade (w latach 80.), but not an age (miał lat 20)."""
    case = {"lata": "nom", "lat": "gen", "latach": "loc", "latami": "inst"}.get(clause[-1] if clause else "")
    if not case or not _is_decade(tokens[at]):
        return None
    decades = series(tokens, at, clause, lambda _, token: bool(_is_decade(token)))
    dotted = tokens[decades.end] == "."
    after = tokens[decades.end + dotted]
    dot_is_ordinal = dotted and (after.islower() or after in (",", ")") or roman(after) is not None)
    if not dotted and is_counted(tokens, decades.end):
        return None
    sure = True
    if case == "gen" and not dot_is_ordinal and not roman(after):
        before = clause[-2] if len(clause) > 1 else ""
        if before not in _OF_TIME and (not is_noun(before) or before == "wieku"):
            return None
        sure = before not in ("od", "do", "około") or (dotted and int(tokens[at]) > 30)
    return Reading(decades.ordinals(case, "pl"), decades.end + dot_is_ordinal, sure)


def read_year(tokens: list[str], at: int, clause: list[str]) -> Reading | None:
    """Read a number as a year, if the words around it say that it is one. Elsewhere 1200 is a quantity."""
    if not _is_year(tokens[at]):
        return None
    value = int(tokens[at])

    def belongs(link: str, token: str) -> bool:
        shortened = link in DASHES and len(token) == 2
        return bool(_is_year(token)) and (shortened or (int(token) in _YEARS) == (value in _YEARS))

    years = series(tokens, at, clause, belongs)
    if len(years.members) > 1 and is_counted(tokens, years.end) and tokens[years.end] != "roku":
        if not _is_dated(clause):
            return None
        years = years if years.members[1].link in DASHES else Series(years.members[:1], at + 1)
    end, last = years.end, clause[-1] if clause else ""
    case = case_of_time(clause, "gen")
    if tokens[end] == "r":
        return Reading([*years.ordinals(case), inflect("rok", "sg", years.last_case(case), "m3")], end + 1)
    if value not in _YEARS:
        return None
    if tokens[end].lower() in ("rok", "roku", "rokiem", "rokowi"):
        found = in_case(nouns(tokens[end].lower()), [case, "gen", "nom", "inst", "dat"])
        return Reading(years.ordinals(found[0] if found else case), end)
    counts = is_counted(tokens, end)
    if _is_dated(clause) and not (counts and (value % 50 == 0 or value not in _RECENT_YEARS)):
        if last in ("lata", "lat", "latach", "latami"):
            return Reading(years.ordinals("nom"), end)
        is_genitive = last == "roku" and not expected(clause[:-1]).preposition
        found = agreeing(nouns(last), clause[:-1]) if "rok" in lemmas(last) and not is_genitive else None
        case = found[0] if found else "gen"
        return Reading(years.ordinals(case), end)
    return _bare_year(years, tokens, at, clause, counts)


def _is_dated(clause: list[str]) -> bool:
    """Return whether the last word calls for a year: w roku 1920, wiosna 1920."""
    found = lemmas(clause[-1]) if clause else set()
    return bool(found & _PARTS_OF_YEAR) or ("rok" in found and not is_determined(clause))


def _bare_year(years: Series, tokens: list[str], at: int, clause: list[str], counts: bool) -> Reading | None:
    """Read a number that may be a year, though no noun says so: w 1920, Warszawa 1975."""
    value, preposition = int(tokens[at]), expected(clause).preposition
    is_round = value % 100 == 0 or (value % 50 == 0 and value not in _RECENT_YEARS)
    of_amounts = speaks_of_amount(clause[-4:])
    if preposition in ("w", "we") and clause[-1] == preposition:
        is_place = bool(in_case(nouns(tokens[years.end].lower()), ["loc"], "pl"))
        return None if is_place else Reading(years.ordinals("loc"), years.end, not (counts and is_round))
    if counts:
        return None
    if preposition in _OF_TIME or (preposition in ("na", "za") and not is_round):
        if is_round and (of_amounts or value not in (1900, 2000)):
            return None
        sure = not is_round and value in _RECENT_YEARS and not of_amounts
        return Reading(years.ordinals(case_of_time(clause, "gen")), years.end, sure)
    if of_amounts or (is_round and clause):
        return None
    # A year of birth or of publication stands by itself: (1896–1962), Warszawa 1975.
    alone = not clause and not tokens[years.end][:1].isalnum() and not is_round
    return Reading(years.ordinals("nom"), years.end, alone and tokens[at - 1] in ("(", ","))
