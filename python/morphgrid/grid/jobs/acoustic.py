"""Stages 3 and 4: features and acoustic models."""

from pathlib import Path

from morphgrid import kaldi
from morphgrid.errors import UserError
from morphgrid.files import own_lines, write_lines
from morphgrid.resources import ROOT


def features(
    out: Path,
    data: Path,
    subset: str,
    sample_rate: int,
    cepstra: int,
    filters: int,
    low_frequency: float,
    high_frequency: float | None,
) -> None:
    options = {
        "sample-frequency": sample_rate,
        "num-ceps": cepstra,
        "num-mel-bins": filters,
        "low-freq": low_frequency,
        "high-freq": high_frequency or 0,
    }
    lines = [*own_lines(ROOT / "conf/mfcc.conf"), *(f"--{key}={value}" for key, value in options.items())]
    has_audio = (data / subset / "wav.scp").exists()
    write_lines(out / "mfcc.conf", lines if has_audio else ["# The corpus came with features of its own."])
    kaldi.step("make_features", data / subset, out, config=out / "mfcc.conf")


def train(
    out: Path, kind: str, features: Path, lang: Path, previous: Path | None, **options: int
) -> list[str]:
    kaldi.step(f"train_{kind}", features, lang, *filter(None, [previous]), out, **options)
    failed, total = (len(list(own_lines(path))) for path in (out / "unaligned", features / "text"))
    if 2 * failed > total:
        raise UserError(
            f"{failed} of {total} training utterances cannot be aligned. Is the text that of the audio?"
        )
    return [f"{failed} of {total} utterances could not be aligned (listed in unaligned)"] if failed else []
