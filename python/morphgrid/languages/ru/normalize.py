"""Running Russian text as the words that a reader would say."""

import re
from collections import Counter
from collections.abc import Iterator

from morphgrid.languages.capitals import recased
from morphgrid.languages.cleaning import ANNOTATION, GAP, Unread, decode, leave_out, refuse_lost, strip_marks
from morphgrid.languages.ru import abbreviations
from morphgrid.languages.ru.agreement import is_likely_name
from morphgrid.languages.ru.guesses import guess
from morphgrid.languages.ru.numbers import read_number, read_roman
from morphgrid.languages.ru.orthography import is_pre_reform, modern_form
from morphgrid.languages.ru.tokens import PUNCTUATION, SENTENCE_END, Reading, Tokens, tokenize
from morphgrid.languages.ru.units import NEVER_WORDS, is_scale, read_unit
from morphgrid.languages.unsure import Unsure

_UNUSUAL = re.compile(rf"[^а-щы-яёА-ЩЫ-ЯЁ\s{PUNCTUATION.replace(chr(39), '')}](?!(?<=[ъЪ])[еёюяЕЁЮЯ])")
# An initial, or a Roman numeral in Cyrillic.
_SHORTENED = re.compile(r"\.(?<=\b[А-ЯЁ]\.)|Х(?<!\wХ)Х*\b")
# In a transcript these signs are removed, so that an address is read as foreign words.
_ADDRESS_SIGN = re.compile("(?:https?|ftp)://|@")
_LOST = re.compile("\N{REPLACEMENT CHARACTER}")
# A table for Windows-1251 bytes. It lower-cases letters, keeps byte 0 and makes all else a space.
_WORDS_ONLY = re.sub("[^а-яё\0]", " ", bytes(range(256)).decode("cp1251", "replace").lower()).encode("cp1251")
_END = re.compile(f"({SENTENCE_END})")

_LANGUAGES = "франц|фр|нем|англ|лат|итал|ит|греч|исп|польск|укр|тюрк|татарск|евр|церк|устар|нрзб"
_NOTE = re.compile(
    rf"(?i)[(\[](?:(?:[а-я]+\.[ -]?)?(?:{_LANGUAGES})\.|нрзб|прим(?:еч)?\.[^()\[\]]{{0,60}})[)\]]"
)
_DIGIT_OR_ROMAN = re.compile("[0-9IVX]")
# Numbers that are written but not read aloud, such as a heading's or a footnote's, with their replacements.
_SILENT_NUMBERS = [
    (cause, re.compile(pattern), replacement)
    for cause, pattern, replacement in (
        ("bare number", r"(?m)^[^\S\n]*+[(\[]?(?:[0-9]+(?:\.[0-9]+)*|[IVXLC]+)[.)\]]*+[^\S\n]*+$", GAP),
        (
            "bare number",
            r"^\s*+(?:[0-9]{1,3}(?:\.[0-9]{1,2})*|[IVXLC]+)(?:[.)](?![0-9])|(?=\s++[«\"]?[А-ЯЁ][а-яё ]))",
            GAP,
        ),
        ("bare number", "[0-9]\u20e3", GAP),  # an emoji keycap
        ("footnote mark", r"(?<=[а-яё»])\([0-9]{1,3}\)", " "),
        ("bare number", r"(?<=[,;:] )[0-9]{1,2}\)|(?<=, и )[0-9]{1,2}\)|\([0-9][0-9\s,;.–—-]*+\)", GAP),
        ("number", r"(?:\+7|\b8) ?\(?[0-9]{3}\)?[ -]?[0-9]{3}[ -]?[0-9]{2}[ -]?[0-9]{2}\b", GAP),
        (
            "footnote mark",
            r"(?:(?<=[а-яё]{4})|(?<=[а-яё]{5}[.,!?])|(?<=[а-яё!?.]»))[0-9]{1,3}(?![\w-]|[,/][0-9])",
            " ",
        ),
    )
]
# These keep their capitals: Latin letters (some look Russian only as capitals), Roman numerals typed in
# Cyrillic, and initials that are also words.
_KEPT_IN_CAPITALS = re.compile(r"\w*[A-Z]|Х+\b|[АИОУ]\.")
# Latin letters that pass for one-letter Russian words.
_LATIN_WORDS = {"a": "а", "c": "с", "o": "о", "y": "у"}
# Before these numerals a preposition is said with о, though it is not written so before digits: со ста.
_GAINS_VOWEL = re.compile("[вкс] втор|с ста$")
_SHORT = abbreviations.FIRST_TOKENS | NEVER_WORDS
_CAUSES = {"word": "abbreviation", "foreign": "foreign word", "number": "number", "symbol": "symbol"}


def sentences(paragraph: str, left_out: Counter[str]) -> Iterator[list[str]]:
    """Normalise running text. See `Language.sentences`."""
    unread: list[Unread] = []
    text = _clean(paragraph, left_out, unread)
    found = _read_ordinary(text)
    if found is None:
        if _DIGIT_OR_ROMAN.search(text):
            for cause, pattern, replacement in _SILENT_NUMBERS:
                text = leave_out(text, cause, pattern, replacement, unread)
        found = _read(text, unread)
    for cause, _ in unread:
        left_out[cause] += 1
    return iter(found)


