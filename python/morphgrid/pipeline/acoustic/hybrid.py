"""Hybrid models: a network learns a GMM's senones, and its scores are searched on that GMM's graphs."""

import shutil
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Self

from pydantic import Field, model_validator

from morphgrid import kaldi
from morphgrid.engine.task import MANY, Resources, Task
from morphgrid.errors import UserError
from morphgrid.pipeline import folders
from morphgrid.pipeline.acoustic.adapted_frames import AdaptedFrontEnd, AdaptFrames, adapted_front_end
from morphgrid.pipeline.acoustic.frames import encoder_of
from morphgrid.pipeline.acoustic.gmm import EstimateFmllr, GmmBackend
from morphgrid.pipeline.acoustic.network_settings import NetworkBackend, TrainedNetwork, reused_front_end
from morphgrid.pipeline.acoustic.networks import TrainNetwork
from morphgrid.pipeline.acoustic.settings import Backend, FromAlignments
from morphgrid.pipeline.decoding.first_pass import FirstPass, Texts
from morphgrid.pipeline.decoding.settings import Decoding
from morphgrid.pipeline.decoding.stored_scores import SearchScores
from morphgrid.settings.fields import Share, mistake
from morphgrid.toolchain import require_extra

if TYPE_CHECKING:
    from morphgrid.acoustics.alignment import Alignment
    from morphgrid.pipeline.acoustic.plan import AcousticPlan
    from morphgrid.pipeline.lms.plan import GraphLm

_ADAPTATION_FILES = ("final.alimdl", "final.mat", "splice_opts")
_LM_WEIGHTS = {"encoder": 7.0, "features": 12.0}
"""The first pass's LM weight for each kind of network input, since the recipe's weight is meant for a GMM.
A weight that is too low narrows the beams, and the search then loses words that no tuning can bring back."""


class Hybrid(TrainedNetwork, FromAlignments):
    """A network trained on a GMM's alignments. See [neural acoustic models](neural.md)."""

    prior_scale: Share = Field(
        0.5, description="A senone's score is its log posterior minus this factor times its log prior."
    )
    adapted: bool = Field(
        False,
        description="Whether the input is the fMLLR-adapted features of the `sat` model that it starts from.",
    )

    def backend(self, plan: "AcousticPlan", name: str, parent: Backend | None) -> Backend:
        assert isinstance(parent, GmmBackend)
        if self.adapted and not parent.adapted:
            raise UserError(f"acoustic.models.{name}: `adapted` needs a `sat` model to start from.")
        front_end = adapted_front_end(plan, parent) if self.adapted else self.front_end(plan)
        task = TrainHybrid(
            **self.training_fields(plan, front_end),
            parent=parent.model,
            sample_rate=plan.study.features.sample_rate,
            prior_scale=self.prior_scale,
            adapted=self.adapted,
        )
        return HybridBackend(name, plan.add(f"am/{name}", task), front_end, parent)

    @classmethod
    def reused(cls, plan: "AcousticPlan", name: str, model: folders.ChosenModel, folder: Path) -> Backend:
        if kaldi.is_adapted(folder):
            gmm = GmmBackend(name, model, adapted=True)
            return HybridBackend(name, model, AdaptedFrontEnd(name, model, (), True, gmm), None)
        return HybridBackend(name, model, reused_front_end(plan, model, folder), None)

    @model_validator(mode="after")
    def _one_input(self) -> Self:
        for key in ("encoder", "perturbed_copies") if self.adapted else ():
            if key in self.model_fields_set and getattr(self, key):
                raise mistake(
                    "an `adapted` model reads its GMM's features, so it has no use for this key.", key
                )
        for key in sorted(self.choose.keys() & ({"adapted", "starts_from"} if self.adapted else {"adapted"})):
            raise mistake(
                "this would change the speaker adaptation. Train two models instead.", "choose", key
            )
        return self


class TrainHybrid(TrainNetwork):
    parent: folders.AcousticModel
    sample_rate: int
    prior_scale: float
    adapted: bool = False

    def run(self) -> None:
        from morphgrid.neural.input_kinds import Input
        from morphgrid.neural.senone_scores import write_offsets
        from morphgrid.neural.senones import SenoneObjective, StoredAlignments

        # Kaldi rounds its 10 ms frame shift down to whole samples. Features that came with the corpus need
        # no such correction, since their frames are those of the alignments.
        rate = self.sample_rate if Input.load(self.input.path).needs_audio else 100
        with StoredAlignments(self.parent.path, self.path) as alignments:
            self.train(SenoneObjective(alignments, len(alignments.counts), rate // 100 / rate))
        write_offsets(self.path, alignments.counts, self.prior_scale)
        for name in ("final.mdl", "tree", "phones.txt", *_ADAPTATION_FILES * self.adapted):
            if (self.parent.path / name).exists():
                shutil.copyfile(self.parent.path / name, self.path / name)


class ScoreSenones(Task):
    """Write the network's score for each senone in each frame of a set."""

    stage, cost, extra, resources = 8, 3, "neural", Resources(MANY, gpu=True)

    model: folders.Network
    frames: folders.Frames

    def run(self) -> None:
        from morphgrid.neural.senone_scores import write_scores

        write_scores(self.model.path, self.frames.path, self.path, self.allowed_cores)
        self.record_time(self.frames)


class DecodeHybrid(SearchScores):
    scores: ScoreSenones

    def align(self, texts: Texts) -> dict[str, "Alignment"]:
        frames = texts.make(self.scores.frames)
        require_extra(self.scores.extra)
        from morphgrid.neural.senone_scores import align

        return align(
            self.model.path,
            frames,
            texts.words,
            texts.lexicon,
            texts.phones,
            texts.sample_rate,
            texts.scratch,
        )

    def export(self, folder: Path, sample_rate: int) -> None:
        from morphgrid.acoustics.exporting import export_scored

        frames = self.scores.frames
        parts: dict[str, Path | None] = {"model": self.model.path, "graph": self.graph.path}
        if isinstance(frames, AdaptFrames) and isinstance(frames.transforms, EstimateFmllr):
            parts["probe"] = frames.transforms.graph.path
            shutil.copyfile(frames.features.config, folder / "features.conf")
        else:
            parts["encoder"] = encoder_of(frames)
        export_scored(folder, parts, sample_rate, "morphgrid.neural.senone_scores", self.options())


@dataclass(frozen=True)
class HybridBackend(NetworkBackend):
    gmm: Backend | None
    """The GMM whose graphs are shared. With None, graphs are built from the network's copy of the HMMs."""

    def first_pass(self, plan: "AcousticPlan", lm: "GraphLm", subset: str, decoding: Decoding) -> FirstPass:
        task = ScoreSenones(model=self.model, frames=self.front_end.frames(plan, subset))
        return DecodeHybrid(
            graph=plan.hmm_graph(self.gmm or self, lm),
            model=self.model,
            scores=plan.add(f"frame_scores/{self.name}/{subset}", task),
            **decoding.search,
        )

    def decoding(self, usual: Decoding) -> Decoding:
        input_kind = "encoder" if self.front_end.encoders else "features"
        return usual.model_copy(update={"lm_weight": _LM_WEIGHTS[input_kind]})

    def standing_in(self, name: str, model: folders.ChosenModel, candidates: Sequence[Backend]) -> Self:
        same = all(isinstance(other, HybridBackend) and other.gmm == self.gmm for other in candidates)
        return replace(super().standing_in(name, model, candidates), gmm=self.gmm if same else None)
