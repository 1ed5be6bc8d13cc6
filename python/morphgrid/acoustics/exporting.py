"""Exporting an acoustic model, its graph and the scripts that decode with them as ordinary Kaldi folders."""

import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path

from morphgrid.corpora.speech.resampling import write_resamplers
from morphgrid.files import own_lines, write_lines
from morphgrid.resources import ROOT

TRAINING_ONLY = shutil.ignore_patterns("log", "ali.*", "trans.*", "unaligned")
_SCRIPTS = {
    "decode.sh": "utils/exported_decode.sh",
    "utils/audio.sh": "utils/exported_audio.sh",
    "utils/likelihoods.sh": "utils/exported_likelihoods.sh",
    **{f"utils/{n}.sh": f"utils/{n}.sh" for n in ("arithmetic", "features", "jobs", "parse_options")},
    **{f"steps/{name}.sh": f"steps/{name}.sh" for name in ("make_features", "estimate_fmllr", "decode")},
}
"""The source of each script in an export. These are the run's own steps, so an export decodes as it does."""


def export_gmm(
    folder: Path, model: Path, graph: Path, probe: Path | None, config: Path, search: Mapping[str, object]
) -> None:
    """Export a GMM into `folder`.

    `probe` is the graph that is decoded to estimate fMLLR transforms, and `config` is the model's mfcc.conf.
    """
    _export(folder, {"model": model, "graph": graph, "probe": probe}, list(own_lines(config)), search)


def export_scored(
    folder: Path,
    parts: Mapping[str, Path | None],
    sample_rate: int,
    scorer: str,
    search: Mapping[str, object],
) -> None:
    """Export a neural model. `parts` maps names to its folders, and must include `model` and `graph`.

    decode.sh runs the Python module `scorer` on the export's folder, a data directory, and a folder in which
    to write split/1/scores.ark. The recordings then have the experiment's `sample_rate`.
    """
    _export(folder, parts, [f"--sample-frequency={sample_rate}"], search)
    write_lines(folder / "scorer", [scorer])


def _export(
    folder: Path, parts: Mapping[str, Path | None], mfcc: Sequence[str], search: Mapping[str, object]
) -> None:
    for part, source in parts.items():
        if source:
            shutil.copytree(source, folder / part, ignore=TRAINING_ONLY)
    for target, script in _SCRIPTS.items():
        (folder / target).parent.mkdir(exist_ok=True)
        shutil.copy(ROOT / script, folder / target)
    (folder / "decode.sh").chmod(0o755)
    write_lines(folder / "mfcc.conf", [*mfcc, "--allow-downsample=true", "--allow-upsample=true"])
    (rate,) = (line.partition("=")[2] for line in mfcc if line.startswith("--sample-frequency="))
    write_resamplers(folder / "resample", int(rate))
    options = {**search, "allow_partial": "true"}
    write_lines(
        folder / "decode.conf", (f"--{key.replace('_', '-')}={value}" for key, value in options.items())
    )
