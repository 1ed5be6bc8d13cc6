"""The phone set of Zablotskiy and Sidorov: 18 plain and 18 palatalised consonants, and 11 vowels.

A final j marks palatalisation; 1 marks a stressed vowel and 0 an unstressed one.
"""

PAIRED = {
    "б": "b", "в": "v", "г": "g", "д": "d", "з": "z", "к": "k", "л": "l", "м": "m",
    "н": "n", "п": "p", "р": "r", "с": "s", "т": "t", "ф": "f", "х": "h",
}  # fmt: skip
"""The letters that have both a plain and a palatalised sound, with the name of the plain one."""

_PLAIN_IPA = {name: {"g": "ɡ", "h": "x"}.get(name, name) for name in PAIRED.values()}
_CONSONANTS = {
    **_PLAIN_IPA,
    "zh": "ʐ", "sh": "ʂ", "c": "t͡s",
    **{name + "j": ipa + "ʲ" for name, ipa in _PLAIN_IPA.items()},
    "ch": "t͡ɕ", "sch": "ɕː", "j": "j",
}  # fmt: skip
_VOWELS = [
    {"a1": "ˈa", "a0": "ɐ"},
    {"e1": "ˈe", "e0": "e"},
    {"i1": "ˈi", "i0": "ɪ"},
    {"o1": "ˈo"},
    {"u1": "ˈu", "u0": "ʊ"},
    {"y1": "ˈɨ", "y0": "ɨ"},
]

PHONE_GROUPS: list[list[str]] = [[name] for name in _CONSONANTS] + [list(forms) for forms in _VOWELS]
IPA: dict[str, str] = _CONSONANTS | {name: ipa for forms in _VOWELS for name, ipa in forms.items()}
