"""Running Polish text as the words that a reader would say."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from morphgrid.languages.capitals import recased
from morphgrid.languages.cleaning import ANNOTATION, GAP, Unread, decode, leave_out, refuse_lost, strip_marks
from morphgrid.languages.pl.abbreviations import FIRST_TOKENS, UNITS, read_abbreviation
from morphgrid.languages.pl.dictionary import is_abbreviation, is_known
from morphgrid.languages.pl.foreign import is_foreign, passages
from morphgrid.languages.pl.government import governed
from morphgrid.languages.pl.initialisms import spelling_out
from morphgrid.languages.pl.numbers import read_minus, read_number, read_roman
from morphgrid.languages.pl.numerals import roman
from morphgrid.languages.pl.orthography import IN_OLD_TEXT, is_there_is_not, modernise
from morphgrid.languages.pl.reading import Reading
from morphgrid.languages.pl.verbatim import verbatim
from morphgrid.languages.unsure import Unsure

_MARKS = frozenset(""",;:()[]{}«»„“”‘‚‹›"'`*_—–―‒•-/""")
_CLAUSE_ENDS = frozenset(",;:()—–―‒•-")
_MINUS = "\N{MINUS SIGN}"
_LONGEST_CLAUSE = 10
_TOKEN = re.compile(
    r"[A-ZĆŁŚŹŻ][A-Za-zĆŁŚŹŻ]?[A-ZĆŁŚŹŻ]+-(?:u|ie|em|owi|ów|y|ach|ami|om|a|ą|ę|e?cie|ow[a-ząę]{1,6})\b"
    r"|[^\W\d_²³][^\W_²³]*(?:['\u0300-\u036f]+[^\W_]+)*[\u0300-\u036f]*"
    r"|[0-9]{1,3}(?: [0-9]{3})+(?![0-9])(?:,[0-9]+)?"
    r"|[0-9]+(?:-[0-9]+){2,}|[0-9]+(?:[.,:/][0-9]+)*(?:-?[^\W\d_²³]\w*)?|[.!?…]+|\S"
)
_LOOK_AHEAD = [""] * 12
_is_polish = re.compile("[a-ząćęłńóśźż ]+").fullmatch
_has_vowel = re.compile("[aąeęioóuy]").search
_LOOK_ALIKES = str.maketrans("аеорсухіАВЕКМНОРСТХ", "aeopcyxiABEKMHOPCTX")
_DIGIT = re.compile("[0-9]")
_UNIT = "|".join(short for short in UNITS if short.isalpha())
# These rules split and reorder what is written so that it matches what is said: 5km, m2, $5, -5°, 2020-05-03.
# A row has a quick pattern that any match needs, the full pattern, and its replacement.
_SPACED = [
    (re.compile(trigger), re.compile(old), new)
    for trigger, old, new in (
        ("[0-9][^ 0-9.,]", rf"(?<=[0-9])((?:{_UNIT}|r)[23]?)\b", r" \1"),
        ("m[23]", r"(?<=[0-9] )([kc]?m)([23])\b", r"\1 \2"),
        ("[$€£]", r"([$€£]) ?([0-9]+(?:[.,][0-9]+)*(?: (?:tys\.|mln|mld))?)", r"\2 \1"),
        ("−", r"(?<![\w.,])(?<![0-9] )−(?=[0-9])", " minus "),
        ("−", r"(?<=[0-9])−|(?<=[0-9] )−", "-"),
        # Between numbers a hyphen makes a range, and at the start of a line it opens a list's item.
        ("[-–][0-9]", r"(?:(?<=[^0-9%.] )|(?<=[(=]))[-–](?=[0-9])", _MINUS),
        ("°|stop", r"(?<![\w.,])[-–](?=[0-9,]+ ?(?:°|stop))", _MINUS),
        ("%[-ow]", r"(?<=[0-9]) ?%-?(?:o?w)?(y|a|ą|e|ej|ego|emu|ym|ych|ymi)\b", r"-procentow\1"),
        (r"\+", r"\+ ?(?=[0-9])", " plus "),
        ("-[01]", r"\b([12][0-9]{3})-([01][0-9])-([0-3][0-9])\b", r"\3.\2.\1"),
    )
]
_NOTE = re.compile(r"(?i)[(\[](?:(?:franc|fr|niem|ang|łac|wł|ros|gr)\.|przyp\.[^()\[\]]{0,60})[)\]]")
_HEADING = re.compile(
    r"^\s*+(?:(?:[0-9]{1,3}|[IVXL]+)[.)]|(?:[0-9]+|[IVXL]+)\s*$)(?![0-9]|\s*[a-ząćęłńóśźż])"
)
_KEPT_IN_CAPITALS = re.compile(
    r"(?:[IVXL]{2,}|[VX]|USD|EUR|(?<=°)C)\b"
    r"|I(?=\.(?!\.)| WIEK(?:|U|IEM)\b| W\.)"  # elsewhere it is the conjunction, unless it ends a heading
    r"|(?:(?<=AKT )|(?<=SCENA )|(?<=ROZDZIAŁ )|(?<=TOM )|(?<=CZĘŚĆ ))I$"
    rf"|(?!(?:{'|'.join(short.upper() for short in (*UNITS, *FIRST_TOKENS) if short.islower())})\b)"
    r"[^\W\dAĄEĘIOÓUY]{2,}\b"  # an acronym: PKP
    r"|(?<!-)[AOUZ]\.|(?<![IVX] )W\."  # an initial, though a word too
    r"|\w*[А-ЯІ]"  # some Cyrillic letters look Latin only as capitals
)
_BEFORE_LETTERS = frozenset({"oś", "osi", "zmienna", "zmiennej", "litera", "litery", "i", "oraz", "="})
_MODERNISED = "old spelling (modernised)"
_SHORT = frozenset({"r", "w", "e", "d", "p", "itd", "itp", "etc", "br", "bm", "kw", "sześc", "jw", *UNITS})


