"""Hybrid models: a network learns a GMM's senones, and its scores are searched on that GMM's graphs."""

import shutil
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Self

from pydantic import Field

from morphgrid import kaldi
from morphgrid.engine.task import MANY, Resources, Task
from morphgrid.pipeline import folders
from morphgrid.pipeline.acoustic.frames import encoder_of
from morphgrid.pipeline.acoustic.network_settings import NetworkBackend, TrainedNetwork, reused_hearing
from morphgrid.pipeline.acoustic.networks import TrainNetwork
from morphgrid.pipeline.acoustic.settings import Backend, FromAlignments
from morphgrid.pipeline.decoding.first_pass import FirstPass, Texts
from morphgrid.pipeline.decoding.settings import Decoding
from morphgrid.settings.fields import Share
from morphgrid.toolchain import require_extra

if TYPE_CHECKING:
    from morphgrid.acoustics.alignment import Alignment
    from morphgrid.pipeline.acoustic.plan import AcousticPlan
    from morphgrid.pipeline.lms.plan import GraphLm

_LM_WEIGHT = 7.0
"""The expected LM weight. The recipe's is meant for a GMM, whose scores differ far more."""


class Hybrid(TrainedNetwork, FromAlignments):
    """A network trained on a GMM's alignments. See [neural acoustic models](neural.md)."""

    prior_scale: Share = Field(0.5, description="The share of a senone's log prior taken from its score.")

    def backend(self, plan: "AcousticPlan", name: str, parent: Backend | None) -> Backend:
        assert parent
        task = TrainHybrid(
            **self.training_fields(plan),
            parent=parent.model,
            sample_rate=plan.study.features.sample_rate,
            prior_scale=self.prior_scale,
        )
        return HybridBackend(name, plan.add(f"am/{name}", task), self.hearing(plan), parent)

    @classmethod
    def reused(cls, plan: "AcousticPlan", name: str, model: folders.ChosenModel, folder: Path) -> Backend:
        return HybridBackend(name, model, reused_hearing(plan, model, folder), None)


class TrainHybrid(TrainNetwork):
    parent: folders.AcousticModel
    sample_rate: int
    prior_scale: float

    def run(self) -> None:
        from morphgrid.neural.input_kinds import Input
        from morphgrid.neural.senone_scores import write_offsets
        from morphgrid.neural.senones import SenoneObjective, StoredAlignments

        # Kaldi rounds its 10 ms down to whole samples. A corpus's own features keep step with the alignments.
        rate = self.sample_rate if Input.load(self.input.path).needs_audio else 100
        with StoredAlignments(self.parent.path, self.path) as alignments:
            self.train(SenoneObjective(alignments, len(alignments.counts), rate // 100 / rate))
        write_offsets(self.path, alignments.counts, self.prior_scale)
        for name in ("final.mdl", "tree", "phones.txt"):
            shutil.copyfile(self.parent.path / name, self.path / name)


class ScoreSenones(Task):
    stage, cost, extra, resources = 8, 3, "neural", Resources(MANY, gpu=True)

    model: folders.Network
    frames: folders.Frames

    def run(self) -> None:
        from morphgrid.neural.senone_scores import write_scores

        write_scores(self.model.path, self.frames.path, self.path, self.allowed_cores)
        self.record_time(self.frames)


class DecodeHybrid(FirstPass):
    resources = Resources(cores=MANY)

    graph: folders.Graph
    model: folders.Network
    scores: ScoreSenones
    lm_weight: float
    beam: float
    lattice_beam: float
    max_active: int

    def shards(self) -> str:
        return f"{self.scores.name}/split"

    def run(self) -> None:
        kaldi.step("decode", self.graph.path, self.model.path, self.scores.path, self.path, **self._search())
        self.record_time(self.scores)

    def align(self, texts: Texts) -> dict[str, "Alignment"]:
        frames = texts.make(self.scores.frames)
        require_extra(self.scores.extra)
        from morphgrid.neural.senone_scores import align

        return align(self.model.path, frames, texts.words, texts.lexicon, texts.phones, texts.scratch)

    def export(self, folder: Path, sample_rate: int) -> None:
        from morphgrid.acoustics.exporting import export_scored

        parts = {
            "model": self.model.path,
            "graph": self.graph.path,
            "encoder": encoder_of(self.scores.frames),
        }
        export_scored(folder, parts, sample_rate, "morphgrid.neural.senone_scores", self._search())

    def _search(self) -> dict[str, float]:
        beams = {"beam": self.beam, "lattice_beam": self.lattice_beam, "max_active": self.max_active}
        return beams | {"acoustic_scale": 1 / self.lm_weight}


@dataclass(frozen=True)
class HybridBackend(NetworkBackend):
    gmm: Backend | None
    """The model whose graphs it shares. Without one, graphs are built from its own copy of the HMMs."""

    def first_pass(self, plan: "AcousticPlan", lm: "GraphLm", subset: str, decoding: Decoding) -> FirstPass:
        task = ScoreSenones(model=self.model, frames=self.hearing.frames(plan, subset))
        return DecodeHybrid(
            graph=plan.hmm_graph(self.gmm or self, lm),
            model=self.model,
            scores=plan.add(f"frame_scores/{self.name}/{subset}", task),
            **decoding.model_dump(include={"lm_weight", "beam", "lattice_beam", "max_active"}),
        )

    def decoding(self, usual: Decoding) -> Decoding:
        return usual.model_copy(update={"lm_weight": _LM_WEIGHT})

    def standing_in(self, name: str, model: folders.ChosenModel, candidates: Sequence[Backend]) -> Self:
        same = all(isinstance(own, HybridBackend) and own.gmm == self.gmm for own in candidates)
        return replace(super().standing_in(name, model, candidates), gmm=self.gmm if same else None)
