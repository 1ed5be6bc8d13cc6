"""The kind `ctc`: a network that is trained here on letters, a user's model, or a user's posteriors."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from pydantic import Field, model_validator

from morphgrid.acoustics.reuse import suffix_of
from morphgrid.engine.task import Source
from morphgrid.errors import UserError, nearest
from morphgrid.files import read_json
from morphgrid.neural.pretrained import at_hand
from morphgrid.pipeline import folders
from morphgrid.pipeline.acoustic import ctc_models
from morphgrid.pipeline.acoustic.ctc_decoding import DecodeCtc, MakeCtcGraph, PrepareScores, SpellGreedily
from morphgrid.pipeline.acoustic.ctc_posteriors import (
    GivenPosteriors,
    ReadPosteriors,
    RunModel,
    RunNetwork,
    WritePosteriors,
)
from morphgrid.pipeline.acoustic.network_settings import (
    Dropped,
    NetworkBackend,
    TrainedNetwork,
    reused_front_end,
)
from morphgrid.pipeline.acoustic.pretrained import ModelName, fetched
from morphgrid.pipeline.acoustic.settings import AcousticModel, Backend
from morphgrid.pipeline.decoding.first_pass import FirstPass, Greedy
from morphgrid.pipeline.decoding.settings import Decoding
from morphgrid.pipeline.units.plan import PROBE
from morphgrid.settings.fields import Count, Positive, UserPath, mistake

if TYPE_CHECKING:
    from morphgrid.corpora.speech.prepared import Transcripts
    from morphgrid.languages.base import Language
    from morphgrid.pipeline.acoustic.plan import AcousticPlan
    from morphgrid.pipeline.lms.plan import GraphLm

_TRAINED_BLANK_PENALTY = 1.5
"""A network that is trained on little speech tends to drop letters."""
_PROBE_BEAMS = {"beam": 12, "lattice_beam": 4, "max_active": 1000}
"""The probe need only treat all models alike, and wide beams would make huge lattices of its short pieces."""
_LABEL_KEYS = {"labels", "blank", "word_boundary"}


def _described(key: str) -> str | None:
    """Return the description of an inherited key, for which `Ctc` only changes the default."""
    return TrainedNetwork.model_fields[key].description


class Ctc(TrainedNetwork):
    """A CTC model: trained here, or your own `model` or `posteriors`. See [CTC models](ctc.md)."""

    blocks: int = Field(3, ge=0, le=48, description=_described("blocks"))
    epochs: Count = Field(4, description=_described("epochs"))
    batch_seconds: Positive = Field(20, description="The seconds of speech in one update.")
    dropout: Dropped = Field(0.15, description=_described("dropout"))
    input_dropout: Dropped = Field(0.25, description=_described("input_dropout"))
    time_masking: Dropped = Field(0.15, description=_described("time_masking"))
    model: ModelName | None = Field(
        None, description="A trained CTC model, as a Hugging Face name or a folder. It is used as it is."
    )
    posteriors: UserPath | dict[str, UserPath] | None = Field(
        None,
        description="Posteriors that you computed yourself, as a folder of .npy files or a Kaldi archive. "
        "Give one for all sets, or one under the name of each set.",
    )
    labels: UserPath | list[str] | None = Field(
        None, description="The [label](ctc.md#labels) of each column of `posteriors`, as a file or a list."
    )
    blank: int | str | None = Field(
        None,
        description="The label of the blank, or its column counted from 0. It is needed only if the label is "
        "unusual.",
    )
    word_boundary: str | None = Field(
        None, description="The label that marks a word boundary. It is needed only if the label is unusual."
    )
    blank_penalty: float | None = Field(
        None,
        ge=0,
        le=10,
        description="A cost for each blank frame, which helps a model that drops letters. By default 1.5 for "
        "a model that is trained here, and otherwise 0.",
    )
    lm_weight: float = Field(
        1.2, ge=0.05, le=200, description="Replaces `decoding.lm_weight` for this model."
    )
    beam: Positive = Field(18, description="Replaces `decoding.beam` for this model.")
    lattice_beam: Positive = Field(11, description="Replaces `decoding.lattice_beam` for this model.")
    max_active: int = Field(4000, gt=200, description="Replaces `decoding.max_active` for this model.")

    @property
    def is_trained(self) -> bool:
        return not (self.model or self.posteriors)

    def backend(self, plan: "AcousticPlan", name: str, parent: Backend | None) -> Backend:
        folder = f"am/{name}"
        search, fields = self._search(self.is_trained), dict[str, Any](data=plan.speech())
        if self.is_trained:
            task = ctc_models.TrainCtc(**self.training_fields(plan), data=plan.speech_of("train"))
            model = plan.add(
                folder, ctc_models.AdoptNetwork(network=plan.add(f"networks/{name}", task), **fields)
            )
            return TrainedBackend(name=name, model=model, search=search, front_end=self.front_end(plan))
        fields |= self.model_dump(include=_LABEL_KEYS) | {"language": plan.study.language}
        fields["labels"] = Source(self.labels) if isinstance(self.labels, Path) else self.labels
        if self.model:
            pretrained = fetched(plan, self.model)
            adopted = plan.add(folder, ctc_models.AdoptModel(own=pretrained, **fields))
            return ModelBackend(name, adopted, search, pretrained)
        files = {subset: GivenPosteriors(path) for subset, path in self._files(plan.study.sets).items()}
        checked = plan.add(folder, ctc_models.AdoptPosteriors(files=files, **fields))
        return GivenBackend(name, checked, search, tuple(files.items()))

    @classmethod
    def reused(cls, plan: "AcousticPlan", name: str, model: folders.ChosenModel, folder: Path) -> Backend:
        stored = ctc_models.CtcModel(folder)
        if not stored.description.exists():
            raise UserError(f"{folder} only describes posteriors. Give this recipe `posteriors` of its own.")
        # Use the search settings of the model's experiment, whose recipe is above am/ or folds/<name>/am/.
        recipe = next(filter(Path.is_file, (root / "recipe.json" for root in folder.parents[1:4])), None)
        stored_name = folder.name.removesuffix(suffix_of(folder))
        keys = read_json(recipe)["acoustic"].get("models", {}).get(stored_name, {}) if recipe else {}
        search = cls.model_construct(**keys)._search(is_trained=not stored.columns.exists())
        front_end = reused_front_end(plan, model, folder)
        task = ctc_models.AdoptReused(network=model, data=plan.speech())
        checked = plan.add(f"am/{name}.checked", task)
        if stored.columns.exists():
            return ModelBackend(name, checked, search, front_end.encoders[0])
        return TrainedBackend(name=name, model=checked, search=search, front_end=front_end)

    def check(
        self, language: "Language", speech: "Transcripts", seconds: Mapping[str, float]
    ) -> Iterable[str]:
        from morphgrid.ctc.checks import Naming, check_model, check_posteriors

        naming = Naming(language, self.labels, self.blank, self.word_boundary)
        if self.posteriors:
            columns, notes = check_posteriors(self._files(list(speech.held_out)), naming, speech, seconds)
        elif not self.model:
            return super().check(language, speech, seconds)
        elif folder := at_hand(self.model):
            columns, notes = check_model(folder, naming, speech)
        else:
            return [f"{self.model} was not checked: it is not on this machine yet. A run downloads it."]
        return [f"{len(columns.spellings)} labels, which spell {len(columns.labels.letters)} letters", *notes]

    def _search(self, is_trained: bool) -> "Search":
        penalty = _TRAINED_BLANK_PENALTY * is_trained if self.blank_penalty is None else self.blank_penalty
        return Search(self.lm_weight, self.beam, self.lattice_beam, self.max_active, penalty)

    def _files(self, sets: Sequence[str]) -> dict[str, Path]:
        """Return the path of each set's posteriors."""
        if not isinstance(self.posteriors, dict):
            return dict.fromkeys(sets, self.posteriors) if self.posteriors else {}
        for name in sorted(self.posteriors.keys() - set(sets)):
            raise UserError(f"`posteriors` names {name}, which is no dev or test set. {nearest(name, sets)}")
        for name in sorted(set(sets) - self.posteriors.keys()):
            raise UserError(f"`posteriors` names no file or folder for the set {name}.")
        return self.posteriors

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        training = TrainedNetwork.model_fields.keys() - AcousticModel.model_fields.keys()
        if self.model and self.posteriors:
            raise mistake("give either `model` or `posteriors`.", "posteriors")
        if self.posteriors and not self.labels:
            raise mistake("`posteriors` need the list of their labels.", "labels")
        is_own = self.model or self.posteriors
        for key in sorted(self.model_fields_set & (training if is_own else _LABEL_KEYS)):
            purpose = "training, and your own model is not trained" if is_own else "`model` or `posteriors`"
            raise mistake(f"this key is for {purpose}.", key)
        for key in sorted(self.choose.keys() - training):
            raise mistake("only training settings can be chosen on dev.", "choose", key)
        return self


