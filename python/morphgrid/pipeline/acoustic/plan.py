"""Planning acoustic models and their two decoding passes, for a cell or for a candidate of `choose`."""

from copy import copy
from pathlib import Path

from morphgrid.acoustics.reuse import kind_of, sample_suffix, training_features, training_text
from morphgrid.engine.task import Source, with_needs
from morphgrid.pipeline import folders
from morphgrid.pipeline.acoustic.gmm import GmmBackend
from morphgrid.pipeline.acoustic.letters import Letters
from morphgrid.pipeline.acoustic.reuse import ReuseModel
from morphgrid.pipeline.acoustic.samples import SampleSpeech
from morphgrid.pipeline.acoustic.settings import AcousticModel, Backend, FromAlignments, Training
from morphgrid.pipeline.data.features import MakeFeatures
from morphgrid.pipeline.decoding.choice import ChooseAcousticModel, Trial
from morphgrid.pipeline.decoding.graph import MakeHmmGraph
from morphgrid.pipeline.decoding.second_pass import SecondPass
from morphgrid.pipeline.decoding.settings import Decoding
from morphgrid.pipeline.lms.plan import GraphLm, LmPlan
from morphgrid.pipeline.planner import once
from morphgrid.pipeline.units.plan import PROBE

_PROBE_DECODING = Decoding(lm_weight=20, beam=10, lattice_beam=3, max_active=700)
"""The probe has narrow beams of its own. It need only treat all models alike, and it should not run again
when the recipe's beams change."""


class AcousticPlan(LmPlan):
    hours: float | None = None
    """The size of the sample of training speech that a model is being planned on, or None for all of it."""

    @once
    def acoustic_model(self, name: str) -> Backend:
        """Return the model of this name: trained, chosen on dev, or taken from another experiment."""
        if not (acoustic := self.study.acoustic):
            return Letters(name, folders.AcousticModel(Path()))
        if acoustic.reuse:
            return self._reused(name, acoustic.reuse)
        candidates, (model, hours) = {}, acoustic.trainings[name]
        for suffix, settings in acoustic.models[model].variants("choose").items():
            parent = None
            if isinstance(settings, FromAlignments):
                parent = self.acoustic_model(
                    Training(settings.starts_from or acoustic.parents(model)[-1], hours).name
                )
            candidates[suffix] = settings.backend(self._on_sample(hours), name + suffix, parent)
        if "" in candidates:
            return candidates[""]
        trials, probe = {}, self.probe()
        for suffix, candidate in candidates.items():
            trial = self.second_pass(candidate, probe, "_first_pass", probe.lm, "dev")
            trials[suffix[1:]] = Trial(candidate=candidate.model, trial=trial)
            for task in with_needs([trial]):  # A trial belongs to the stage of the acoustic models.
                task.stage = min(task.stage, 4)
        chosen = self.add(f"am/{name}", ChooseAcousticModel(trials=trials))
        return candidate.standing_in(name, chosen, list(candidates.values()))

    def training_speech(self, name: str) -> folders.Speech | None:
        """Return the folder whose train/ the model of this name learns from, if it is trained here."""
        if not (acoustic := self.study.acoustic) or name not in acoustic.trainings:
            return None
        model, hours = acoustic.trainings[name]
        return self._on_sample(hours).speech_of("train") if acoustic.models[model].is_trained else None

    def speech_of(self, subset: str) -> folders.Speech:
        """Return the folder that holds a set, which for train may be a sample's."""
        if not self.hours or subset != "train":
            return self.speech()
        task = SampleSpeech(data=self.speech(), hours=self.hours, seed=self.fold_seed())
        return self.add(f"samples/{self.name_of(subset)}", task)

    def name_of(self, subset: str) -> str:
        """Return a set's name in the folders of its features, such as train-0_5h for a sample."""
        return subset + sample_suffix(self.hours if subset == "train" else None)

    def features(self, subset: str) -> MakeFeatures:
        if self.name_of(subset) == subset:
            return super().features(subset)
        task = MakeFeatures(data=self.speech_of(subset), subset=subset, **self.study.features.model_dump())
        return self.add(f"features/{self.name_of(subset)}", task)

    def _on_sample(self, hours: float | None) -> "AcousticPlan":
        plan = copy(self)
        plan.hours = hours
        return plan

    def _reused(self, name: str, model: Path) -> Backend:
        kind = kind_of(model)
        task = ReuseModel(
            model=Source(model),
            its_features=None if kind else Source(training_features(model) / "mfcc.conf"),
            its_text=Source(training_text(model)),
            features=self.features("dev"),
            phones=self.phones(),
            data=self.speech(),
        )
        if kind:
            return AcousticModel.of(kind).reused(self, name, self.add(f"am/{name}", task), model)
        # Only the model's files show whether it is speaker-adapted, so `EstimateFmllr` finds that out.
        return GmmBackend(name, self.add(f"am/{name}", task), adapted=True)

    def probe(self) -> GraphLm:
        """Return the small LM of the training transcripts that is used for decoding outside any cell."""
        return self.shared_graph_lm(PROBE)

    def hmm_graph(self, gmm: Backend, lm: GraphLm) -> folders.Graph:
        """Return the graph for a GMM's tree and HMMs. All models with that tree share it."""
        task = MakeHmmGraph(inventory=self.inventory(lm.unit), lm=lm.lm, model=gmm.model)
        cost = 4 if lm.unit == PROBE else None if isinstance(lm.lm, folders.SmallLm) else 100
        return self.add(f"graph/{gmm.name}.{lm.name}", task, cost)

    def decoding(self, am: Backend, unit: str) -> Decoding:
        """Return the LM weight and the beams with which a model decodes this unit."""
        return am.decoding(_PROBE_DECODING if unit == PROBE else self.study.decoding)

    @once
    def first_pass(self, am: Backend, lm: GraphLm, subset: str) -> folders.Lattices:
        """Return the lattices of a set."""
        task = am.first_pass(self, lm, subset, self.decoding(am, lm.unit))
        cost = task.cost * (0.75 if subset == "dev" else 1.5)
        return self.add(f"decode/{am.name}.{lm.name}/{subset}", task, cost)

    @once
    def second_pass(self, am: Backend, first: GraphLm, name: str, lm: folders.Lm, subset: str) -> SecondPass:
        """Return the rescoring of a first pass by the full model `lm`, whose name in the recipe is `name`."""
        unit = first.unit
        task = SecondPass(
            inventory=self.inventory(unit),
            lattices=self.first_pass(am, first, subset),
            lm=lm,
            data=self.speech() if subset == "dev" else None,
            dev=None if subset == "dev" else self.second_pass(am, first, name, lm, "dev"),
            # The probe's words are mostly wrong whatever the model, so letters tell models apart better.
            by_letters=unit == PROBE or self.unit(unit).marking.marks == "none",
            **self.decoding(am, unit).model_dump(include={"lm_weight", "lattice_beam", "histories"}),
        )
        return self.add(f"rescore/{am.name}.{unit}.{name}/{subset}", task)
