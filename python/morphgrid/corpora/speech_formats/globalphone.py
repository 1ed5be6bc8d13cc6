"""GlobalPhone: adc/087/RU087_102.adc.shn, with a file for each speaker in trl/, rmn/ and spk/."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import yaml

from morphgrid import kaldi
from morphgrid.corpora.records import Recording, Settings, SpeechCorpus, Utterance
from morphgrid.corpora.speech_formats.places import CorpusFolder
from morphgrid.corpora.speech_formats.romanization import to_native
from morphgrid.errors import UserError
from morphgrid.files import read_lines
from morphgrid.resources import ROOT

_SPLITS = "conf/globalphone.yaml"
RECORDING = re.compile(r"([A-Z]{2}\d+)_(\d+)\.(?:adc|adc\.shn|shn|wav|flac)", re.IGNORECASE)
_SPEAKER_FILE = re.compile(r"([A-Z]{2}\d+)\.(trl|rmn|spk)", re.IGNORECASE)
_NUMBER = re.compile(r"\s*;\s*(\d+)\s*:(.*)")
_TRAIT = re.compile(r"\s*;\s*(sex|age)\s*:\s*(\S.*?)\s*", re.IGNORECASE)
_FRAGMENT = re.compile(r"<[^<>]*>")


def read(folder: CorpusFolder, settings: Settings) -> SpeechCorpus:
    recordings: dict[tuple[str, int], Path] = {}
    files: dict[str, dict[str, Path]] = {"trl": {}, "rmn": {}, "spk": {}}
    for path in folder.files:
        if name := RECORDING.fullmatch(path.name):
            recordings.setdefault((name[1].upper(), int(name[2])), path)
        elif name := _SPEAKER_FILE.fullmatch(path.name):
            files[name[2].lower()][name[1].upper()] = path
    transcripts = files["rmn"] | files["trl"]
    codes = sorted({speaker[:2] for speaker in transcripts})
    if len(codes) != 1:
        raise UserError(
            f"{folder.top} should hold one language's trl/ or rmn/, not {' and '.join(codes) or 'none'}. "
            "Name the language's folder in the corpus's `folder`."
        )
    sets = _standard_sets(codes[0])
    corpus, fragments = SpeechCorpus(), 0

    def add(key: tuple[str, int], text: str, origin: str, fault: str | None) -> None:
        subset = sets.get(int(key[0][2:]), "train") if sets else None
        audio = Recording(recordings[key]) if key in recordings else None
        fault = fault or (None if audio else "its recording is missing")
        corpus.utterances.append(
            Utterance(f"{key[0]}_{key[1]}", text, origin, key[0], subset, audio, fault=fault)
        )

    untranscribed = dict(recordings)
    for speaker, path in sorted(transcripts.items()):
        for line, number, written in _utterances(path, folder.encodings):
            if number is None:
                corpus.leave_out(folder.origin(path, line), "no `; number:` stands before it")
                continue
            text, removed = _FRAGMENT.subn(" ", written)
            fragments += removed
            text = text if speaker in files["trl"] else to_native(text, codes[0])
            add((speaker, number), " ".join(text.split()), folder.origin(path, line), None)
            untranscribed.pop((speaker, number), None)
    for key, path in untranscribed.items():
        add(key, "", folder.origin(path), "it has no transcript")
    for speaker, path in files["spk"].items():
        traits = filter(None, map(_TRAIT.fullmatch, read_lines(path, folder.encodings)))
        corpus.speakers[speaker] = {trait[1].lower(): trait[2].lower() for trait in traits}
    if fragments:
        corpus.notes.append(f"{fragments} fragments in <angle brackets> are not counted as words")
    if romanised := len(transcripts) - len(files["trl"]):
        corpus.notes.append(f"{romanised} speakers have only romanised text, which may be ambiguous")
    return corpus


def _standard_sets(code: str) -> dict[int, str]:
    kaldi.programs_run.add(_SPLITS)
    splits = yaml.safe_load((ROOT / _SPLITS).read_text(encoding="utf-8")).get(code, {})
    return {int(number): subset for subset, numbers in splits.items() for number in numbers.split()}


def _utterances(path: Path, encodings: Sequence[str]) -> Iterator[tuple[int, int | None, str]]:
    """Yield the line number, the utterance number and the text of each utterance in a speaker's file."""
    start, number, text = 1, None, ""
    for count, line in enumerate(read_lines(path, encodings), 1):
        if heading := _NUMBER.fullmatch(line):
            if number is not None or text.strip():
                yield start, number, text
            start, number, text = count, int(heading[1]), heading[2]
        elif not line.lstrip().startswith(";"):
            text += f" {line}"
    if number is not None or text.strip():
        yield start, number, text
