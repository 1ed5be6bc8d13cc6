"""A user's morphological dictionary: `word<TAB>morph:TYPE/morph:TYPE`, as in Tikhonov's."""

import re
from collections import Counter
from pathlib import Path

from morphgrid.errors import UserError
from morphgrid.files import read_lines
from morphgrid.languages.base import Language, Morph
from morphgrid.languages.cleaning import decode

_PREFIXES = {"PREF", "PREFIX"}
_ENDINGS = {"END", "ENDING", "POSTFIX", "AFFIX"}
_STEMS = {"ROOT", "STEM", "SUFF", "SUFFIX", "LINK"}
_TYPES = _PREFIXES | _STEMS | _ENDINGS | {"HYPH"}
_MORPH = re.compile(r"\s*([^:]*?)\s*:\s*(\w+)\s*")


def read_morph_dictionary(path: Path, language: Language) -> tuple[dict[str, list[Morph]], int]:
    """Each word as prefixes, one stem and at most one ending; and how many entries were passed over.

    Those are hyphenated words, which never reach a segmenter whole, and a word's later entries.
    """
    cuts: dict[str, list[Morph]] = {}
    passed_over = 0
    for number, line in enumerate(read_lines(path, language.encodings), 1):
        if not line.strip():
            continue
        word, *analysis = language.plain(decode(line, Counter()).lower()).split(maxsplit=1)
        parts = [_MORPH.fullmatch(part) for part in "".join(analysis).split("/")]
        morphs = [(part[1], part[2].upper()) for part in parts if part]
        if len(morphs) < len(parts):
            raise UserError(f"{path}:{number}: expected word<TAB>morph:TYPE/morph:TYPE.")
        if unknown := {kind for _, kind in morphs} - _TYPES:
            raise UserError(f"{path}:{number}: unknown type {min(unknown)}. Use {', '.join(sorted(_TYPES))}.")
        if "".join(text for text, _ in morphs) != word:
            raise UserError(f"{path}:{number}: the morphs do not spell '{word}'.")
        if "-" in word or word in cuts:
            passed_over += 1
        else:
            cuts[word] = _grouped([morph for morph in morphs if morph[0]])
    return cuts, passed_over


def _grouped(morphs: list[tuple[str, str]]) -> list[Morph]:
    """All between the leading prefixes and the closing inflection is the stem: при|ход-ящ|ий-ся."""
    start, end = 0, len(morphs)
    while start < end - 1 and morphs[start][1] in _PREFIXES:
        start += 1
    while start < end - 1 and morphs[end - 1][1] in _ENDINGS:
        end -= 1
    texts = [text for text, _ in morphs]
    ending = [Morph("".join(texts[end:]), "ending")] if end < len(texts) else []
    return [
        *(Morph(text, "prefix") for text in texts[:start]),
        Morph("".join(texts[start:end]), "stem"),
        *ending,
    ]
