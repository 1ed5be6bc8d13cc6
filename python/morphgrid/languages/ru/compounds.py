"""Words whose first part is a number: 11-летний, 2,5-литровый, 4-х комнатный, 15%-ный, 76-мм."""

from functools import lru_cache

from morphgrid.languages.ru.agreement import forms
from morphgrid.languages.ru.dictionary import analyses
from morphgrid.languages.ru.numerals import adjective_forms, compound_stem
from morphgrid.languages.ru.ordinals import CARDINAL_ENDINGS, agreeing_form
from morphgrid.languages.ru.quantities import Amount
from morphgrid.languages.ru.tokens import Numbers, Reading, Tokens
from morphgrid.languages.ru.units import LENGTHS

_ADJECTIVES = {
    **{short: f"{noun}ов" for short, noun in LENGTHS.items() if short != "м"},
    "кг": "килограммов", "мл": "миллилитров", "л": "литров", "т": "тонн", "мин": "минутн",
}  # fmt: skip
_SAMPLE_STEMS = ("двух", "трех", "пяти", "шести", "десяти", "сто")
_MEASURING = ("метров", "граммов", "литров", "дюймов", "ваттн", "битн", "долларов", "тысячн", "миллионн")


def read_compound(tokens: Tokens, at: int, amounts: list[Amount], end: int) -> Numbers | None:
    """Read the numbers that end at `end` as the first part of the next word, if they are that."""
    stems = list(map(_stem, amounts))
    if not all(stems) or not (tail := _second_part(tokens, at, end)):
        return None
    if amounts[-1].denominator and amounts[-1].whole > 1:  # двух с половиной литровый
        return stems, tail
    return [*stems[:-1], [stems[-1][0] + tail.words[0]]], tail._replace(words=[])


def _stem(amount: Amount) -> list[str]:
    """Return the amount as the first part of a compound, or no words if it cannot be one."""
    if not 1 <= amount.whole <= 1000 or amount.denominator not in (0, 2 * amount.numerator):
        return []
    if amount.denominator:
        return amount._replace(decimal=False).words("gent", "masc")
    return [compound_stem(amount.whole)]


def _second_part(tokens: Tokens, at: int, end: int) -> Reading | None:
    if tokens[end].text == "%":
        after = end + 1 + tokens.hyphen_at(end + 1)
        is_attached = tokens[after].kind == "word" and tokens[after].glued
        return _adjective(tokens, at, "процентн", tokens[after].key, after + 1) if is_attached else None
    hyphen = tokens.hyphen_at(end)
    end += hyphen
    word, attached = tokens[end], tokens[end].glued
    if hyphen and word.key in _ADJECTIVES:
        return _adjective(tokens, at, _ADJECTIVES[word.key], "", end + 1)
    if word.key in CARDINAL_ENDINGS and attached:  # 4-х комнатный
        attached = tokens.hyphen_at(end + 1)
        end += 1 + attached
        word = tokens[end]
    if word.kind != "word":
        return None
    if attached or word.key.startswith("лети"):  # 50 летие
        # The numeral's ending may be written too: 5-тилетний.
        starts = [0, *(len(ending) for ending in CARDINAL_ENDINGS if word.key.startswith(ending))]
        for start in starts:
            is_counted = not hyphen and forms(word.key[start:]) and not word.key[start:].startswith("лети")
            if _takes_number(word.key[start:]) and not is_counted:
                return Reading([word.spelling[start:]], end + 1)
        return None
    adjectives = forms(word.key, "ADJF")
    if not adjectives or forms(word.key) or not word.text.islower() or not _takes_number(word.key):
        return None
    if "Anum" in adjectives[0].grammemes:  # 1 десятая
        return None
    # An oblique plural is ambiguous: 5 летних месяцев are counted, but 5 летних детей may be aged five.
    may_be_counted = any(form.number == "plur" and form.case != "nomn" for form in adjectives)
    if may_be_counted and not word.key.endswith("е"):
        return None
    return Reading([word.spelling], end + 1)


def _adjective(tokens: Tokens, at: int, stem: str, ending: str, end: int) -> Reading | None:
    words = {form: word for form, word in adjective_forms(stem).items() if word.endswith(ending)}
    if not words:
        return None
    form, sure = agreeing_form(tokens, at, end, words)
    return Reading([words[form]], end, sure=sure)


@lru_cache(maxsize=10_000)
def _takes_number(word: str) -> bool:
    """Return whether the word can follow a numeral in a compound: (пяти)летний, (двух)литровый."""
    if len(word) <= 4:
        return False
    is_adjective = word.endswith(tuple(adjective_forms("").values()))
    is_of_unit = is_adjective and any(part in word for part in _MEASURING)
    return is_of_unit or any(analyses(stem + word) for stem in _SAMPLE_STEMS)
