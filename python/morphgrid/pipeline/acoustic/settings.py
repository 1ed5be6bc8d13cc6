"""The recipe's section on acoustic models, and what a kind of model must provide."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal, NamedTuple, Self

from pydantic import BeforeValidator, Field, SerializeAsAny, model_validator

from morphgrid.acoustics.reuse import sample_suffix
from morphgrid.errors import UserError, nearest
from morphgrid.pipeline import folders
from morphgrid.pipeline.decoding.settings import Decoding
from morphgrid.pipeline.kinds import ACOUSTIC_MODELS
from morphgrid.settings.fields import Kind, Name, Named, Section, Several, UserPath, mistake
from morphgrid.settings.variants import Chosen

if TYPE_CHECKING:
    from morphgrid.corpora.speech.prepared import Transcripts
    from morphgrid.languages.base import Language
    from morphgrid.pipeline.acoustic.plan import AcousticPlan
    from morphgrid.pipeline.decoding.first_pass import FirstPass, Greedy
    from morphgrid.pipeline.lms.plan import GraphLm


@dataclass(frozen=True)
class Backend:
    """A planned acoustic model: its name, the task that trains it, and how it recognises."""

    name: str
    model: folders.AcousticModel

    def first_pass(self, plan: "AcousticPlan", lm: "GraphLm", subset: str, decoding: Decoding) -> "FirstPass":
        """Return a task, not yet added to the plan, that turns a set into lattices."""
        raise NotImplementedError

    def greedy(self, plan: "AcousticPlan", subset: str) -> "Greedy | None":
        """Return a task, not yet added to the plan, that recognises a set with no LM, if the model can."""
        return None

    def decoding(self, usual: Decoding) -> Decoding:
        """Return the weight and beams for this model, given the recipe's."""
        return usual

    def standing_in(self, name: str, model: folders.ChosenModel, candidates: Sequence["Backend"]) -> Self:
        """Return the back end of the model that dev will choose among this and the other candidates."""
        return replace(self, name=name, model=model)


class AcousticModel(Chosen, Kind):
    kinds = ACOUSTIC_MODELS
    gives_alignments: ClassVar[bool] = False
    """Whether other models can start from it."""

    @property
    def is_trained(self) -> bool:
        """Whether it learns from the recipe's training speech."""
        return True

    def backend(self, plan: "AcousticPlan", name: str, parent: Backend | None) -> Backend:
        """Add the tasks that make the model, the last as am/<name>. Only `FromAlignments` gets a `parent`."""
        raise NotImplementedError

    @classmethod
    def reused(cls, plan: "AcousticPlan", name: str, model: folders.ChosenModel, folder: Path) -> Backend:
        """Return the back end of `model`, a copy of another experiment's `folder`, which names this kind."""
        raise UserError(f"{folder} holds a kind of model that cannot be reused.")

    def check(
        self, language: "Language", speech: "Transcripts", seconds: Mapping[str, float]
    ) -> Iterable[str]:
        """Check the files that it names, for `validate`. Return facts to show, or raise `UserError`."""
        return ()

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        if "kind" in self.choose:
            raise mistake("a choice is among models of one kind.", "choose", "kind")
        return self


class FromAlignments(AcousticModel):
    starts_from: Name | None = Field(
        None,
        description="The earlier GMM whose alignments this model is trained on. By default, the last GMM "
        "listed before it.",
    )


class Training(NamedTuple):
    """One of the recipe's models, and the hours of its sample, or None for all the training speech."""

    model: str
    hours: float | None = None

    @property
    def name(self) -> str:
        return self.model + sample_suffix(self.hours)


def _sizes(value: Any) -> list[Any]:
    """Check the sizes here, since a union would report a mistake for each of its forms."""
    sizes = list[float | str]()
    for size in value if isinstance(value, list) else [value]:
        try:
            sizes.append("all" if size == "all" else round(float(str(size)), 4))
        except ValueError:
            sizes.append(0)
    if not all(isinstance(size, str) or 0.001 <= size < 1e6 for size in sizes):
        raise mistake("give numbers of hours from 0.001 up, or `all`, as in [0.5, 2, all].")
    if len(set(sizes)) < len(sizes):
        raise mistake("a size is given twice.")
    return sizes


class Acoustic(Section):
    models: Named[Annotated[SerializeAsAny[AcousticModel], BeforeValidator(AcousticModel.parse)]] = Field(
        {}, description="The acoustic models, in the order of their training."
    )
    decode: Several[Name] = Field(
        [], description="The names of the models to decode with. By default, the last one."
    )
    reuse: UserPath | None = Field(
        None,
        description="The folder of another experiment's model, such as `exp/demo/am/tri2`. It is used for "
        "decoding, and no model is trained.",
    )
    hours: Annotated[list[float | Literal["all"]], BeforeValidator(_sizes)] = Field(
        [],
        description="Sample sizes in hours for a [learning curve](studies.md#learning-curves), such as "
        "`[0.5, 2, all]`. The models are trained on each of the nested samples, and `tri2` becomes "
        "`tri2-0_5h`, `tri2-2h` and `tri2`.",
    )

    @cached_property
    def trainings(self) -> dict[str, Training]:
        """Each model at each size of `hours`, by its name."""
        return {own.name: own for model in self.models if not self.reuse for own in self._at_each_size(model)}

    @property
    def trained(self) -> list[str]:
        return list(self.trainings)

    @property
    def decoded(self) -> list[str]:
        models = self.decode or list(self.models)[-1:]
        return (
            ["reused"] if self.reuse else [own.name for model in models for own in self._at_each_size(model)]
        )

    def _at_each_size(self, model: str) -> list[Training]:
        sizes = self.hours if self.hours and self.models[model].is_trained else ["all"]
        return [Training(model, None if isinstance(size, str) else size) for size in sizes]

    def parents(self, name: str) -> list[str]:
        """Name the models that the one of this name may start from, in the recipe's order."""
        earlier = list(self.models)[: list(self.models).index(name)]
        return [other for other in earlier if self.models[other].gives_alignments]

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.hours and (
            self.reuse or (self.models and not any(m.is_trained for m in self.models.values()))
        ):
            raise mistake(
                "no model is trained here, so a sample of the speech would change nothing.", "hours"
            )
        if self.reuse:
            return self
        if not self.models:
            raise mistake("give `models` to train, or a model to `reuse`.")
        for name, model in self.models.items():
            parents = self.parents(name)
            for own in self._at_each_size(name):
                if own.hours and own.name in self.models:
                    problem = f"this is the name of {name} on a sample of `hours`. Choose another."
                    raise mistake(problem, "models", own.name)
            for end, variant in model.variants("choose").items():
                if end and name + end in self.models:
                    problem = f"this is the name of a candidate for {name}. Choose another."
                    raise mistake(problem, "models", name + end)
                if isinstance(variant, FromAlignments) and not parents:
                    problem = "it has no alignments to start from, so the first model must be `mono`."
                    raise mistake(problem, "models", name)
                if isinstance(variant, FromAlignments) and (parent := variant.starts_from) not in (
                    None,
                    *parents,
                ):
                    problem = f"no GMM before it is named '{parent}'. {nearest(parent, parents)}"
                    raise mistake(problem, "models", name, "starts_from")
        for index, name in enumerate(self.decode):
            if name not in self.models:
                raise mistake(f"no model is named '{name}'. {nearest(name, self.models)}", "decode", index)
        return self
