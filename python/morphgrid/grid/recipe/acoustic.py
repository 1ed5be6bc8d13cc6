"""The recipe's sections on features and acoustic models."""

from typing import Literal, Self

from pydantic import Field, model_validator

from morphgrid.grid.recipe.fields import (
    Count,
    Name,
    Named,
    Positive,
    Section,
    Several,
    Share,
    UserPath,
    mistake,
)
from morphgrid.grid.recipe.tree import nearest
from morphgrid.grid.recipe.variants import Chosen
from morphgrid.simulation.noise import Noise


class Features(Section):
    sample_rate: int = Field(16000, ge=4000, le=96000, description="Audio is resampled to this rate, in Hz.")
    cepstra: Count = Field(20, description="MFCCs per frame.")
    filters: int = Field(40, ge=3, description="Mel filters.")
    low_frequency: float = Field(20, ge=0, description="The filters' lower edge, in Hz.")
    high_frequency: float | None = Field(None, description="Their upper edge; by default half the rate.")

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.cepstra > self.filters:
            raise mistake(f"there cannot be more cepstra than the {self.filters} filters.", "cepstra")
        top = self.sample_rate / 2
        if not self.low_frequency < (top if self.high_frequency is None else self.high_frequency) <= top:
            raise mistake(f"the filters must lie between low_frequency and {top:g} Hz.", "high_frequency")
        return self


class AcousticModel(Chosen):
    kind: Literal["mono", "deltas", "lda_mllt", "sat"] = Field(
        description="Monophones; triphones with deltas; with LDA+MLLT; or speaker-adapted (fMLLR)."
    )
    senones: Count = Field(1200, description="Tied states, at most.")
    gaussians: Count | None = Field(None, description="Gaussians in all; by default `mixtures` to a state.")
    mixtures: Count = Field(8, description="Gaussians per state, on average.")
    iterations: int = Field(14, ge=3, le=200, description="Training passes.")
    minutes: Count = Field(15, description="For `mono`: the speech that it trains on.")
    context: Count = Field(3, description="For `lda_mllt`: frames spliced on each side.")
    dimension: Count = Field(40, description="For `lda_mllt`: the dimension after LDA.")

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        self.only_for(self.kind, STEP_OPTIONS)
        if self.gaussians and "mixtures" in self.model_fields_set:
            raise mistake("give either `gaussians` or `mixtures`.", "mixtures")
        if "kind" in self.choose:
            raise mistake("a choice is among models of one kind.", "choose", "kind")
        if self.kind != "mono" and self.gaussians and self.gaussians < self.senones:
            raise mistake(f"{self.senones} senones need at least as many Gaussians.", "gaussians")
        return self

    def step_options(self) -> dict[str, int]:
        states = _MONOPHONE_STATES if self.kind == "mono" else self.senones
        options = {key: getattr(self, key) for key, kinds in STEP_OPTIONS.items() if self.kind in kinds}
        return options | {"gaussians": self.gaussians or self.mixtures * states}


_MONOPHONE_STATES = 150
STEP_OPTIONS: dict[str, tuple[str, ...]] = {
    "senones": ("deltas", "lda_mllt", "sat"),
    "gaussians": ("mono", "deltas", "lda_mllt", "sat"),
    "iterations": ("mono", "deltas", "lda_mllt", "sat"),
    "minutes": ("mono",),
    "context": ("lda_mllt",),
    "dimension": ("lda_mllt",),
}


class Simulation(Section):
    source: Name = Field(
        description="The text source whose sentences are recognised. They leave the LM text."
    )
    dev: Count = Field(100, description="Sentences to tune on.")
    test: Count = Field(300, description="Sentences to test on.")
    shortest: Count = Field(4, description="The fewest words in a sentence.")
    longest: int = Field(15, gt=0, le=100, description="The most.")
    noise: Share = Field(0.05, description="The share of letters that are damaged.")
    damage: Noise = Field(
        "next", description="A letter turns into the next of the alphabet, or into any other."
    )
    letter_cost: Positive = Field(8, description="The cost CA of a wrong or unrecognised letter.")
    exact: bool = Field(False, description="Whether units must match letter for letter, as in the paper.")


class Acoustic(Section):
    models: Named[AcousticModel] = Field(
        {}, description="Trained in this order, each from the last one's alignments."
    )
    decode: Several[Name] = Field([], description="The models that decode; by default the last.")
    reuse: UserPath | None = Field(
        None,
        description="Another experiment's model, such as `exp/demo/am/tri2`. Then none is trained.",
    )

    @property
    def trained(self) -> list[str]:
        return [] if self.reuse else list(self.models)

    @property
    def decoded(self) -> list[str]:
        return ["reused"] if self.reuse else self.decode or self.trained[-1:]

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.reuse:
            return self
        if not self.models:
            raise mistake("give `models` to train, or a model to `reuse`.")
        first = next(iter(self.models))
        if self.models[first].kind != "mono":
            raise mistake(
                "the first model has no alignments to start from, so it must be `mono`.", "models", first
            )
        for name, model in self.models.items():
            if taken := [name + end for end in model.variants("choose") if end and name + end in self.models]:
                raise mistake(
                    f"this is the name of a candidate for {name}. Choose another.", "models", taken[0]
                )
        for index, name in enumerate(self.decode):
            if name not in self.models:
                raise mistake(
                    f"no model is named '{name}'. {nearest(name, list(self.models))}", "decode", index
                )
        return self
