"""Transcribers' marks, such as [noise] and <unk>. None is a word, but some stand where words were said."""

import re
from collections import Counter
from collections.abc import Collection
from typing import NamedTuple

from morphgrid.languages.cleaning import Unread, decode, strip_marks

_NOISES = (
    "s eps sil silence sp pause noise nsn vocalized_noise vocalised_noise v_noise non_speech breath cough "
    "laugh laughs laughter smack lipsmack click sigh sneeze music applause ring static sta int fil filler "
    "hes hesitation "
    "тишина пауза шум вдох выдох вздох дыхание кашель смех смеется щелчок стук музыка аплодисменты "
    "cisza pauza szum hałas oddech westchnienie kaszel śmiech muzyka oklaski"
)
_UNKNOWN_WORDS = (
    "unk oov spn spoken_noise unintelligible inaudible нрзб неразборчиво niezrozumiałe niezrozumiały"
)
_IS_SPEECH = dict.fromkeys(_NOISES.split(), False) | dict.fromkeys(_UNKNOWN_WORDS.split(), True)
# A mark has at most three words. A longer stretch in brackets is more likely to have been spoken.
_NAME = r"[^\s<>\[\]{}()]+(?: [^\s<>\[\]{}()]+){0,2}"
_MARK = (
    rf"(?<!<)<{_NAME}>|\[ ?{_NAME} ?\]|\{{ ?{_NAME} ?\}}|\(\([^()]*\)\)|\+\+\w+\+\+|(?<!\S)#0(?!\S)"
    rf"|(?P<pause>\((?:[0-9]{{0,2}}\.[0-9]|\.)\))|(?-i:(?<!\w)(?:xxx|ххх)(?!\w))"
    rf"|(?P<or_text>\( ?{_NAME} ?\)|(?<!\S)!\w+(?!\S))"
)
_MAY_HAVE_MARK = re.compile(r"<|\[|\{|\(|\+|#|!\w|xxx|ххх")
"""Every mark holds one of these, which are much quicker to look for."""


class Mark(NamedTuple):
    text: str
    is_speech: bool
    """Whether it may stand for words, which is assumed of any mark that is not known to be a noise."""


def without_marks(text: str, noises: Collection[str] = ()) -> tuple[list[str], list[Mark]]:
    """Remove a transcript's marks, and return the remaining text and the marks.

    The text is split at each mark that may stand for words. `noises` are more marks that stand for no word.
    """
    text = decode(text, Counter())
    if not noises and not _MAY_HAVE_MARK.search(text):
        return [text], []
    known_noises = {"#0", *(noise.casefold() for noise in noises)}
    patterns = [rf"(?<!\w){re.escape(noise)}(?!\w)" for noise in sorted(noises, key=len, reverse=True)]
    stretches, marks, start = [""], [], 0
    for match in re.finditer("|".join([*patterns, _MARK]), text, re.IGNORECASE):
        is_speech = False if match["pause"] or match[0].casefold() in known_noises else _is_speech(match)
        if is_speech is not None:
            marks.append(Mark(match[0], is_speech))
            stretches[-1] += f"{text[start : match.start()]} "
            stretches += [""] * is_speech
            start = match.end()
    stretches[-1] += text[start:]
    return stretches, marks


def _is_speech(match: re.Match[str]) -> bool | None:
    """Return whether a mark may stand for words, or None if the match only looks like a mark.

    Examples of the latter are an aside in parentheses, <i>, a footnote's [12] and М<ария>.
    """
    name = "_".join(re.findall(r"[^\W_]+", match[0].casefold().replace("ё", "е")))
    if name in _IS_SPEECH:
        return _IS_SPEECH[name]
    found: list[Unread] = []
    strip_marks(match.string[max(0, match.start() - 1) : match.end()], found)
    return None if match["or_text"] or any(c in ("markup", "footnote mark") for c, _ in found) else True
