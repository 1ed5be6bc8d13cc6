"""Finding the format, language and sample rates of a folder of speech that has no recipe yet."""

from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple
from unicodedata import normalize

from morphgrid.corpora.records import SpeechCorpus, Utterance
from morphgrid.corpora.speech import audio
from morphgrid.corpora.speech_formats.detection import detect_format, why_unknown
from morphgrid.corpora.speech_formats.registry import read_speech
from morphgrid.errors import UserError
from morphgrid.languages import load_language

_OPENED = 100
# Each language's alphabet, and groups of letters that distinguish it from its neighbours. A text in the
# language has letters of every group.
_LETTERS = {
    "ru": ("абвгдеёжзийклмнопрстуфхцчшщъыьэюя", ["ыэ"]),
    "pl": ("aąbcćdeęfghijklłmnńoópqrsśtuvwxyzźż", ["ł", "ąęż"]),
}


class Inspection(NamedTuple):
    format: str
    settings: dict[str, Any]
    """The recipe keys that the format needs here."""
    corpus: SpeechCorpus | None
    fault: str = ""
    """Why the corpus cannot be read yet."""


def inspect(root: Path, encodings: Sequence[str]) -> Inspection:
    """Find the folder's layout, and read its transcripts. A folder in no known layout is refused."""
    if not (detected := detect_format(root, encodings)):
        causes = "".join(f"\n  {cause}" for cause in why_unknown(root, encodings))
        raise UserError(
            f"{root} is not a folder of speech in a known layout (docs/corpus-formats.md).{causes}"
        )
    try:
        return Inspection(*detected, read_speech(detected[0], root, encodings, detected[1]))
    except UserError as error:
        return Inspection(*detected, None, str(error))


def evident_language(root: Path) -> tuple[str, Inspection] | None:
    """Return "ru" or "pl" and the corpus as read in it, if the transcripts' letters leave no doubt."""
    for code, (alphabet, distinctive) in _LETTERS.items():
        found = inspect(root, load_language(code).encodings)
        texts = (utterance.text for utterance in (found.corpus.utterances if found.corpus else ()))
        letters = Counter(filter(str.isalpha, normalize("NFC", " ".join(texts).lower())))
        native = sum(letters[letter] for letter in alphabet)
        foreign = sum(n for letter, n in letters.items() if letter not in alphabet and not letter.isascii())
        has_distinctive = all(
            sum(letters[letter] for letter in group) > native / 500 for group in distinctive
        )
        if has_distinctive and native > 0.8 * letters.total() and foreign < native / 1000:
            return code, found
    return None


def sample_rates(utterances: Iterable[Utterance]) -> Counter[int]:
    """Count the sample rates of up to a hundred recordings from all over the corpus."""
    recordings = list(dict.fromkeys(u.audio.whole for u in utterances if u.audio))
    rates = Counter(map(audio.source_rate, recordings[:: len(recordings) // _OPENED + 1]))
    audio.forget()
    return Counter({rate: count for rate, count in rates.items() if rate})
