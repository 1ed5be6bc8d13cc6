"""Copying the features of a corpus that comes without audio."""

from collections.abc import Mapping
from pathlib import Path

from morphgrid import kaldi
from morphgrid.files import read_table

FRAME_SECONDS = 0.01
_SPARE_FRAMES = 3  # Kaldi lets a range end this many rows past the matrix, since times are rounded.

Stored = Mapping[str, tuple[Path, str]]
"""An archive and an offset, perhaps with a range, for each utterance."""


def durations(features: Stored) -> dict[str, float]:
    """Return each utterance's length in seconds. One that cannot be read is absent."""
    frames = _measured("feat-to-len", _without_bad_ranges(features))
    return {key: count * FRAME_SECONDS for key, count in frames.items() if count}


def _measured(program: str, features: Stored) -> dict[str, int]:
    lines = kaldi.run(program, "scp,p:-", "ark,t:-", stdin=_script(features)).decode().splitlines()
    return {key: int(size) for key, size in map(str.split, lines)}


def _without_bad_ranges(features: Stored) -> Stored:
    """Drop the utterances whose range lies outside its matrix, which stops Kaldi even in permissive mode."""
    ranged = {key: (path, place.partition("[")[0]) for key, (path, place) in features.items() if "[" in place}
    if not ranged:
        return features
    names = {matrix: key for key, matrix in ranged.items()}
    matrices = {key: matrix for matrix, key in names.items()}
    rows, columns = _measured("feat-to-len", matrices), _measured("feat-to-dim", matrices)

    def fits(key: str) -> bool:
        name, spans = names[ranged[key]], features[key][1].partition("[")[2].removesuffix("]").split(",")
        sizes = (rows.get(name, 0), _SPARE_FRAMES), (columns.get(name, 0), 0)
        for span, (size, spare) in zip(spans, sizes, strict=False):
            first, last = map(int, span.split(":")) if span != ":" else (0, 0)
            if not (first <= last < size + spare and first < size):
                return False
        return True

    return {key: place for key, place in features.items() if key not in ranged or fits(key)}


def copy_features(features: Stored, folder: Path) -> dict[str, str]:
    """Copy the features into one compressed archive in `folder`, and return their places for feats.scp."""
    kaldi.run(
        "copy-feats",
        "--compress=true",
        f"--write-num-frames=ark,t:{folder}/utt2num_frames",
        "scp:-",
        f"ark,scp:{folder}/feats.ark,{folder}/feats.scp",
        stdin=_script(features),
    )
    return {key: " ".join(fields) for key, fields in read_table(folder / "feats.scp").items()}


def _script(features: Stored) -> bytes:
    """Return an scp file for the features.

    Paths are made absolute, so that Kaldi never takes one for a command. An entry with a line break is
    dropped, since the break would begin a new entry.
    """
    lines = (f"{key} {path.absolute()}:{offset}" for key, (path, offset) in sorted(features.items()))
    return "".join(f"{line}\n" for line in lines if "\n" not in line).encode("utf-8", "surrogateescape")
