"""Forced alignment: when each word and phone of a text was said."""

import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from morphgrid import kaldi
from morphgrid.files import read_table, write_table
from morphgrid.languages.base import Pronunciation
from morphgrid.units.lang import write_word_lang
from morphgrid.units.phone_set import NOISE, SILENCE, PhoneSet


class Interval(NamedTuple):
    start: float
    end: float
    label: str


class Alignment(NamedTuple):
    """The words and phones of an utterance, with times in seconds. Pauses are the gaps between them."""

    words: list[Interval]
    phones: list[Interval]

    def shifted(self, seconds: float) -> "Alignment":
        """Return a copy that is shifted by `seconds`, and rounded to the millisecond."""

        def moved(tier: list[Interval]) -> list[Interval]:
            return [Interval(round(a + seconds, 3), round(b + seconds, 3), label) for a, b, label in tier]

        return Alignment(moved(self.words), moved(self.phones))


def align_texts(
    folder: Path,
    texts: Mapping[str, Sequence[str]],
    lexicon: Mapping[str, Sequence[Pronunciation]],
    phones: PhoneSet,
    features: Path,
    sample_rate: int,
    model: Path,
    transforms: Path | None = None,
) -> dict[str, Alignment]:
    """Return the alignment of each text that can be aligned, working in the new `folder`.

    A word outside `lexicon` is aligned as noise if the model has that phone; if not, its text cannot be
    aligned. Without `transforms`, a speaker-adapted model is adapted by the texts themselves.
    """
    has_noise = f"{NOISE}_S" in phones.ids
    texts = {n: words for n, words in texts.items() if words and (has_noise or lexicon.keys() >= set(words))}
    if not texts:
        return {}
    write_word_lang(folder / "lang", phones, lexicon, with_unknown=has_noise)
    number = 0
    for shard in sorted(features.glob("split/*"), key=lambda path: int(path.name)):
        if not (shard_texts := {name: texts[name] for name in read_table(shard / "text") if name in texts}):
            continue
        write_table(text_file := folder / f"data/split/{(number := number + 1)}/text", shard_texts)
        for name in {"feats.ark", "scores.ark", "utt2spk", "spk2utt"} & {
            path.name for path in shard.iterdir()
        }:
            text_file.with_name(name).symlink_to((shard / name).resolve())
        if transforms and kaldi.is_adapted(model):
            shutil.copyfile(transforms / f"trans.{shard.name}", folder / f"trans.{number}")
    transform_folder = folder if (folder / "trans.1").exists() else None
    kaldi.step(
        "align", folder / "data", folder / "lang", model, folder / "aligned", transforms=transform_folder
    )
    # Kaldi rounds its 10 ms down to whole samples, which at 11,025 Hz loses 0.14 s in a minute.
    frame_seconds = sample_rate // 100 / sample_rate
    found = {
        name: _alignment(fields, texts[name], phones, frame_seconds)
        for path in sorted(folder.glob("aligned/phones.*"))
        for name, fields in read_table(path).items()
    }
    return {name: alignment for name, alignment in found.items() if len(alignment.words) == len(texts[name])}


def _alignment(
    fields: Sequence[str], words: Sequence[str], phones: PhoneSet, frame_seconds: float
) -> Alignment:
    """Read a line of ali-to-phones, `number frames ; ...`. Suffixes such as _B and _E delimit the words."""
    result, frame, word_start = Alignment([], []), 0, 0.0
    for number, length in zip(fields[::3], fields[1::3], strict=True):
        start, end = frame * frame_seconds, (frame := frame + int(length)) * frame_seconds
        if (symbol := phones.symbols[int(number)]) == SILENCE:
            continue
        phone, _, position = symbol.rpartition("_")
        result.phones.append(Interval(start, end, phone))
        word_start = start if position in "BS" else word_start
        if position in "ES":
            result.words.append(Interval(word_start, end, words[len(result.words)]))
    return result
