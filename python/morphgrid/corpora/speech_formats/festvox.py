"""A Festival voice: one speaker, prompts in etc/txt.done.data, recordings in wav/."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from morphgrid.corpora.records import Settings, SpeechCorpus, Utterance
from morphgrid.corpora.speech_formats.places import CorpusFolder
from morphgrid.errors import UserError
from morphgrid.files import read_lines
from morphgrid.languages.base import STRESS

_PROMPT = re.compile(r'\s*\(\s*(\S+)\s+"(.*)"\s*\)\s*')
_ENTRY = re.compile(r'\("(\w+)" \S+ \(([1-9]\d*)\)( fix_yo)?')
_VOWEL = re.compile("[аеёиоуыэюя]")


def read(folder: CorpusFolder, settings: Settings) -> SpeechCorpus:
    found = folder.matching("etc/txt.done.data")
    if len(found) != 1:
        raise UserError(
            f"{folder.top} should hold one voice, with etc/txt.done.data, but holds {len(found)}."
        )
    prompts, voice = found[0], found[0].parents[1]
    corpus = SpeechCorpus(spellings=set(_stressed_words(voice, folder.encodings)))
    for origin, line in folder.lines(prompts):
        if prompt := _PROMPT.fullmatch(line):
            utterance = Utterance(prompt[1], prompt[2].replace('\\"', '"'), origin, voice.name)
            corpus.utterances.append(folder.with_audio(utterance, f"{prompt[1]}.wav", voice / "wav"))
        else:
            corpus.leave_out(origin, 'its line is not ( id "text" )')
    return corpus


def _stressed_words(voice: Path, encodings: Sequence[str]) -> Iterator[str]:
    """Yield the words of the voice's dictionary with their stress marked.

    In an entry such as ("абажур" n (3)), the number is that of the stressed syllable.
    """
    for dictionary in sorted(voice.glob("dict/*_dict.scm")):
        for line in read_lines(dictionary, encodings):
            for word, syllable, with_yo in _ENTRY.findall(line):
                for vowel in list(_VOWEL.finditer(word))[int(syllable) - 1 :][:1]:
                    stressed = "ё" if vowel[0] == "ё" or (with_yo and vowel[0] == "е") else vowel[0] + STRESS
                    yield word[: vowel.start()] + stressed + word[vowel.end() :]
