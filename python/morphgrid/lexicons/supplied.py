"""A user's lexicon in Kaldi's form (a word, perhaps a probability, then its phones) or GlobalPhone's."""

import re
from collections import defaultdict
from pathlib import Path

from morphgrid.corpora.speech_formats.globalphone_dictionary import parse_entry
from morphgrid.errors import UserError
from morphgrid.files import read_lines
from morphgrid.languages.base import Language

Lexicon = dict[str, dict[tuple[str, ...], float]]

_VARIANT_NUMBER = re.compile(r"\(\d+\)$")
_PROBABILITY = re.compile(r"\d*\.\d+(e-\d+)?|1|\de-\d+")
_NOT_A_WORD = re.compile(r"[<\[!{+#].*")  # <unk>, [noise], !SIL
_RESERVED_PHONE = re.compile(r"sil|spn|<eps>|#.*")


def read_lexicon(path: Path, language: Language) -> tuple[Lexicon, list[str]]:
    """Pronunciations by plain word, and the headwords that are not one word of the language."""
    lexicon: Lexicon = defaultdict(dict)
    left_out = []
    for number, line in enumerate(read_lines(path, language.encodings), 1):
        if not line.strip():
            continue
        if entry := parse_entry(line, language.code.upper()):
            (headword, phones, is_speech), probability = entry, 1.0
            if not is_speech:
                left_out.append(headword)
                continue
        elif "{{" in line:
            raise UserError(f"{path}:{number}: expected a word and its phones, each in braces.")
        else:
            headword, *phones = line.split()
            probability = float(phones.pop(0)) if phones and _PROBABILITY.fullmatch(phones[0]) else 1.0
        if not phones or probability <= 0:
            raise UserError(f"{path}:{number}: expected a word, perhaps a probability above 0, and phones.")
        word = _plain_word(_VARIANT_NUMBER.sub("", headword), language)
        if word is None:
            left_out.append(headword)
        elif reserved := next(filter(_RESERVED_PHONE.fullmatch, phones), None):
            raise UserError(f"{path}:{number}: the phone name '{reserved}' is reserved. Rename it.")
        else:
            lexicon[word][tuple(phones)] = probability
    if not lexicon:
        raise UserError(f"{path}: no entry is a word of the language '{language.code}'.")
    return dict(sorted(lexicon.items())), left_out


def _plain_word(headword: str, language: Language) -> str | None:
    if _NOT_A_WORD.fullmatch(headword) or any(map(str.isdigit, headword)):
        return None
    try:
        words = language.transcript(headword)
    except UserError:
        return None
    return language.plain(words[0]) if len(words) == 1 else None
