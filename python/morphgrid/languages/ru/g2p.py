"""From a word with known stress and ё to the phones of each letter.

Rules rewrite the word one symbol for one letter. An upper-case vowel is stressed, an upper-case consonant
is palatalised, and `_` is silent. What remains as я, ю, е, ё or ї at the end is j and a vowel.
"""

from collections.abc import Sequence
from typing import NamedTuple

from morphgrid.languages.base import Letters
from morphgrid.languages.rewrite import Rewriter, Rule
from morphgrid.languages.ru.phones import PAIRED
from morphgrid.languages.ru.respelling import RESPELLING


class Reading(NamedTuple):
    """A word with its ё written, and the index of its stressed letter (-1 for none). ё is always stressed."""

    spelling: str
    stress: int


_each = " ".join


_PAIRED = "".join(PAIRED)
_STRESSED = "АЕЁИОУЫЭЮЯЇ"
_CONSONANT = f"[{_PAIRED}{_PAIRED.upper()}жшцчщй]"
_PRETONIC = f"[^#]*[{_STRESSED}]"
_VOICELESS = "пфктсшхцчщ"
_OBSTRUENTS_OR_SILENT = f"[бвгдзж{_VOICELESS}ьъ_]*"

_SOUND_RULES = [
    # The last obstruent of a cluster decides its voicing, and the end of a word devoices: лодка, просьба,
    # дуб. The letter в is assimilated like the others, but voices nothing: вход, свой, к вдове.
    Rule(_each("бвгдзж"), _each("пфктсш"), right=f"[бвгдзжьъ_]*[{_VOICELESS}#]"),
    Rule(_each("пфктсш"), _each("бвгдзж"), right=f"{_OBSTRUENTS_OR_SILENT}[бгдзж]"),
    # Clusters that merge, onto their last letter: сшить, сжечь, счёт, лётчик, отца, детский.
    Rule("сш зж", "_ш _ж"),
    Rule("сч шч сщ", "_щ _щ _щ"),
    Rule("тч тц", "_ч _ц"),
    Rule("тс", "ц_", right="[кт]"),
    # A doubled consonant is one phone: касса, оттуда.
    *(Rule(letter, "_", right=letter) for letter in _PAIRED + "жшцчщ"),
    # ж, ш and ц are always plain: жить, цирк, жена.
    Rule(_each("иИ"), _each("ыЫ"), left="[жшц]"),
    Rule("е", "ы", left="[жшц]", right="[^#]"),
    # Palatalisation before a front vowel or ь, then by assimilation: мостик, зонтик, женщина.
    Rule(_each(_PAIRED), _each(_PAIRED.upper()), right="[еёиюяЕЁИЮЯь]"),
    Rule(_each("сзн"), _each("СЗН"), right="_?[ТД]"),
    Rule(_each("сз"), _each("СЗ"), right="_?Н", unless="#"),
    Rule("н", "Н", right="_?[чщ]"),
    # A vowel letter holds j only at the start of a word, or after a vowel or sign: яма, моя, чьи, бульон.
    Rule(_each("еЕЁюЮяЯ"), _each("эЭОуУаА"), left=_CONSONANT),
    Rule(_each("иИО"), _each("їЇЁ"), left="ь"),
    # After a palatalised consonant or j, unstressed а and е sound as и (часы, пятак, язык, весна), except
    # that а survives after the stress (дядя, видят) and е at the end of a word (поле).
    Rule("а", "и", left=f"[{_PAIRED.upper()}чщ]", right=_PRETONIC),
    Rule("э", "и", left=f"[{_PAIRED.upper()}чщй]", right="[^#]"),
    Rule("я", "ї", right=_PRETONIC),
    Rule("е", "ї", right="[^#]"),
]

_PHONES: dict[str, tuple[str, ...]] = {
    **{letter: (name,) for letter, name in PAIRED.items()},
    **{letter.upper(): (name + "j",) for letter, name in PAIRED.items()},
    "ж": ("zh",), "ш": ("sh",), "ц": ("c",), "ч": ("ch",), "щ": ("sch",), "й": ("j",),
    "А": ("a1",), "Э": ("e1",), "И": ("i1",), "О": ("o1",), "У": ("u1",), "Ы": ("y1",),
    "а": ("a0",), "э": ("e0",), "и": ("i0",), "о": ("a0",), "у": ("u0",), "ы": ("y0",),
    "Я": ("j", "a1"), "Е": ("j", "e1"), "Ї": ("j", "i1"), "Ё": ("j", "o1"), "Ю": ("j", "u1"),
    "я": ("j", "a0"), "е": ("j", "e0"), "ї": ("j", "i0"), "ю": ("j", "u0"),
    "ь": (), "ъ": (), "_": (),
}  # fmt: skip

_respell = Rewriter(RESPELLING)
_sound = Rewriter([Rule("ё", "Ё"), *_SOUND_RULES])


def transcribe(readings: Sequence[Reading]) -> list[Letters]:
    """Return the phones of each letter of each reading."""
    respelt = _respell([reading.spelling for reading in readings])
    stressed = [
        word if at < 0 else word[:at] + word[at].upper() + word[at + 1 :]
        for word, (_, at) in zip(respelt, readings, strict=True)
    ]
    return [tuple(map(_PHONES.__getitem__, word)) for word in _sound(stressed)]