class _Token(NamedTuple):
    kind: str
    """One of word, old, old or name, unknown, end and mark, or else why the token cannot be read."""
    words: tuple[str, ...] = ()
    special: bool = False
    """Whether its neighbours may change its reading."""
    foreign: bool = False


def sentences(paragraph: str, left_out: Counter[str]) -> Iterator[list[str]]:
    """Normalise running text. See `Language.sentences`."""
    unread: list[Unread] = []
    text = leave_out(_clean(paragraph, left_out, unread), "bare number", _HEADING, GAP, unread)
    found = _read(text, unread, is_transcript=False, caseless=paragraph.islower())
    left_out.update(cause for cause, _ in unread)
    return iter(found)


def transcript(text: str) -> list[str]:
    """Normalise one utterance. Foreign words and doubtful readings stay, as `Unsure` words."""
    unread: list[Unread] = []
    cleaned = leave_out(_clean(text, Counter(), unread), "annotation", ANNOTATION, GAP, unread)
    found = _read(cleaned, unread, is_transcript=True, caseless=text.islower())
    refuse_lost(unread, "Polish words, or remove it", _MODERNISED)
    return [word for sentence in found for word in sentence]


def _clean(text: str, counts: Counter[str], unread: list[Unread]) -> str:
    text = recased(strip_marks(decode(text, counts), unread), _KEPT_IN_CAPITALS, _is_name)
    if "(" in text or "[" in text:
        text = leave_out(text, "editor's note", _NOTE, GAP, unread)
    if _DIGIT.search(text):
        for trigger, pattern, new in _SPACED:
            text = pattern.sub(new, text) if trigger.search(text) else text
    return text


@lru_cache(maxsize=100_000)
def _is_name(word: str) -> bool:
    """Return whether the word may be a name or an acronym: the dictionary lacks it in lower case."""
    return word not in UNITS and word not in FIRST_TOKENS and len(word) > 1 and not is_known(word)


@lru_cache(maxsize=600_000)
def _classify(token: str) -> _Token:
    if token[0] in ".!?…":
        return _Token("end")
    if token in _MARKS:
        return _Token("mark")
    if token[0].isalpha() and "-" in token:
        return _inflected_acronym(token.lower())
    if not token[0].isalpha():
        return _Token("number" if token[0].isdigit() else "symbol", special=True)
    if _DIGIT.search(token):
        return _Token("number")
    spelt = token if _is_polish(token.lower()) else _respelt(token)
    word = spelt.lower()
    special = (
        word in FIRST_TOKENS
        or word in IN_OLD_TEXT
        or word in ("niema", "niemi", "y")
        or (token.isupper() and roman(token) is not None)
    )
    if len(word) == 1 and word not in "aiouwz":
        return _Token("initial", special=special)
    modern = None
    if _is_polish(word.replace("é", "e").replace("á", "a")):
        modern = modernise(spelt)
    if not _is_polish(modern[0] if modern else word):
        return _Token("foreign word", foreign=True)
    if modern is None or (is_foreign(token) and modern[0] != word):
        return _Token("unknown", (word,), True, is_foreign(token))
    if modern[0] == word:
        may_be_short = token.isupper() if len(word) == 1 else not _has_vowel(word)
        return _Token("word", (word,), special or may_be_short)
    return _Token("old" if modern[1] or token.islower() else "old or name", tuple(modern[0].split()), special)


def _respelt(token: str) -> str:
    """Remove apostrophes and stress marks, and make Cyrillic look-alikes among Latin letters Latin."""
    return re.sub("['\u0301]", "", token.translate(_LOOK_ALIKES) if re.search("[a-zA-Z]", token) else token)


def _inflected_acronym(token: str) -> _Token:
    """Classify an acronym with an ending. ZUS-ie is read as one word, but PRL-u cannot be spelt as said."""
    acronym, ending = token.split("-")
    is_word = _is_polish(acronym) and _has_vowel(acronym) and spelling_out(acronym) in ("never", "also")
    return _Token("word", (acronym + ending,)) if is_word and "cie" not in ending else _Token("abbreviation")


