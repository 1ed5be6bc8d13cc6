"""GMM-HMMs, which Kaldi trains and decodes."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Self

from pydantic import Field, model_validator

from morphgrid import kaldi
from morphgrid.engine.task import MANY, Resources, Task
from morphgrid.errors import UserError
from morphgrid.files import own_lines
from morphgrid.pipeline import folders
from morphgrid.pipeline.acoustic.settings import AcousticModel, Backend, FromAlignments
from morphgrid.pipeline.decoding.first_pass import FirstPass, SearchGraph, Texts
from morphgrid.pipeline.decoding.settings import Decoding
from morphgrid.settings.fields import Count, mistake

if TYPE_CHECKING:
    from morphgrid.acoustics.alignment import Alignment
    from morphgrid.pipeline.acoustic.plan import AcousticPlan
    from morphgrid.pipeline.lms.plan import GraphLm

_MONOPHONE_STATES = 150


class Gmm(AcousticModel):
    gives_alignments = True

    gaussians: Count | None = Field(
        None, description="The total number of Gaussians. By default, `mixtures` times the number of states."
    )
    mixtures: Count = Field(
        8, description="The average number of Gaussians per state. Give either this or `gaussians`."
    )
    iterations: int = Field(14, ge=3, le=200, description="The number of training iterations.")

    def backend(self, plan: "AcousticPlan", name: str, parent: Backend | None) -> Backend:
        options = self.model_dump(exclude={"choose", "starts_from", "mixtures"})
        options["gaussians"] = self.gaussians or self.mixtures * options.get("senones", _MONOPHONE_STATES)
        options["seed"] = plan.training_seed()
        features, previous = plan.features("train"), parent.model if parent else None
        task = TrainGmm(features=features, lang=plan.training_lang(), previous=previous, **options)
        return GmmBackend(name, plan.add(f"am/{name}", task), adapted=isinstance(self, Sat))

    @model_validator(mode="after")
    def _one_size(self) -> Self:
        if self.gaussians and "mixtures" in self.model_fields_set:
            raise mistake("give either `gaussians` or `mixtures`.", "mixtures")
        return self


class Mono(Gmm):
    """Monophones, from a flat start."""

    minutes: Count = Field(
        15,
        description="The minutes of speech that the model is trained on. It then aligns all the training "
        "speech.",
    )


class Deltas(Gmm, FromAlignments):
    """Triphones on features with their deltas."""

    senones: Count = Field(
        1200, description="The largest number of senones: the tied states, or leaves of the tree."
    )

    @model_validator(mode="after")
    def _enough_gaussians(self) -> Self:
        if self.gaussians and self.gaussians < self.senones:
            raise mistake(f"{self.senones} senones need at least as many Gaussians.", "gaussians")
        return self


class LdaMllt(Deltas):
    """Triphones with LDA+MLLT."""

    context: Count = Field(3, description="The number of frames spliced on each side, before LDA.")
    dimension: Count = Field(40, description="The feature dimension after LDA.")


class Sat(Deltas):
    """Speaker-adapted triphones (fMLLR)."""


class TrainGmm(Task, folders.AcousticModel):
    stage, cost, resources = 4, 30, Resources(cores=MANY)

    kind: str
    features: folders.Features
    lang: folders.Lang
    previous: folders.AcousticModel | None
    gaussians: int
    iterations: int
    senones: int | None = None
    minutes: int | None = None
    context: int | None = None
    dimension: int | None = None
    seed: int = 0

    def run(self) -> None:
        inputs = [folder.path for folder in (self.features, self.lang, self.previous) if folder]
        keys = ("gaussians", "iterations", "senones", "minutes", "context", "dimension", "seed")
        options = {key: getattr(self, key) for key in keys}
        step = partial(kaldi.step, f"train_{self.kind}", *inputs, self.path, **options)
        # Other nodes help only if this one has too few cores to align all shards at once.
        shards = len(list(self.features.path.glob("split/*")))
        if self.rounds and (self.rounds.done or shards > self.usable_cores()):
            self.rounds.run(step, large=("feats", "plain", "all", "graphs"))
        else:
            step()
        failed, total = (len(list(own_lines(path))) for path in (self.path / "unaligned", self.features.text))
        if 2 * failed > total:
            raise UserError(
                f"{failed} of {total} training utterances cannot be aligned. "
                "Check that the transcripts match the audio."
            )
        if failed:
            self.notes.append(f"{failed} of {total} utterances could not be aligned (listed in unaligned)")


class EstimateFmllr(Task):
    """Estimate the fMLLR transform of each speaker of a set. It does nothing for an unadapted model."""

    stage, cost, resources = 8, 20, Resources(cores=MANY)

    graph: folders.Graph
    model: folders.AcousticModel
    features: folders.Features

    def shards(self) -> str:
        return f"{self.features.name}/split"

    def run(self) -> None:
        if kaldi.is_adapted(self.model.path):
            kaldi.step("estimate_fmllr", self.graph.path, self.model.path, self.features.path, self.path)
        self.record_time()


class DecodeGmm(SearchGraph):
    features: folders.Features
    transforms: EstimateFmllr | None

    def shards(self) -> str:
        return f"{self.features.name}/split"

    def run(self) -> None:
        paths = self.graph.path, self.model.path, self.features.path, self.path
        transforms = self.transforms.path if self.transforms and kaldi.is_adapted(self.model.path) else None
        kaldi.step("decode", *paths, transforms=transforms, **self.options())
        self.record_time(self.transforms)

    def align(self, texts: Texts) -> dict[str, "Alignment"]:
        from morphgrid.acoustics.alignment import align_texts

        features = texts.make(self.features)
        transforms = texts.make(self.transforms) if self.transforms and texts.recognised else None
        return align_texts(
            texts.scratch,
            texts.words,
            texts.lexicon,
            texts.phones,
            features,
            texts.sample_rate,
            self.model.path,
            transforms,
        )

    def export(self, folder: Path, sample_rate: int) -> None:
        from morphgrid.acoustics.exporting import export_gmm

        probe = self.transforms.graph.path if self.transforms and kaldi.is_adapted(self.model.path) else None
        export_gmm(folder, self.model.path, self.graph.path, probe, self.features.config, self.options())


@dataclass(frozen=True)
class GmmBackend(Backend):
    adapted: bool

    def transforms(self, plan: "AcousticPlan", subset: str) -> EstimateFmllr:
        """Return the task that estimates the fMLLR transforms of a dev or test set."""
        graph = plan.hmm_graph(self, plan.probe())
        task = EstimateFmllr(graph=graph, model=self.model, features=plan.features(subset))
        return plan.add(f"fmllr/{self.name}/{subset}", task)

    def first_pass(self, plan: "AcousticPlan", lm: "GraphLm", subset: str, decoding: Decoding) -> FirstPass:
        model, features = self.model, plan.features(subset)
        transforms = self.transforms(plan, subset) if self.adapted else None
        graph = plan.hmm_graph(self, lm)
        return DecodeGmm(
            graph=graph, model=model, features=features, transforms=transforms, **decoding.search
        )
