"""The words in which numbers and dates are read out."""

from morphgrid.languages.base import Language
from morphgrid.languages.readings import readings

_VALUES = [*range(21), *range(30, 100, 10), *range(100, 1000, 100)]
_SCALES = [count * 1000**power for count in (1, 2, 5) for power in (1, 2, 3)]
NOUNS_AFTER_NUMBERS = {
    "ru": "год года году годом годы годов годах января февраля марта апреля мая июня июля августа сентября "
    "октября ноября декабря целых целая часов минут процента процентов",
    "pl": "rok roku rokiem stycznia lutego marca kwietnia maja czerwca lipca sierpnia września października "
    "listopada grudnia przecinek procent",
}


def number_words(language: Language) -> set[str]:
    """Return the plain forms of the numerals, with the nouns of a date, where the language's are known."""
    numerals = (reading for value in _VALUES + _SCALES for reading in readings(language.code, str(value)))
    return set(map(language.plain, " ".join([*numerals, NOUNS_AFTER_NUMBERS.get(language.code, "")]).split()))
