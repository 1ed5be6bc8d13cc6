"""Cardinal numbers, with the noun or unit that they count."""

import re
from collections.abc import Sequence

from morphgrid.languages.pl.abbreviations import DOTTED_UNITS, SCALES, UNITS
from morphgrid.languages.pl.agreement import gender, head, nouns
from morphgrid.languages.pl.dictionary import Form, inflect
from morphgrid.languages.pl.government import Expected, expected, is_verb, speaks_of_amount
from morphgrid.languages.pl.numerals import CASES, adjective, cardinal, collective, counted, ordinal
from morphgrid.languages.pl.reading import DASHES, Reading, Series, series

# A dot before three digits separates thousands.
_AMOUNT = re.compile(
    r"([1-9][0-9]{0,2}(?:[ .][0-9]{3}){1,4}(?![0-9])|0|[1-9][0-9]{0,14})(?:[,.]([0-9]{1,6}))?"
)
_FRACTION = re.compile(r"([1-9][0-9]?)/([2-9]|10|100)")
_CODE = re.compile(r"\.[0-9]{1,2}$|^[0-9]{6}|^([0-9]{3} ){2}")  # 1.2, 123456, 601 234 567
_UNDECLINED = frozenset({"procent", "euro", "kilo", "deko", "deka", "peso", "promila"})
_OF_TIME = frozenset({"godzina", "minuta", "sekunda"})
_MONEY = frozenset({"złoty", "grosz", "dolar", "euro", "funt", "rubel", "kopiejka", "frank"})
_POWERS = {"2": "kwadratowy", "²": "kwadratowy", "3": "sześcienny", "³": "sześcienny"}
_MAY_BE_HOURS_OR_DAYS = frozenset({"od", "do", "po", "przed", "między", "około", "na", "w", "we", "z"})
_NUMBERED = frozenset({"numer", "numeru", "numerem", "numerze", "telefon", "telefonu", "telefonem"})


def is_unit(tokens: list[str], at: int) -> bool:
    """Return whether a unit stands at `at`. Before a number, s. is a page and t. a volume."""
    after = tokens[at + 1 + (tokens[at + 1] == ".")]
    is_label = after[:1].isdigit() and tokens[at] in ("s", "t", "m", "pkt", "godz") and after not in _POWERS
    is_label |= tokens[at] in ("s", "t", "pkt", "godz") and after in _POWERS
    return tokens[at] in UNITS and not is_label and tokens[at + 1 : at + 3] != [".", "in"]


def is_counted(tokens: list[str], at: int, by_decimal: bool = False) -> bool:
    """Return whether a number could count what stands at `at`."""
    if is_unit(tokens, at) or tokens[at] in _UNDECLINED:
        return True
    wanted = {"sg", "gen"} if by_decimal else {"pl"}
    found = head(tokens, at) if not is_verb(tokens[at]) or tokens[at] in ("lata", "mil") else []
    return any(wanted <= form.values for form in found)


def counting(value: int, found: list[Form], cases: Sequence[str]) -> tuple[str, Form] | None:
    """Return the first of `cases` in which the number can count the noun, and the noun's form in it."""
    for case in cases:
        for form in found:
            asked = counted(value, case, gender(form))
            if _is_collective(value, form) and case in ("nom", "acc", "inst"):
                asked = "pl", "gen"  # dwoje dzieci, z dwojgiem dzieci
            if set(asked) <= form.values:
                return case, form
    return None


def possible_cases(context: Expected) -> tuple[str, ...]:
    """Return the cases in which a quantity may stand in this context, the likeliest first."""
    if context.preposition == "po":  # po 5 złotych, where the noun could be a locative
        return "acc", *context.cases
    return context.cases if context.preposition else (*context.cases, *CASES)


def _is_collective(value: int, form: Form) -> bool:
    return form.lemma in ("dziecko", "drzwi") and value % 100 > 1 and value < 1000


def read_fraction(tokens: list[str], at: int, clause: list[str]) -> Reading | None:
    """Read a proper fraction such as 3/4, if this is one."""
    match = _FRACTION.fullmatch(tokens[at])
    if not match or int(match[1]) >= int(match[2]):
        return None
    context = expected(clause)
    case = (context.cases or ("nom",))[0]
    number, its_case = counted(int(match[1]), case, "f")
    words = cardinal(int(match[1]), case, "f")
    words += ordinal(int(match[2]), its_case, "f" if number == "sg" else "pl")
    is_address = bool(clause) and (clause[-1] in _NUMBERED or (len(clause) > 1 and tokens[at - 1].istitle()))
    return Reading(words, at + 1, context.sure and not is_address and not tokens[at - 1].isdigit())


