"""Stage 1: speech corpora as Kaldi data directories."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from morphgrid.corpora import audio
from morphgrid.corpora.datadir import Entry, write_data_directory
from morphgrid.corpora.features import copy_features
from morphgrid.corpora.formats import read_speech
from morphgrid.corpora.records import LeftOut, Utterance
from morphgrid.errors import UserError
from morphgrid.files import write_lines, write_table
from morphgrid.grid.jobs.sources import root
from morphgrid.languages import load_language
from morphgrid.languages.base import Language

SETS = ("train", "dev", "test")


def prepare(
    out: Path, language: str, corpora: Mapping[str, Any], sample_rate: int, most_left_out: float, seed: int
) -> list[str]:
    tongue = load_language(language)
    sets = defaultdict[str, list[Utterance]](list)
    spellings, left_out = set[str](), list[LeftOut]()
    for settings in corpora.values():
        corpus = read_speech(settings["format"], root(settings["files"]), tongue.encodings, settings)
        spellings |= corpus.spellings
        left_out += corpus.left_out
        for subset, utterance in _split(corpus.utterances, settings["split"]):
            sets[subset].append(utterance)

    notes, seen = [], set[str]()
    for subset in SETS:
        entries, transcripts, lost = _convert(out / subset, sets[subset], tongue, sample_rate, seen)
        left_out += lost
        if not entries or len(lost) > most_left_out * len(sets[subset]):
            listed = "".join(f"\n  {item.origin}: {item.id}: {item.cause}" for item in lost[:20])
            raise UserError(
                f"{subset} has {len(entries)} usable utterances of {len(sets[subset])}. Mend the corpus or "
                f"its split, or raise speech.most_left_out.{listed}"
            )
        write_data_directory(out / subset, entries, "wav.scp" if sets[subset][0].audio else "feats.scp")
        if subset == "train":
            # Stress marks and dictionaries stay with the training set: they must not inform recognition.
            write_table(out / subset / "text.spelled", transcripts)
            words = {word for entry in entries for word in entry.words}
            write_lines(out / subset / "spellings", sorted(s for s in spellings if tongue.plain(s) in words))
        minutes, speakers = sum(entry.seconds for entry in entries) / 60, {entry.speaker for entry in entries}
        notes.append(
            f"{subset}: {len(entries)} utterances, {minutes:.0f} minutes, {len(speakers)} speaker(s)"
        )
    write_lines(out / "left_out.tsv", ["utterance\torigin\tcause", *map("\t".join, left_out)])
    if left_out:
        notes.append(f"{len(left_out)} utterances left out, listed in data/left_out.tsv")
    return notes


def _split(utterances: list[Utterance], split: Mapping[str, Any]) -> Iterator[tuple[str, Utterance]]:
    for utterance in utterances:
        subsets = [name for name, ids in split.items() if _selects(ids, utterance)]
        if split and not subsets and "train" not in split:
            subsets = ["train"]
        if not split and utterance.subset:
            subsets = [utterance.subset]
        if len(subsets) > 1:
            raise UserError(f"The split puts {utterance.id} in both {subsets[0]} and {subsets[1]}.")
        yield from ((subset, utterance) for subset in subsets)


def _selects(subset: Mapping[str, Any], utterance: Utterance) -> bool:
    return (
        (subset["first"] or utterance.id) <= utterance.id <= (subset["last"] or utterance.id)
        and (not subset["speakers"] or utterance.speaker in subset["speakers"])
        and re.search(subset["ids"] or "", utterance.id) is not None
    )


def _convert(
    folder: Path, utterances: list[Utterance], language: Language, sample_rate: int, seen: set[str]
) -> tuple[list[Entry], dict[str, list[str]], list[LeftOut]]:
    folder.mkdir()
    stored = {utterance.id: utterance.features for utterance in utterances if utterance.features}
    features = copy_features(stored, folder) if stored else {}
    entries, transcripts, left_out = [], {}, []
    for utterance in utterances:
        try:
            if utterance.id in seen:
                raise UserError("its id is used twice")
            seen.add(utterance.id)
            spelled = language.transcript(utterance.text)
            if not spelled:
                raise UserError("its transcript is empty")
            if utterance.audio:
                wav = folder / "wav" / f"{utterance.id}.wav"
                wav.parent.mkdir(exist_ok=True)
                location, seconds = str(wav), audio.convert(utterance.audio, wav, sample_rate)
            elif utterance.id in features:
                location, seconds = features[utterance.id]
            else:
                raise UserError("its features cannot be read")
        except UserError as error:
            left_out.append(LeftOut(utterance.id, utterance.origin, str(error)))
        else:
            words = list(map(language.plain, spelled))
            entries.append(Entry(utterance.id, utterance.speaker or utterance.id, words, seconds, location))
            transcripts[utterance.id] = spelled
    return entries, transcripts, left_out
