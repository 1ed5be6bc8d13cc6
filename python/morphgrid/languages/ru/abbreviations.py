"""Abbreviations that need no number before them."""

import re

from morphgrid.grouping import grouped
from morphgrid.languages.ru.agreement import forms, governed, inflect, is_name
from morphgrid.languages.ru.dictionary import analyses
from morphgrid.languages.ru.tokens import Reading, Tokens
from morphgrid.languages.ru.units import NEVER_WORDS

# Written forms are given token by token. These may end a sentence.
_CLOSING = {
    "т . д .": "так далее",
    "т . п .": "тому подобное",
    "и др .": "и другие",
    "и пр .": "и прочее",
    "и проч .": "и прочее",
    "до н . э .": "до нашей эры",
    "н . э .": "нашей эры",
    "с . г .": "сего года",
    "ст . ст .": "старого стиля",
}
# These never end a sentence.
_OPENING = {
    "т . е .": "то есть",
    "т . к .": "так как",
    "т . о .": "таким образом",
    "в т . ч .": "в том числе",
    "напр .": "например",
    "см .": "смотри",
    "ср .": "сравни",
}
_EXPANSIONS = _CLOSING | _OPENING
_PHRASES = grouped(_EXPANSIONS, lambda phrase: phrase.split()[0])

# Words with their middle left out. The rest of the ending is written: пр-т, пр-те, пр-том.
_CONTRACTIONS = {
    "г-н": "господин", "г-ж": "госпож", "д-р": "доктор", "пр-т": "проспект", "пр-кт": "проспект",
    "б-р": "бульвар", "р-н": "район", "о-в": "остров", "п-ов": "полуостров", "ин-т": "институт",
    "ун-т": "университет", "з-д": "завод", "ф-к": "фабрик", "б-к": "библиотек", "изд-в": "издательств",
    "кол-в": "количеств", "хоз-в": "хозяйств", "об-в": "обществ", "м-ц": "месяц",
}  # fmt: skip
_HEADS = frozenset(written.split("-")[0] for written in _CONTRACTIONS)
CONTRACTED = re.compile("-(?i:" + "|".join(rf"(?<=\b{head}-)" for head in sorted(_HEADS)) + ")")
"""Finds the hyphen of every word that may be a contraction."""

# Abbreviated nouns, which are declined. The neighbouring word decides which is meant: с. 5, but с. Горки.
_BEFORE_NUMBER = {
    "№": "номер", "§": "параграф", "т": "том", "с": "страница", "стр": "страница", "гл": "глава",
    "ч": "часть", "п": "пункт", "ст": "статья", "рис": "рисунок", "табл": "таблица", "д": "дом",
    "кв": "квартира", "кн": "книга", "корп": "корпус", "вып": "выпуск",
}  # fmt: skip
_BEFORE_PLACE = {"г": "город", "с": "село", "д": "деревня", "р": "река", "о": "остров", "ст": "станция"}
_BEFORE_PERSON = {
    "г": "господин", "тов": "товарищ", "проф": "профессор", "акад": "академик", "кн": "князь", "гр": "граф",
    "ген": "генерал",
}  # fmt: skip
_BEFORE_CAPITAL = {
    "ул": "улица", "просп": "проспект", "пер": "переулок", "пл": "площадь", "наб": "набережная",
    "пос": "посёлок", "дер": "деревня", "оз": "озеро",
}  # fmt: skip
_AFTER_ADJECTIVE = {"ул": "улица", "обл": "область", "губ": "губерния", "пер": "переулок", "пл": "площадь"}
_ALSO_WORDS = frozenset({"рис", "ген", "губ", "о", "им", "ок"})
_UNREADABLE = frozenset(
    {"изд", "соч", "собр", "полн", "коммент", "прим", "примеч", "ред", "спб", "тт", "гг", "вв", "св", "др",
     "англ", "реж", "пр", "проч", "хр", "ед", "руб", "коп", "тыс", *"бвгджзклмнпрстфхцчшщ"}
).union(_BEFORE_NUMBER, _BEFORE_PERSON, _BEFORE_CAPITAL, _AFTER_ADJECTIVE) - _ALSO_WORDS  # fmt: skip

DOTTED = (_UNREADABLE | _ALSO_WORDS | frozenset(_PHRASES)) - {"и", "до"}
"""Every word that may be an abbreviation when a dot follows it."""
FIRST_TOKENS = DOTTED | frozenset(_PHRASES) | _HEADS | {"No"}


