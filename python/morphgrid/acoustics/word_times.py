"""When each word of a hypothesis was said, by aligning its phones to the audio."""

import shutil
from collections.abc import Mapping, Sequence
from itertools import chain
from pathlib import Path

from morphgrid import kaldi
from morphgrid.files import read_table, write_table
from morphgrid.lexicons.pronouncer import Pronouncer
from morphgrid.units.lang import write_word_lang
from morphgrid.units.phone_set import PhoneSet

FRAME_SECONDS = 0.01


def word_times(
    folder: Path,
    heard: Mapping[str, Sequence[str]],
    pronouncer: Pronouncer,
    features: Path,
    model: Path,
    transforms: Path | None,
) -> dict[str, list[tuple[float, float]]]:
    """Each word's start and duration in seconds, for the utterances that can be aligned."""
    if not (words := sorted(set(chain(*heard.values())))):
        return {}
    phones, entries = PhoneSet(pronouncer.phones), dict(pronouncer.pronounce(words))
    write_word_lang(folder / "lang", phones, entries, with_unknown=len(entries) < len(words))
    shutil.copytree(features, folder / "data")
    for text in folder.glob("data/split/*/text"):
        write_table(text, {name: heard.get(name, ()) for name in read_table(text)})
    transforms = transforms if kaldi.is_adapted(model) else None
    kaldi.step("align", folder / "data", folder / "lang", model, folder / "aligned", transforms=transforms)

    times: dict[str, list[tuple[float, float]]] = {}
    for path in folder.glob("aligned/phones.*"):
        for name, fields in read_table(path).items():
            times[name], frame, start = [], 0, 0
            for phone, length in zip(fields[::3], fields[1::3], strict=True):
                position = phones.symbols[int(phone)][-2:]
                start = frame if position in ("_B", "_S") else start
                frame += int(length)
                if position in ("_E", "_S"):
                    times[name].append((start * FRAME_SECONDS, (frame - start) * FRAME_SECONDS))
    return {name: found for name, found in times.items() if 0 < len(found) == len(heard.get(name, ()))}
