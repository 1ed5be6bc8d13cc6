"""The recipe's section on language models."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from morphgrid.ngram.names import MAX_ORDER, Smoothing
from morphgrid.settings.fields import Count, Name, Positive, Section, Several, UserPath, mistake
from morphgrid.settings.variants import Chosen, Swept

Order = Annotated[int, Field(ge=1, le=MAX_ORDER)]
OrderOrNone = Annotated[int, Field(ge=0, le=MAX_ORDER)]


class LanguageModel(Swept, Chosen):
    order: OrderOrNone = Field(3, description="The n-gram order. With 0, all tokens are equally likely.")
    smoothing: Smoothing = Field("kneser-ney", description="The smoothing method.")
    cutoffs: Several[Count] = Field(
        [],
        description="The lowest count at which an n-gram is kept, for each order from unigrams up. The last "
        "value also holds for all higher orders.",
    )
    prune: Positive | None = Field(None, description="The threshold for entropy pruning, such as 1e-7.")
    size: Count | None = Field(
        None,
        description="Prune the model to this number of n-grams, so that units can be compared at one model "
        "size.",
    )
    text: Several[Name] = Field(
        [],
        description="The text to train on. By default, the unit's `text`. If you name several, their models "
        "are interpolated with weights fitted on dev.",
    )
    estimator: Literal["morphgrid", "srilm"] = Field(
        "morphgrid",
        description="The program that estimates the model. `srilm` runs `ngram-count` from your PATH.",
    )
    arpa: UserPath | None = Field(
        None, description="An ARPA file over the unit's tokens, which is used in place of an estimated model."
    )
    static: bool = Field(
        False,
        description="Whether to build the decoding graph from this whole model, and not from a small "
        "first-pass LM. Prune such a model, or its graph will be very large.",
    )
    write_arpa: bool = Field(
        True, description="Whether the model is also written as an ARPA file, lm.arpa.gz."
    )

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if "static" in self.choose or (self.static and self.choose):
            raise mistake("a `static` model cannot have `choose`. Use `sweep`.", "choose")
        if self.arpa:
            keys = ("order", "smoothing", "cutoffs", "text", "estimator")
            self.only_for("arpa", dict.fromkeys(keys, ("an estimated model",)))
        return self


class FirstPass(Section):
    order: OrderOrNone = Field(
        2, description="The order of the LM in the graph. With 0, all tokens are equally likely."
    )
    prune: Positive = Field(1e-6, description="The threshold for entropy pruning of that LM.")
