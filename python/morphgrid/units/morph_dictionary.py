"""A user's morphological dictionary: `word<TAB>morph:TYPE/morph:TYPE`, as in Tikhonov's."""

import re
from collections import Counter
from pathlib import Path

from morphgrid.errors import UserError
from morphgrid.files import read_lines
from morphgrid.languages.base import Language, Morph
from morphgrid.languages.cleaning import decode
from morphgrid.languages.garbled import refuse_garbled

_PREFIXES = {"PREF", "PREFIX"}
_ENDINGS = {"END", "ENDING", "POSTFIX", "AFFIX"}
_STEMS = {"ROOT", "STEM", "SUFF", "SUFFIX", "LINK"}
MORPH_TYPES = _PREFIXES | _STEMS | _ENDINGS | {"HYPH"}
FIELD = re.compile(r'[^\s;,"]+')
_ANALYSIS = re.compile(r"[^:/]*:[a-z]+(/[^:/]*:[a-z]+)*")


def read_morph_dictionary(path: Path, language: Language) -> tuple[dict[str, list[Morph]], int]:
    """Return each word as prefixes, a stem and at most one ending, and the number of skipped entries.

    Headings, a word's later entries and hyphenated words are skipped. No segmenter is given the last.
    """
    cuts: dict[str, list[Morph]] = {}
    skipped, lines = 0, dict(enumerate(read_lines(path, language.encodings), 1))
    refuse_garbled(lines, language, path)
    for number, line in lines.items():
        fields = FIELD.findall(language.plain(decode(line, Counter()).lower()))
        analysis = next(filter(_ANALYSIS.fullmatch, fields), None)
        if not fields or (analysis is None and not cuts):
            skipped += bool(fields)
            continue
        if analysis is None or len(set(fields)) < 2:
            raise UserError(f"{path}:{number}: expected word<TAB>morph:TYPE/morph:TYPE.")
        word = next(field for field in fields if field != analysis)
        morphs = [(text, kind.upper()) for text, kind in (part.split(":") for part in analysis.split("/"))]
        if unknown := {kind for _, kind in morphs} - MORPH_TYPES:
            valid = ", ".join(sorted(MORPH_TYPES))
            raise UserError(f"{path}:{number}: unknown type {min(unknown)}. Use {valid}.")
        if "".join(text for text, _ in morphs) != word:
            raise UserError(f"{path}:{number}: the morphs do not spell '{word}'.")
        if "-" in word or word in cuts:
            skipped += 1
        else:
            cuts[word] = _grouped([morph for morph in morphs if morph[0]])
    if not cuts:
        raise UserError(
            f"{path} has no line of the form word<TAB>morph:TYPE/morph:TYPE. Other forms need `kind: given`."
        )
    return cuts, skipped


def _grouped(morphs: list[tuple[str, str]]) -> list[Morph]:
    """Group typed morphs into prefixes, one stem and one ending: при|ход-ящ|ий-ся."""
    start, end = 0, len(morphs)
    while start < end - 1 and morphs[start][1] in _PREFIXES:
        start += 1
    while start < end - 1 and morphs[end - 1][1] in _ENDINGS:
        end -= 1
    texts = [text for text, _ in morphs]
    ending = [Morph("".join(texts[end:]), "ending")] if end < len(texts) else []
    prefixes = [Morph(text, "prefix") for text in texts[:start]]
    return [*prefixes, Morph("".join(texts[start:end]), "stem"), *ending]
