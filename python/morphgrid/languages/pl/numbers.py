"""Deciding what kind of number stands in a text, and reading Arabic and Roman ordinals."""

import re

from morphgrid.languages.pl import quantities
from morphgrid.languages.pl.abbreviations import UNITS
from morphgrid.languages.pl.agreement import agreeing, head, in_case, nouns
from morphgrid.languages.pl.compounds import read_compound
from morphgrid.languages.pl.dates import case_of_time, read_date, read_day, read_decade, read_time, read_year
from morphgrid.languages.pl.dictionary import Form, inflect
from morphgrid.languages.pl.government import expected, governed, is_determined, is_noun, is_verb
from morphgrid.languages.pl.numerals import CASES, roman
from morphgrid.languages.pl.reading import DASHES, Reading, Series, series
from morphgrid.languages.word_lists import word_set

# A number after these is an ordinal: w rozdziale 5.
_ORDERED = word_set("rok wiek godzina dzień rozdział tom akt scena klasa część")
_CITED = word_set("artykuł paragraf ustęp punkt strona tabela rysunek przypis pozycja rozdział")
_is_small = re.compile("[1-9][0-9]{0,2}").fullmatch


def read_number(tokens: list[str], at: int, clause: list[str]) -> Reading | None:
    """Read the number at `at` by the first rule that knows its kind."""
    if not tokens[at][0].isascii():
        return None
    rules = (
        read_date, read_day, read_year, read_decade, read_time, quantities.read_fraction, read_compound,
        _after_its_noun, _before_its_noun, quantities.read_quantity,
    )  # fmt: skip
    return next(filter(None, (rule(tokens, at, clause) for rule in rules)), None)


def read_minus(tokens: list[str], at: int, clause: list[str]) -> Reading:
    """Read a hyphen before a number as minus. That is sure after a verb or a preposition."""
    is_degrees = tokens[at + 2] == "°" or tokens[at + 2].startswith("stop")
    last = clause[-1] if clause else ""
    joins = last in ("i", "lub", "albo", "czy", "a", "niż") or tokens[at - 1] in ("(", "=", ":")
    joins |= last in ("saldo", "bilans")
    asks = is_verb(last) or expected(clause).cases or last in ("będzie", "nawet", "już", "tylko", "aż")
    return Reading(["minus"], at + 1, bool(is_degrees or joins or (asks and expected(clause).sure)))


def _after_its_noun(tokens: list[str], at: int, clause: list[str]) -> Reading | None:
    """Read an ordinal after its noun: w rozdziale 5."""
    before = [form for form in nouns(clause[-1] if clause else "") if form.lemma in _ORDERED | _CITED]
    if not before or not _is_small(tokens[at]):
        return None
    numbers = series(tokens, at, clause, lambda _, token: bool(_is_small(token)))
    is_cited, value = before[0].lemma in _CITED, int(numbers.tokens[-1])
    is_time = before[0].lemma in ("rok", "wiek", "dzień")
    if quantities.is_unit(tokens, numbers.end) or (is_time and is_determined(clause)):
        return None
    counts = quantities.is_counted(tokens, numbers.end) and quantities.counting(
        value, head(tokens, numbers.end), CASES
    )
    if counts and not (is_cited and (tokens[at - 1] in (".", "§", "pkt") or tokens[numbers.end].istitle())):
        return None
    cases = governed(clause[:-1]) or (("gen",) if len(clause) > 1 and is_noun(clause[-2]) else ())
    found = in_case(before, [*sorted(cases, key=lambda case: case != "loc"), *CASES])
    is_code = int(numbers.tokens[0]) > value  # rysunek 23-1
    return Reading(numbers.ordinals(*found), numbers.end, not is_code) if found else None


