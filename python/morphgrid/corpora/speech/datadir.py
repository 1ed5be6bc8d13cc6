"""Writing and reading Kaldi data directories, split into shards that depend only on the data."""

import math
from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from morphgrid.files import read_table, write_table

SHARD_SECONDS = 22 * 60
MOST_SHARDS = 32


class Entry(NamedTuple):
    id: str
    speaker: str
    words: list[str]
    seconds: float
    location: str
    """What follows the id in wav.scp or feats.scp."""


def write_data_directory(folder: Path, entries: Sequence[Entry], script: str) -> None:
    """Write a Kaldi data directory with its shards in split/. `script` is "wav.scp" or "feats.scp"."""
    _write(folder, entries, script)
    write_table(folder / "utt2dur", {entry.id: [f"{entry.seconds:.3f}"] for entry in entries})
    for number, shard in enumerate(shards(entries), 1):
        _write(folder / "split" / str(number), shard, script)


def read_data_directory(folder: Path) -> tuple[dict[str, Entry], str]:
    """Return the entries, by their ids, and the `script` that `write_data_directory` was given."""
    script = "wav.scp" if (folder / "wav.scp").exists() else "feats.scp"
    speakers, words, seconds, places = (
        read_table(folder / file) for file in ("utt2spk", "text", "utt2dur", script)
    )
    return {
        key: Entry(key, speakers[key][0], words[key], float(seconds[key][0]), places[key][0]) for key in words
    }, script


def _write(folder: Path, entries: Sequence[Entry], script: str) -> None:
    utterances = defaultdict(list)
    for entry in sorted(entries):
        utterances[entry.speaker].append(entry.id)
    write_table(folder / script, {entry.id: [entry.location] for entry in entries})
    write_table(folder / "text", {entry.id: entry.words for entry in entries})
    write_table(folder / "utt2spk", {entry.id: [entry.speaker] for entry in entries})
    write_table(folder / "spk2utt", utterances)


def shards(entries: Sequence[Entry]) -> list[list[Entry]]:
    """Split the utterances into shards of about equal duration.

    Their number is a power of two, or less if some would be empty. fMLLR is estimated within a shard, so a
    speaker is split only if they have more than a shard of speech, and then into equal parts.
    """
    total = sum(entry.seconds for entry in entries)
    count = min(MOST_SHARDS, 2 ** max(0, math.ceil(math.log2(total / SHARD_SECONDS))))
    size = total / count
    blocks: list[list[Entry]] = []
    for _, group in groupby(sorted(entries), lambda entry: entry.speaker):
        spoken = list(group)
        parts = max(1, round(sum(entry.seconds for entry in spoken) / size))
        blocks += _deal([[entry] for entry in spoken], parts)
    return _deal(blocks, count)


def _deal(blocks: Sequence[list[Entry]], count: int) -> list[list[Entry]]:
    """Join neighbouring blocks into at most `count` runs of about equal duration, by their midpoints."""
    seconds = [sum(entry.seconds for entry in block) for block in blocks]
    size, elapsed = sum(seconds) / count, 0.0
    runs = defaultdict[int, list[Entry]](list)
    for block, length in zip(blocks, seconds, strict=True):
        runs[int((elapsed + length / 2) / size)] += block
        elapsed += length
    return list(runs.values())
