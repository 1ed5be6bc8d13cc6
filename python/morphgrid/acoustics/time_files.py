"""Alignments as CTM files and as Praat's TextGrids."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from morphgrid.acoustics.alignment import Alignment, Interval
from morphgrid.files import write_lines
from morphgrid.grouping import grouped
from morphgrid.outputs import check_file, check_folder, whole_file, whole_folder

TIERS = Alignment._fields


class Placed(NamedTuple):
    """An utterance's alignment, with times counted from the start of its recording."""

    recording: str
    channel: int
    """Counted from 1."""
    speaker: str
    """The prefix of its tiers' names, or an empty string if they need none."""
    alignment: Alignment
    end: float


def writer(out: Path, form: str) -> Callable[[Sequence[Placed]], str]:
    """Check that `out` is free, and return a function that writes utterances there and says what it wrote.

    Nothing is ever replaced, since a TextGrid or CTM that someone corrected looks like ours.
    """
    is_file = out.suffix.lower() == ".ctm" and form == "ctm" and not out.is_dir()
    files = dict(zip(TIERS, (out, out.with_suffix(f".phones{out.suffix}")), strict=True)) if is_file else {}
    for path in files.values():
        check_file(path, None)
    if not is_file:
        check_folder(out)

    def to_files(utterances: Sequence[Placed]) -> str:
        for tier, path in files.items():
            with whole_file(path) as partial:
                write_lines(partial, ctm_lines(utterances, tier))
        return " and ".join(map(str, files.values()))

    def to_folder(utterances: Sequence[Placed]) -> str:
        with whole_folder(out) as folder:
            if form == "textgrid":
                write_textgrids(folder, utterances)
                return f"a TextGrid for each recording into {out}"
            for tier in TIERS:
                write_lines(folder / f"{tier}.ctm", ctm_lines(utterances, tier))
            return f"words.ctm and phones.ctm into {out}"

    return to_files if is_file else to_folder


def ctm_lines(utterances: Iterable[Placed], tier: str) -> Iterator[str]:
    """Yield a line for each word or phone, sorted by recording, channel and time, as sclite needs."""
    rows = (
        (re.sub(r"\s", "_", placed.recording), placed.channel, interval)
        for placed in utterances
        for interval in getattr(placed.alignment, tier)
    )
    for recording, channel, (start, end, label) in sorted(rows):
        yield f"{recording} {channel} {start:.3f} {end - start:.3f} {label}"


def write_textgrids(folder: Path, utterances: Iterable[Placed]) -> None:
    """Write a TextGrid for each recording, with a tier of words and one of phones for each speaker."""
    from praatio import textgrid

    for recording, in_recording in grouped(utterances, lambda placed: placed.recording).items():
        end = max(max(placed.end, placed.alignment.words[-1].end) for placed in in_recording)
        grid = textgrid.Textgrid(0, end)
        for name, intervals in _tiers(in_recording):
            grid.addTier(textgrid.IntervalTier(name, intervals, 0, end))
        grid.save(str(folder / f"{recording}.TextGrid"), "long_textgrid", includeBlankSpaces=True)


def _tiers(utterances: Sequence[Placed]) -> Iterator[tuple[str, list[Interval]]]:
    """Yield each tier's name and intervals. An utterance that overlaps another gets tiers of its own."""
    layers = defaultdict[str, list[Alignment]](list)
    for placed in sorted(utterances, key=lambda placed: placed.alignment.words[0]):
        speaker_layers, start = layers[placed.speaker], placed.alignment.words[0].start
        free = next((layer for layer in speaker_layers if layer.words[-1].end <= start), None)
        if free is None:
            speaker_layers.append(free := Alignment([], []))
        for tier, added in zip(free, placed.alignment, strict=True):
            tier.extend(added)
    for speaker, speaker_layers in sorted(layers.items()):
        for number, layer in enumerate(speaker_layers, 1):
            for kind, intervals in zip(TIERS, layer, strict=True):
                yield f"{speaker} - " * bool(speaker) + kind + f" {number}" * (number > 1), intervals
