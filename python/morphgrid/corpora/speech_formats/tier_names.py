"""What a tier's name says: whether it holds speech, and whose."""

import re

from morphgrid.languages.word_lists import word_set

_SPEECH = word_set(
    "word words wrd token tokens ort orth ortho orthography orthographic text tx txt transcript "
    "transcription utterance utterances utt sentence sentences phrase phrases speech ipu ipus turn turns "
    "trn слово слова текст речь фраза фразы реплики расшифровка транскрипция орфография "
    "słowo słowa wyrazy tekst wypowiedzi zdania transkrypcja"
)
# These match the start of a word in the tier's name.
_NOT_SPEECH = re.compile(
    "phon|syll|transla|translit|gloss|morph|lemma|comment|remark|prosod|intonat|gestur|emotion|segnum|sampa"
    "|фонем|фонет|перевод(?!чи)|глосс|морф|коммент|примеч|заметк|интонац|эмоци|(?:звук|слог|жест|шум)[иы]?$"
    "|fonem|fonet|głosk|sylab|tłumacz|tlumacz|przekład|glos[ay]|komentarz|uwag|notatk"
    "|(?:notes?|noises?|events?|tones?|breaks|stress|misc|other|background|topics?|title|gaze|vad|pauses?"
    "|silences?|pos|ipa|kan|mas|gls|ref|tags?|lang|language|interlinear|free)$"
)
# These mark annotations too, except in capitals and without an @, where they may be a speaker's initials.
_SHORT_NOT_SPEECH = word_set(
    "ph phn ft fte ftr ftn fe fr tr tl lit ge gr gl gn mb mp ps nt com cmt id cf hn msa"
)
_LANGUAGES = word_set(
    "en eng english ru rus russian pl pol polish de deu ger german fra french es spa spanish"
)
_NO_NAME = word_set("default tier lt mau")  # WebMAUS calls its words ORT-MAU.
_SPEAKER = word_set("speaker speakers spk диктор говорящий mówca")


def _name_words(name: str) -> list[str]:
    """Split a tier's name into words. tx@Anna, `Anna - words` and orthT each have two."""
    return re.findall(r"[^\W\d_]+|\d+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name))


def is_annotation(name: str) -> bool:
    """Return whether the name says that the tier holds phones, a translation, comments or the like."""
    written = _name_words(name.partition("@")[0])
    words = {word.casefold() for word in written}
    short = {word.casefold() for word in written if "@" in name or not word.isupper()}
    return bool(
        any(map(_NOT_SPEECH.match, words))
        or short & _SHORT_NOT_SPEECH
        or (short & _LANGUAGES and not words & _SPEECH and words - _LANGUAGES)
    )


def is_speech(name: str) -> bool:
    """Return whether the name has a word such as `text` or `words`."""
    return any(word.casefold() in _SPEECH for word in _name_words(name))


def is_orthography(name: str) -> bool:
    """Return whether the name promises ordinary spelling, which `transcription` does not."""
    return any(re.match("ort$|orth|орфогр|ortogr", word.casefold()) for word in _name_words(name))


def is_language(name: str) -> bool:
    """Return whether the name is that of a language and no more."""
    return name.strip().casefold() in _LANGUAGES


def lists_speakers(name: str) -> bool:
    """Return whether the tier's labels say who speaks."""
    return name.casefold() in _SPEAKER


def speaker_in(name: str) -> str | None:
    """Return the speaker in a tier's name, if it has one: Anna in `tx@Anna` and in `Anna - words`."""
    if "@" in name:
        return name.partition("@")[2].strip() or None
    roles, parts = _SPEECH | _NO_NAME, re.findall(r"[^\W_]+", name)
    name_parts = [part for part in parts if part.casefold() not in roles and part not in _LANGUAGES]
    return name.strip() or None if name_parts == parts else "_".join(name_parts) or None
