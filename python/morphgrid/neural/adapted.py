"""Input frames from a speaker-adapted GMM: its features under each speaker's fMLLR transform."""

from pathlib import Path

from morphgrid import kaldi
from morphgrid.neural.frames import shard_folders, write_frames
from morphgrid.neural.input_kinds import Input
from morphgrid.neural.inputs import stored_features


def write_adapted_frames(gmm: Path, features: Path, transforms: Path, out: Path) -> None:
    """Write the frames of each shard of `features`, and the description of this input."""
    kaldi.step("adapt_features", gmm, features, transforms, out)
    for shard in shard_folders(out):
        write_frames(shard, stored_features(shard / "feats.ark"))
        (shard / "feats.ark").unlink()
    Input(needs_audio=False).save(out)


def exported_adapted_frames(export: Path, data: Path, scratch: Path) -> Path:
    """Adapt an export to the speakers of a data directory, and return the folder of their frames."""
    gmm, features, transforms = export / "model", scratch / "mfcc", scratch / "fmllr"
    kaldi.step("make_features", data, features, config=export / "features.conf")
    kaldi.step("estimate_fmllr", export / "probe", gmm, features, transforms)
    write_adapted_frames(gmm, features, transforms, scratch / "frames")
    return scratch / "frames"
