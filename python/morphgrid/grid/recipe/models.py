"""The recipe's sections on what is compared: units, language models and rescoring."""

from typing import Literal, Self

from pydantic import Field, model_validator

from morphgrid.grid.recipe.fields import Count, Order, Positive, Section, Several, Share
from morphgrid.ngram.names import Smoothing
from morphgrid.units.settings import Marks, UnitKind


class LanguageModel(Section):
    order: Order = Field(3, description="The n of the n-grams.")
    smoothing: Smoothing = Field("kneser-ney", description="The estimator's smoothing.")
    prune: Positive | None = Field(None, description="An entropy-pruning threshold, such as 1e-7.")


class FirstPass(Section):
    order: Order = Field(2, description="The order of the Kneser-Ney model in the decoding graph.")
    prune: Positive = Field(1e-6, description="Its entropy-pruning threshold.")


class Unit(Section):
    kind: UnitKind = Field(description="How words are cut.")
    marks: Marks = Field("both", description="How a token shows its place in the word.")
    size: Count | None = Field(
        None,
        description="Words kept (all), SentencePiece pieces (4,000), or Morfessor's training words (20,000).",
    )
    rare_pronunciations: Share = Field(
        0.01, description="A unit's pronunciations below this share of its likeliest are dropped."
    )
    first_pass: FirstPass = Field(
        FirstPass(), description="The small LM that all this unit's cells decode with."
    )

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        subwords = ("syllable", "morpheme", "morfessor", "sentencepiece")
        self.only_for(self.kind, {"size": ("word", "morfessor", "sentencepiece"), "marks": subwords})
        return self


class Rescoring(Section):
    kind: Literal["pos"] = Field(description="`pos` is an n-gram model over a tagger's tags.")
    categories: Several[Literal["gender", "number", "case"]] = Field(
        ["gender", "number", "case"], description="What a tag holds beside the word class."
    )
    order: Order = Field(3, description="The order of its n-gram model.")
    smoothing: Smoothing = Field("witten-bell", description="That model's smoothing.")


class Decoding(Section):
    lm_weight: float = Field(
        25,
        ge=1,
        le=200,
        description="The expected LM weight. It scales the beams, and tuning starts from it.",
    )
    beam: Positive = Field(11, description="The first pass's search beam.")
    lattice_beam: Positive = Field(
        6, description="How much worse than the best path a lattice's paths may be."
    )
    max_active: int = Field(1500, gt=200, description="The most states alive in a frame.")
    histories: Count = Field(
        20, description="The most LM histories kept per lattice state in the second pass."
    )
    nbest: int = Field(100, ge=1, le=10000, description="Distinct word sequences in a list that is rescored.")
