"""Numbers that have no noun. Their context says little about how they are read, so many are unsure."""

from morphgrid.languages.ru import cues
from morphgrid.languages.ru.agreement import governed, governor, noun_after, partner, quantity_cases
from morphgrid.languages.ru.dates import MONTHS, TIMES_OF_DAY
from morphgrid.languages.ru.dictionary import analyses
from morphgrid.languages.ru.quantities import Amount
from morphgrid.languages.ru.tokens import Numbers, Reading, Tokens


def read_bare(tokens: Tokens, at: int, amounts: list[Amount], end: int, previous: str = "") -> Numbers:
    """Read numbers without a noun as cardinals, whose case only a preposition or a verb can show."""
    cases, after, last, text = governed(tokens, at), tokens[end], amounts[-1], tokens[at].text
    is_governed = bool(cases) or cues.word_class(tokens[at - 1].key) == "VERB"
    likeliest = quantity_cases(tokens, at)[0]
    case = likeliest if is_governed or likeliest == "accs" else "nomn"
    if tokens[at - 1].key == "в" and after.key == "от":  # верстах в десяти от города
        case = "loct"
    other = partner(tokens, at, end)
    nouns = noun_after(tokens, other + 1) if other is not None and other > at else ()
    words = [amount.words(case, nouns[0].gender if nouns else "masc") for amount in amounts]
    if _is_unknown_unit(tokens, end):
        return words, Reading([after.spelling], end + 1 + (tokens[end + 1].text == "."), sure=False)
    is_unknown = after.kind == "word" and after.text.islower() and not analyses(after.key)
    doubts = (
        # A version, a section or an address: 3.0, 5/7.
        ("/" in text or any("." in tokens[each].text for each in range(at, end))) and not nouns,
        # A time, or a list without its spaces: в 21,00, на 1,3, 5.
        last.denominator == 100 and last.numerator % 5 == 0 and last.numerator < 60 and last.whole <= 24,
        len(amounts) > 1 and amounts[0].decimal != last.decimal,
        # An adjective may govern it: большее 1.
        cues.word_class(tokens[at - 1].key) in ("ADJF", "PRTF", "COMP") and not cases,
        tokens[at].glued and tokens[at - 1].text in (":", ";"),  # a smiley
        # A noun that it does not count: 312 аудитория.
        not is_governed
        and not (len(amounts) == 1 and cues.is_among(previous, cues.ADDRESSES | cues.LABELS))
        and after.text.islower()
        and cues.word_class(after.key) == "NOUN"
        and tokens[at - 1].kind != "foreign",
        # A postcode or a telephone number.
        len(text) > 4 and text.isdecimal() and last.whole % 1000 and not is_governed,
        "number" in (tokens[at - 1].kind, after.kind),
        # An early year, or с 5 по 7 with no noun.
        governor(tokens, at) in ("в", "ок") and 100 < last.whole < 1000 and last.whole % 50,
        # A day or a year: 1 сентября 68.
        tokens[at - 1].key in MONTHS,
        other is not None and "по" in (after.key, tokens[at - 1].key),
        # The gender or case is that of a noun that is absent or unknown: 1 из 5.
        last.whole % 10 in (1, 2) and last.whole not in (11, 12) and (is_unknown or after.key == "из"),
        is_unknown and len(cases) > 1,
        after.key not in TIMES_OF_DAY and len(cases) > 1 and cues.word_class(after.key) == "ADJF",
    )
    return words, Reading([], end, sure=not any(doubts))


def _is_unknown_unit(tokens: Tokens, at: int) -> bool:
    """Return whether the word looks like a unit that the tables lack: 25 фр., 6 Гбит, 220 В."""
    token = tokens[at]
    if token.kind != "word" or len(token.key) > 4 or tokens.hyphen_at(at + 1):
        return False
    if len(token.key) == 1:
        is_initial = tokens[at + 1].text == "." and tokens[at + 2].text.istitle()
        return (token.text.isupper() and not is_initial) or token.key not in "авикосуя"
    return not token.text.isupper() and all("Abbr" in found.tag for found in analyses(token.key))