def read_abbreviation(tokens: Tokens, at: int) -> Reading | None:
    """Read the abbreviation at `at` in full, or return None if it is not one that can be read."""
    key = tokens[at].key
    if tokens.hyphen_at(at - 1):  # да-с.
        return None
    if tokens.hyphen_at(at + 1):
        return _read_contraction(tokens, at)
    if key == "No":
        return Reading(["номер"], at + 1) if tokens[at + 1].kind == "number" else None
    for phrase in _PHRASES.get(key, ()):
        written = [tokens[at + offset].key for offset in range(len(phrase.split()))]
        if written == phrase.split() and not _are_initials(tokens, at, written):
            return Reading(_EXPANSIONS[phrase].split(), at + len(written), phrase in _CLOSING)
    if key not in ("№", "§") and tokens[at + 1].text != ".":
        return None
    end = at + (1 if key in ("№", "§") else 2)
    if key == "ок" and tokens[end].kind == "number":
        return Reading(["около"], end, False)
    if key == "им" and forms(tokens[at - 1].key) and _is_surname(tokens, end):
        return Reading(["имени"], end, False)
    if key in _AFTER_ADJECTIVE and tokens[at - 1].text.istitle():
        cases = [form.case for form in forms(tokens[at - 1].key, "ADJF") if form.number == "sing"]
        allowed = [case for case in governed(tokens, at - 1) if case in cases] or cases
        if allowed:
            return Reading([inflect(_AFTER_ADJECTIVE[key], allowed[0], "sing")], end)
    if lemma := _noun(tokens, at, end):
        return Reading([inflect(lemma, _noun_case(tokens, at, end, lemma), "sing")], end, False)
    return None


def is_unreadable(tokens: Tokens, at: int) -> bool:
    """Return whether an initial, or an abbreviation that could not be read, stands here."""
    token = tokens[at]
    if token.key in NEVER_WORDS or (token.key == "пр" and tokens.hyphen_at(at + 1)):
        return True
    if token.key in ("род", "ум", "тел") and tokens[at + 1].text == "." and token.text.islower():
        return tokens[at + 2].kind == "number"  # род. 5 мая
    if tokens[at + 1].text != "." or not tokens[at + 1].glued or tokens.hyphen_at(at - 1):
        return False
    if len(token.text) == 1 and token.text.isupper():
        return token.key != "я" or _is_surname(tokens, at + 2)
    if token.key in ("ж", "б") and tokens[at - 1].kind == "word":  # a particle in что ж., but not in на ж. д.
        return tokens[at + 2].text[:1].islower() or tokens[at + 2].kind == "number"
    return token.key in _UNREADABLE


def _read_contraction(tokens: Tokens, at: int) -> Reading | None:
    written = f"{tokens[at].key}-{tokens[at + 2].key}"
    for short, stem in _CONTRACTIONS.items():
        if written.startswith(short) and analyses(word := stem + written.removeprefix(short)):
            is_ending = len(written) - len(short) <= 3 and not tokens.hyphen_at(at + 3)
            return Reading([word], at + 3, False) if is_ending else None
    return None


def _are_initials(tokens: Tokens, at: int, written: list[str]) -> bool:
    """Return whether the letters are initials: Т. К. Иванов is not "так как Иванов"."""
    return written[1:2] == ["."] and len(written) > 2 and tokens[at + 2].text.isupper()


def _is_surname(tokens: Tokens, at: int) -> bool:
    token = tokens[at]
    is_initial = len(token.text) == 1 and tokens[at + 1].text == "."
    return token.text.istitle() and (is_initial or any("Surn" in form.grammemes for form in forms(token.key)))


def _noun(tokens: Tokens, at: int, end: int) -> str | None:
    token, after = tokens[at], tokens[end]
    if after.kind == "number" or (after.kind == "foreign" and set(after.text) <= set("IVX")):
        return _BEFORE_NUMBER.get(token.key)
    if not after.text[:1].isupper() or (len(token.text) == 1 and token.text.isupper()):
        return None
    if token.key in _BEFORE_PLACE and any("Geox" in form.grammemes for form in forms(after.key)):
        return _BEFORE_PLACE[token.key]
    if token.key in _BEFORE_PERSON and (is_name(after.key) or _is_surname(tokens, end)):
        return _BEFORE_PERSON[token.key]
    return _BEFORE_CAPITAL.get(token.key)


def _noun_case(tokens: Tokens, at: int, end: int, lemma: str) -> str:
    # Before a place, в and на usually say where, so the accusative is tried last: на ул. Ленина.
    cases = sorted(governed(tokens, at), key=lambda case: case == "accs")
    if lemma in _BEFORE_PERSON.values() or lemma == "город":
        own = [form.case for form in forms(tokens[end].key) if form.number == "sing"]
        if not cases and own and own[0] == "nomn" and lemma == "город" and forms(tokens[at - 1].key):
            return "gent"  # жители г. Москва
        cases = [case for case in cases if case in own] or cases or own
    return cases[0] if cases else "nomn"