def transcript(text: str) -> list[str]:
    """Normalise one utterance. What `sentences` would leave out is guessed at, as `Unsure` words."""
    unread: list[Unread] = []
    text = _clean(_ADDRESS_SIGN.sub(" ", text), Counter(), unread)
    text = leave_out(text, "annotation", ANNOTATION, GAP, unread)
    text = leave_out(text, "lost character", _LOST, GAP, unread)
    refuse_lost(unread, "Russian words, or remove it")
    return [word for sentence in _read(text, unread, guessing=True) for word in sentence]


def _clean(text: str, counts: Counter[str], unread: list[Unread]) -> str:
    text = recased(strip_marks(decode(text, counts), unread), _KEPT_IN_CAPITALS, is_likely_name)
    return leave_out(text, "editor's note", _NOTE, GAP, unread) if "(" in text or "[" in text else text


def _read_ordinary(text: str) -> list[list[str]] | None:
    """Return what `_read` would, ten times faster. Return None if the text has more than ordinary words."""
    if _UNUSUAL.search(text) or _SHORTENED.search(text) or abbreviations.CONTRACTED.search(text):
        return None
    found = []
    parts = _END.split(text)
    bare = "\0".join(parts[::2]).encode("cp1251", "replace").translate(_WORDS_ONLY).decode("cp1251")
    for part, end in zip(bare.split("\0"), [*parts[1::2], ""], strict=True):
        if words := part.split():
            if (end and words[-1] in abbreviations.DOTTED) or not NEVER_WORDS.isdisjoint(words):
                return None
            found.append(words)
    return found


def _read(text: str, unread: list[Unread], guessing: bool = False) -> list[list[str]]:
    """Return the sentences of a cleaned text.

    What cannot be read is added to `unread` and cuts its sentence. With `guessing`, it stays as `Unsure`
    words.
    """
    tokens, pre_reform = tokenize(text), is_pre_reform(text)
    found: list[list[str]] = [[]]
    at, count = 0, len(tokens)
    while at < count:
        token, after, words = tokens[at], tokens[at + 1], found[-1]
        # No rule can apply to most words and marks, which saves trying them.
        if after.kind != "number" and token.key not in _SHORT:
            if token.kind == "word" and not pre_reform and after.text != "." and token.text[0] not in "ХXIV":
                words.append(token.spelling)
                at += 1
                continue
            if token.kind == "mark":
                at += 1
                continue
        if reading := _read_special(tokens, at, words[-1] if words else ""):
            if reading.sure or guessing:
                if words and reading.words and _GAINS_VOWEL.match(f"{words[-1]} {reading.words[0]}"):
                    words[-1] += "о"
                words += reading.words if reading.sure else map(Unsure, reading.words)
            else:
                unread.append(("doubtful number", _written(tokens, at, reading.end)))
                found.append([])
            at = reading.end
            # An abbreviation's dot may be the full stop too.
            if tokens[at - 1].kind == "end" and reading.may_end_sentence and _starts_sentence(tokens, at):
                found.append([])
            continue
        if (
            token.kind == "word"
            and not abbreviations.is_unreadable(tokens, at)
            and not _touches_number(tokens, at)
        ):
            words.append(modern_form(token.spelling) if pre_reform else token.spelling)
        elif token.kind != "mark":
            start, at = at, _unread_end(tokens, at) - 1
            if guessing:
                words += (Unsure(word) for each in range(start, at + 1) for word in guess(tokens, each))
            elif token.kind != "end" and token.text != GAP:
                unread.append((_cause(tokens, start), _written(tokens, start, at + 1)))
            found.append([])
        at += 1
    return [words for words in found if words]


def _read_special(tokens: Tokens, at: int, previous: str) -> Reading | None:
    token = tokens[at]
    if token.key in abbreviations.FIRST_TOKENS and (reading := abbreviations.read_abbreviation(tokens, at)):
        return reading
    if token.kind == "word":
        if token.text[0] in "ХXIV" and (reading := read_roman(tokens, at, previous)):
            return reading
        is_short = tokens[at + 1].text == "." or token.key in NEVER_WORDS
        return read_unit(tokens, at) if is_short and is_scale(previous) else None
    if token.kind == "foreign":
        if token.text in _LATIN_WORDS and tokens[at + 1].kind == "word" and previous and not token.glued:
            return Reading([_LATIN_WORDS[token.text]], at + 1)
        return read_roman(tokens, at, previous)
    return read_number(tokens, at, previous)


def _written(tokens: Tokens, start: int, end: int) -> str:
    return "".join(tokens[at].text for at in range(start, end))


def _starts_sentence(tokens: Tokens, at: int) -> bool:
    while tokens[at].kind == "mark" and tokens[at].text not in ",;:":
        at += 1
    return tokens[at].text[:1].isupper()


def _touches_number(tokens: Tokens, at: int) -> bool:
    return tokens[at + 1].kind == "number" and tokens[at + 1].glued


def _unread_end(tokens: Tokens, at: int) -> int:
    """Return the end of an unreadable run. Letters and digits written together are one: 5а, mp3-плеер."""
    parts = ("word", "foreign", "number")
    while tokens[at].kind in parts:
        is_percent = tokens[at + 1].text == "%" and tokens.hyphen_at(at + 2)
        after = at + 1 + 2 * is_percent + (tokens.hyphen_at(at + 1) or tokens[at + 1].text == "_")
        if not tokens[after].glued or tokens[after].kind not in parts:
            break
        at = after
    return at + 1


def _cause(tokens: Tokens, at: int) -> str:
    token = tokens[at]
    if token.kind == "word" and _touches_number(tokens, at):
        return "number"
    return "initial" if token.kind == "word" and token.text.isupper() else _CAUSES[token.kind]
