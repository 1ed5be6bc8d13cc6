"""Reading the sign before a number, which includes telling a minus from a dash."""

from morphgrid.languages.ru import cues
from morphgrid.languages.ru.agreement import forms, governed
from morphgrid.languages.ru.tokens import DASHES, Reading, Tokens
from morphgrid.languages.ru.units import parse_units
from morphgrid.languages.word_lists import word_set

_SIGNS = {"+": "плюс", "−": "минус", "±": "плюс минус", "=": "равно", "×": "на"}
_MAY_BE_NEGATIVE = word_set("баланс сальдо счёт остаток итог прибыль температура мороз отметка уровень")


def read_sign(tokens: Tokens, at: int) -> Reading | None:
    """Read the sign before the number at `at + 1`. Return None for a dash, which is not said."""
    sign, before = tokens[at].text, tokens[at - 1]
    is_inside = tokens[at].glued and before.kind in ("word", "foreign", "number", "symbol")
    is_inside |= tokens[at].glued and before.text in (")", "»", ".")
    starts_number = tokens[at + 1].glued and not is_inside
    if sign in _SIGNS and (starts_number or before.kind == "number"):
        is_range = sign == "−" and not starts_number and tokens[at].glued  # 1941−1945
        return None if is_range else Reading(_SIGNS[sign].split(), at + 1)
    if sign not in DASHES or before.kind == "number":
        return None
    unit = "".join(parse_units(tokens, at + 2).lemmas[:1])
    is_degrees = unit.startswith("градус") or tokens[at + 2].key.startswith("градус")
    if not starts_number:  # температура - 5 °C
        is_ambiguous = is_degrees and sign in "-–" and not is_inside
        return Reading([], at + 1, sure=False) if is_ambiguous else None
    is_range_end = sign in "-–" and before.text in ("..", "...", "…") and tokens[at - 2].kind == "number"
    if is_degrees or is_range_end or (governed(tokens, at) and before.kind == "word"):
        return Reading(["минус"], at + 1)
    # A long dash is punctuation, and so is one that opens a line or stands before a year.
    if sign not in "-–" or not before.text or before.kind == "end" or _is_date(tokens, at + 1):
        return None
    has_noun = bool(unit or forms(tokens[at + 2].key))
    is_small = not has_noun and len(tokens[at + 1].text.partition(",")[0]) <= 2
    is_expected = cues.is_near(tokens, at, _MAY_BE_NEGATIVE) or cues.word_class(before.key) == "VERB"
    return Reading(["минус"], at + 1, sure=is_small or is_expected)


def _is_date(tokens: Tokens, at: int) -> bool:
    after = tokens[at + 1].key
    is_year = len(tokens[at].text) == 4 and (after in ("г", "гг") or after.startswith("год"))
    return is_year or cues.is_among(after, cues.MONTHS) or tokens.hyphen_at(at + 1)