def _with_names(tokens: list[str], classes: list[_Token]) -> list[_Token]:
    """Reclassify old spellings that may be lower-cased names (zakopanem), unless some word is surely old."""
    pairs = zip(tokens, classes, strict=True)
    as_names = [_classify(token.capitalize()) if one.kind == "old" else one for token, one in pairs]
    if any(one.kind == "old" for one in as_names):
        return classes
    return [one if name.kind == "old or name" else name for one, name in zip(classes, as_names, strict=True)]


def _read(text: str, unread: list[Unread], is_transcript: bool, caseless: bool) -> list[list[str]]:
    """Return the sentences of a cleaned text.

    In running text, what cannot be read is added to `unread` and cuts its sentence. In a transcript, it stays
    as `Unsure` words.
    """
    tokens = _TOKEN.findall(text)
    classes = list(map(_classify, tokens))
    if caseless:
        classes = _with_names(tokens, classes)
    foreign: set[int] = set()
    if not is_transcript and (seeds := [at for at, one in enumerate(classes) if one.foreign]):
        foreign = passages(tokens, [one.kind in ("unknown", "foreign word") for one in classes], seeds)
    is_old = "old" in [one.kind for one in classes]
    tokens += _LOOK_AHEAD
    found: list[list[str]] = [[]]
    sentence, end, clause_start = found[0], 0, 0
    for at, (kind, words, special, _) in enumerate(classes):
        if at < end:
            continue
        if kind == "mark":
            clause_start = len(sentence) if tokens[at] in _CLAUSE_ENDS else clause_start
            continue
        if kind == "word" and not special and not foreign:
            sentence += words
            continue
        token, cause = tokens[at], ""
        if at in foreign:
            cause = "foreign word"
        elif special and (reading := _read_special(tokens, at, _clause(sentence, clause_start), is_old)):
            end = reading.end
            if reading.sure or is_transcript:
                sentence += reading.words if reading.sure else map(Unsure, reading.words)
            else:
                is_short = token.lower() in FIRST_TOKENS and token != "I"
                cause = "doubtful abbreviation" if is_short else "doubtful number"
        elif kind in ("word", "unknown"):
            if special and (cause := _unreadable(tokens, at)):
                end = at + 1 + (tokens[at + 1] == ".")
            else:
                sentence += words
        elif kind == "old or name" and sentence and not is_old and _is_polish(token.lower()):
            sentence.append(token.lower())
        elif words:
            sentence += words
            unread.append((_MODERNISED, token))
        elif kind == "end":
            if sentence and _ends_sentence(tokens, at):
                found.append(sentence := [])
                clause_start = 0
        else:
            cause = kind
        if cause and is_transcript:
            sentence += map(Unsure, verbatim(token))
        elif cause:
            unread += [(cause, token)] * (token != GAP)
            found.append(sentence := [])
            clause_start = 0
    return [words for words in found if words]


def _clause(sentence: list[str], start: int) -> list[str]:
    return sentence[max(start, len(sentence) - _LONGEST_CLAUSE) :]


def _read_special(tokens: list[str], at: int, clause: list[str], is_old: bool) -> Reading | None:
    token = tokens[at]
    word = token.lower()
    if token[0].isdigit():
        return read_number(tokens, at, clause)
    if token == _MINUS:
        return read_minus(tokens, at, clause) if tokens[at + 1][:1].isdigit() else Reading([], at + 1)
    if word in FIRST_TOKENS and (reading := read_abbreviation(tokens, at, clause)):
        return reading
    if word == "niema" and is_there_is_not(tokens[at - 1], tokens[at + 1], is_old):
        return Reading(["nie", "ma"], at + 1)
    # The old conjunction, but not the letter: oś y.
    if word == "y" and tokens[at + 1].isalpha() and (is_old or tokens[at - 1] not in _BEFORE_LETTERS):
        return Reading(["i"], at + 1)
    if word == "niemi" and governed(clause):
        return Reading(["nimi"], at + 1)
    if word in IN_OLD_TEXT and is_old:
        return Reading(IN_OLD_TEXT[word].split(), at + 1)
    return read_roman(tokens, at, clause) if token.isupper() else None


def _unreadable(tokens: list[str], at: int) -> str:
    """Return why a word in Polish letters cannot be read as it is written, or "" if it can."""
    token = tokens[at]
    if len(token) == 1:
        return "initial" if tokens[at + 1] == "." and token.isupper() else ""
    if roman(token) and not set(token) - set("IVXL"):
        return "number"
    # Capitals are spelt out (PKP), but a reader would say km and sierż. in full.
    dotted = tokens[at + 1] == "."
    is_short = (dotted or not _has_vowel(token.lower())) and not token.isupper()
    is_unit = tokens[at - 1][:1].isdigit() and not _has_vowel(token.lower())
    return "abbreviation" if is_short and (is_unit or is_abbreviation(token.lower(), dotted)) else ""


def _ends_sentence(tokens: list[str], at: int) -> bool:
    """Return whether a mark ends its sentence. Before a small letter it may not: „Kto?” — spytał, r. rano."""
    after = at + 1
    while tokens[after] in _MARKS:
        after += 1
    full_stop = tokens[at] == "." and tokens[at - 1] not in _SHORT and not tokens[at - 1].isdigit()
    return full_stop or not tokens[after][:1].islower()
