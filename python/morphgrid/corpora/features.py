"""Copying the features of a corpus that comes without audio."""

from collections.abc import Mapping
from pathlib import Path

from morphgrid import kaldi
from morphgrid.files import read_table

FRAME_SECONDS = 0.01


def copy_features(features: Mapping[str, tuple[Path, int]], folder: Path) -> dict[str, tuple[str, float]]:
    """Each utterance's line for feats.scp and its duration. One that cannot be read is absent."""
    script = "".join(f"{key} {path.resolve()}:{offset}\n" for key, (path, offset) in sorted(features.items()))
    kaldi.run(
        "copy-feats",
        "--compress=true",
        f"--write-num-frames=ark,t:{folder}/utt2num_frames",
        "scp,p:-",
        f"ark,scp:{folder}/feats.ark,{folder}/feats.scp",
        stdin=script.encode(),
    )
    frames = read_table(folder / "utt2num_frames")
    locations = read_table(folder / "feats.scp")
    return {key: (" ".join(locations[key]), int(n) * FRAME_SECONDS) for key, (n,) in frames.items() if int(n)}