class Search(NamedTuple):
    """A CTC model's own decoding settings."""

    lm_weight: float
    beam: float
    lattice_beam: float
    max_active: int
    blank_penalty: float


@dataclass(frozen=True)
class CtcBackend(Backend):
    search: Search

    def posteriors(self, plan: "AcousticPlan", **fields: Any) -> WritePosteriors:
        """Return the task that writes a set's posteriors. `fields` are those of `WritePosteriors`."""
        raise NotImplementedError

    def first_pass(self, plan: "AcousticPlan", lm: "GraphLm", subset: str, decoding: Decoding) -> FirstPass:
        task = MakeCtcGraph(inventory=plan.inventory(lm.unit), lm=lm.lm, model=self.model)
        posteriors = self._posteriors(plan, subset)
        scores = PrepareScores(posteriors=posteriors, blank_penalty=self.search.blank_penalty)
        return DecodeCtc(
            graph=plan.add(f"graph/{self.name}.{lm.name}", task),
            model=self.model,
            posteriors=posteriors,
            scores=plan.add(f"frame_scores/{self.name}/{subset}", scores),
            **decoding.search | (_PROBE_BEAMS if lm.unit == PROBE else {}),
        )

    def greedy(self, plan: "AcousticPlan", subset: str) -> Greedy:
        return SpellGreedily(model=self.model, posteriors=self._posteriors(plan, subset))

    def decoding(self, usual: Decoding) -> Decoding:
        return usual.model_copy(update={key: getattr(self.search, key) for key in usual.search})

    def _posteriors(self, plan: "AcousticPlan", subset: str) -> WritePosteriors:
        task = self.posteriors(plan, model=self.model, data=plan.speech(), subset=subset)
        return plan.add(f"posteriors/{self.name}/{subset}", task)


@dataclass(frozen=True)
class TrainedBackend(NetworkBackend, CtcBackend):
    def posteriors(self, plan: "AcousticPlan", **fields: Any) -> WritePosteriors:
        return RunNetwork(frames=self.front_end.frames(plan, fields["subset"]), **fields)


@dataclass(frozen=True)
class ModelBackend(CtcBackend):
    pretrained: folders.Pretrained

    def posteriors(self, plan: "AcousticPlan", **fields: Any) -> WritePosteriors:
        return RunModel(own=self.pretrained, **fields)


@dataclass(frozen=True)
class GivenBackend(CtcBackend):
    files: tuple[tuple[str, Source], ...]

    def posteriors(self, plan: "AcousticPlan", **fields: Any) -> WritePosteriors:
        return ReadPosteriors(files=dict(self.files), **fields)
