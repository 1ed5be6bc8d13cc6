"""Stages 7 and 8: graphs and the first pass."""

from pathlib import Path

from morphgrid import kaldi
from morphgrid.grid.jobs.timing import record_time


def graph(out: Path, inventory: Path, lm: Path, model: Path) -> None:
    kaldi.step("make_graph", inventory, lm / "lm.arpa", model, out)


def transforms(out: Path, graph: Path, model: Path, features: Path) -> None:
    if (model / "final.alimdl").exists():
        kaldi.step("estimate_fmllr", graph, model, features, out)
    record_time(out)


def decode(
    out: Path,
    graph: Path,
    model: Path,
    features: Path,
    transforms: Path | None,
    lm_weight: float,
    **beams: float,
) -> None:
    kaldi.step(
        "decode",
        graph,
        model,
        features,
        out,
        transforms=transforms if (model / "final.alimdl").exists() else None,
        acoustic_scale=1 / lm_weight,
        **beams,
    )
    record_time(out, transforms)