def _before_its_noun(tokens: list[str], at: int, clause: list[str]) -> Reading | None:
    """Read an ordinal before its noun. It has a dot (70. rocznica), or cannot count it (w 3 klasie)."""
    is_name = clause[-1:] == ["numer"] or (tokens[at - 1] == "-" and tokens[at - 2].isupper())
    if is_name or not _is_small(tokens[at]):
        return None
    numbers = series(tokens, at, clause, lambda link, token: bool(_is_small(token)) and link != ",")
    dotted, context = tokens[numbers.end] == ".", expected(clause)
    end = numbers.end + dotted
    word, after = tokens[end], head(tokens, end)
    if dotted and word in ("min", "sek", "s", "km"):
        noun, gender = UNITS[word]
        case = case_of_time(clause, "nom")
        return Reading([*numbers.ordinals(case, gender), inflect(noun, "sg", case, gender)], end + 1)
    if tokens[end : end + 2] == ["w", "."]:
        return _century(numbers, end, clause)
    if word in UNITS or word == "procent" or not word.isalpha():
        return None
    cases = quantities.possible_cases(context)
    if not word.islower():
        # Before a capital, a dot is a full stop unless the preposition reaches past it: na 5. Festiwalu.
        cases = tuple(case for case in governed(clause) if case != "acc") if dotted else cases
    found = in_case(after, cases)
    if dotted or any(form.lemma == "urodziny" for form in after):
        found = found or in_case(after, cases, "pl")
        return Reading(numbers.ordinals(*found), end) if found else None
    if not found or (is_verb(word) and not context.preposition):
        return None
    if quantities.counting(int(numbers.tokens[-1]), after, cases) and not _is_first(numbers, after, clause):
        return None
    # The number may as well be the name of the noun before it: motyw 29 dyrektywy.
    named = bool(clause) and (is_noun(clause[-1]) or tokens[at - 1].istitle()) and not is_verb(clause[-1])
    sure = bool(context.preposition) or (word.islower() and not named)
    return Reading(numbers.ordinals(*found), end, sure and not is_verb(word))


def _is_first(numbers: Series, after: list[Form], clause: list[str]) -> bool:
    """Return whether 1 means "first" rather than "one": na 1 miejscu."""
    placed = _ORDERED | {"miejsce", "piętro", "połowa", "minuta", "runda", "liga", "kwartał"}
    return numbers.tokens == ["1"] and any(f.lemma in placed for f in after) and "loc" in governed(clause)


def _century(numbers: Series, at: int, clause: list[str]) -> Reading:
    case = case_of_time(clause, "gen")  # a date with no preposition: w połowie XIX w.
    return Reading([*numbers.ordinals(case), inflect("wiek", "sg", numbers.last_case(case), "m3")], at + 1)


def read_roman(tokens: list[str], at: int, clause: list[str]) -> Reading | None:
    """Read the Roman numeral at `at` as an ordinal, unless it is an initial, an acronym or the word I."""
    token = tokens[at]
    if roman(token) is None:
        return None
    numbers = series(tokens, at, clause, lambda link, one: link != "," and roman(one) is not None)
    end = numbers.end
    if tokens[end : end + 2] == ["w", "."]:
        return _century(numbers, end, clause)
    after = head(tokens, end)
    before = nouns(tokens[at - 1]) if clause and at else []
    numbered = any(form.lemma in _ORDERED for form in before)
    if not any(form.lemma == "wiek" for form in after) and not numbered:
        # Elsewhere these are initials and acronyms (M., CD), and I is the conjunction.
        is_initial = len(token) == 1 and tokens[end] == "." and tokens[end + 1][:1].isupper() and token != "I"
        if set(token) - set("IVX") or is_initial or (token == "I" and not _is_numeral(tokens, at, clause)):
            return None
    follows = numbered or (tokens[at - 1].istitle() and not any(form.lemma == "wiek" for form in after))
    found = agreeing(before, clause[:-1]) if follows else None
    found = found or in_case(after, (*expected(clause).cases, *CASES))
    if found := found or agreeing(after, clause, "pl"):
        return Reading(numbers.ordinals(*found), end)
    is_numeral = token != "I" or governed(clause) or len(numbers.members) > 1
    if found := agreeing(before, clause[:-1]):
        return Reading(numbers.ordinals(*found), end, end == at + 1 and not tokens[end][:1].isupper())
    return Reading(numbers.ordinals("nom", "m3"), end, sure=False) if is_numeral else None


def _is_numeral(tokens: list[str], at: int, clause: list[str]) -> bool:
    """Return whether I is a numeral, not "and". It must open a range, or follow a preposition or a name."""
    if tokens[at + 1] in DASHES and roman(tokens[at + 2]):
        return True
    ends_name = tokens[at - 1].istitle() and not tokens[at + 1].isalpha()
    return bool(clause) and tokens[at - 1].isalpha() and (bool(governed(clause)) or ends_name)