def _amount(token: str) -> tuple[int, str]:
    """Return the whole part of a number, and the digits after its decimal comma."""
    match = _AMOUNT.fullmatch(token)
    assert match
    return int(re.sub("[ .]", "", match[1])), match[2] or ""


def _say(amounts: Series, case: str, its_gender: str, is_collective: bool = False) -> list[str]:
    def say(token: str, its_case: str) -> list[str]:
        value, decimal = _amount(token)
        if decimal:
            rest = decimal.lstrip("0")
            zeros = ["zero"] * (len(decimal) - len(rest))
            return [*cardinal(value), "przecinek", *zeros, *(cardinal(int(rest)) if rest else [])]
        return collective(value, its_case) if is_collective else cardinal(value, its_case, its_gender)

    return amounts.read(case, say)


def read_quantity(tokens: list[str], at: int, clause: list[str]) -> Reading | None:
    """Read a number or a range as a cardinal that agrees with its noun or unit."""
    if not _AMOUNT.fullmatch(tokens[at]):
        return None
    amounts = series(tokens, at, clause, lambda link, token: link != "," and bool(_AMOUNT.fullmatch(token)))
    # The noun may come first: dzieci do lat 10.
    follows_noun = clause[-1:] == ["lat"] and not is_counted(tokens, amounts.end)
    context = expected(clause[:-1] if follows_noun else clause)
    if clause[-1:] and clause[-1] in _NUMBERED:
        is_short = all(len(token) < 5 for token in amounts.tokens)
        sure = is_short and not tokens[amounts.end].isdigit()
        return Reading(_say(amounts, "nom", "m3"), amounts.end, sure)
    if is_unit(tokens, amounts.end) or tokens[amounts.end] in _UNDECLINED:
        return _with_unit(amounts, tokens, at, context)
    return _with_noun(amounts, tokens, context) or _alone(amounts, tokens, at, clause, context)


def _with_noun(amounts: Series, tokens: list[str], context: Expected) -> Reading | None:
    (value, decimal), found = _amount(amounts.tokens[-1]), head(tokens, amounts.end)
    if decimal:
        return Reading(_say(amounts, "nom", "m3"), amounts.end) if found else None
    to_last = amounts.last_case("") == "gen"

    def read(cases: Sequence[str]) -> list[str] | None:
        fit = counting(value, found, ["gen"] if to_last else cases)
        if not fit:
            return None
        return _say(amounts, cases[0] if to_last else fit[0], gender(fit[1]), _is_collective(value, fit[1]))

    words = read(possible_cases(context))
    if words is None:
        return None
    return Reading(words, amounts.end, context.sure or read(["gen", *CASES]) == read(CASES))


def _alone(amounts: Series, tokens: list[str], at: int, clause: list[str], context: Expected) -> Reading:
    """Read a number with no noun or unit after it, such as a result, a house number or an hour."""
    values = [_amount(token)[0] for token in amounts.tokens]
    after, is_age = tokens[amounts.end], clause[-1:] == ["lat"]
    case = context.cases[0] if context.preposition or (context.sure and context.cases) else "nom"
    case = "acc" if context.preposition in ("po", "o", "na") else case
    is_label = not context.preposition and not is_age and tokens[at - 1].isalpha() and not context.cases
    is_label |= not context.sure
    # After od alone it may still be a year: ceny rosły od 2000.
    has_cue = speaks_of_amount(clause) and (context.preposition != "od" or len(values) > 1)
    doubts = (
        context.preposition in _MAY_BE_HOURS_OR_DAYS
        and max(values) <= 31
        and not is_age
        and "minus" not in clause[-1:],
        context.preposition in ("w", "we", "po", "przed", "pod", "przy", "między") and not is_age,
        "," in tokens[at] and len(clause) > 1 and tokens[at - 1].istitle(),  # chapter and verse
        case in ("nom", "acc") and not tokens[at - 1].istitle() and _may_count_men(tokens, at, after),
        tokens[at - 1] in DASHES and tokens[at - 2][:1].isdigit(),  # the rest of a code: 00-950
        bool(context.cases)
        and context.preposition not in ("za", "o")
        and _may_be_year([one for one in values if 1000 <= one <= 2100], has_cue),
        any(map(_CODE.search, amounts.tokens)),
        # A result or a code: 3-1.
        amounts.members[-1].link in DASHES and (values[0] >= values[-1] or not is_verb("".join(clause[-1:]))),
        case == "gen" and not context.preposition and max(values) < 10,  # grupa 2
        not clause and not after.islower() and tokens[at - 1] not in ("(", ",", ":", *DASHES),  # a heading
        after == ")" and "(" not in tokens[max(0, at - 12) : at],  # an item of a list
        after == "." and tokens[amounts.end + 1].islower(),  # an ordinal
        after in ("-", "+", "/", "x", "×", "'") or after[:1].isdigit(),
        bool(nouns(after.lower())) and not is_verb(after) and not is_label,
    )
    return Reading(_say(amounts, case, "m3"), amounts.end, not any(doubts))


def _may_count_men(tokens: list[str], at: int, after: str) -> bool:
    """Return whether the number may count men, who have their own numerals: 9 górników, 21 ocalało."""
    if not (is_verb(after) or after in ("z", "spośród") or tokens[at - 1].endswith("ło")):
        return False
    near = tokens[max(0, at - 8) : at + 4]
    has_men = any({"m1", "pl", "gen"} <= form.values for word in near for form in nouns(word))
    return has_men or (after in ("z", "spośród") and "nich" in near)


def _may_be_year(values: list[int], has_cue: bool) -> bool:
    """Return whether a value may be a year. A round one is not (do 1500), unless recent and without a cue."""
    return any(value % 50 or (value >= 1800 and not has_cue) for value in values)


def _with_unit(amounts: Series, tokens: list[str], at: int, context: Expected) -> Reading:
    end, (value, decimal) = amounts.end, _amount(amounts.tokens[-1])
    short = tokens[end]
    noun, its_gender = UNITS.get(short, (short, "n" if short == "euro" else "m3"))
    case, sure = (context.cases or ("nom",))[0], context.sure
    if context.preposition == "po" and noun not in (*_OF_TIME, "kilometr", "metr"):
        case = "acc"  # po 5 zł each, but po 5 min
    elif context.preposition in ("w", "we") and (noun in _OF_TIME or short in _UNDECLINED):
        case, sure = "acc", False  # w 5 minut, or w piątej minucie
    if short in ("zł", "PLN") and len(amounts.members) == 1 and len(decimal) == 2:
        words = [*cardinal(value, case, "m2"), inflect(noun, *counted(value, case, "m2"), "m2")]
        if grosze := int(decimal):
            words += [*cardinal(grosze, case), inflect("grosz", *counted(grosze, case, "m3"), "m3")]
        return Reading(words, end + 1, sure)
    words = _say(amounts, case, its_gender)
    sure |= bool(decimal) and len(amounts.members) == 1
    if short in _UNDECLINED:
        return Reading(words, end, sure)
    form = ("sg", "gen") if decimal else counted(value, amounts.last_case(case), its_gender)
    if short == "l" and tokens[end + 1] == "." and not decimal and not tokens[end + 2].islower():
        # After a person it is an age: Jan (64 l.).
        is_age = tokens[at - 1] in ("(", ",") and tokens[end + 2] in (")", ",")
        if is_age or value > 10:
            age = "rok" if value == 1 else "lata" if form[1] == "nom" else "lat"
            return Reading([*words, age], end + 1, is_age)
    unit = _unit(tokens, end, *form)
    words = [] if (short, amounts.tokens) == ("tys", ["1"]) else words
    return Reading(words + unit.words, unit.end, sure and unit.sure)


def _unit(tokens: list[str], at: int, number: str, case: str) -> Reading:
    short = tokens[at]
    noun, its_gender = UNITS[short]
    # Procent does not decline after a number in the nominative, genitive or accusative.
    fixed = noun == "procent" and case in ("nom", "gen", "acc")
    words = [noun if fixed else inflect(noun, number, case, its_gender)]
    at += 1
    if short == "°" and tokens[at] in ("C", "F"):
        return Reading([*words, "celsjusza" if tokens[at] == "C" else "fahrenheita"], at + 1)
    power = "2" if short == "mkw" else {"kw": "2", "sześc": "3"}.get(tokens[at], tokens[at])
    if noun.endswith("metr") and power in _POWERS:
        words.append(adjective(_POWERS[power], case, "m3" if number == "sg" else "pl"))
        at += short != "mkw"
    if short == "KM":
        words.append(adjective("mechaniczny", case, "m3" if number == "sg" else "pl"))
    if short in DOTTED_UNITS and tokens[at] == ".":
        # Before a capital the dot is a full stop too, unless that word is counted: 200 tys. Polaków.
        counts = short in SCALES and any({"pl", "gen"} <= form.values for form in nouns(tokens[at + 1]))
        at += counts or not tokens[at + 1].istitle()
    if short in SCALES and tokens[at] in UNITS:
        more = _unit(tokens, at, "pl", "gen")
        return Reading(words + more.words, more.end, more.sure)
    if tokens[at] == "/" and tokens[at + 1] in UNITS:
        per = _unit(tokens, at + 1, "sg", "acc")
        return Reading([*words, "za" if noun in _MONEY else "na", *per.words], per.end)
    return Reading(words, at)
