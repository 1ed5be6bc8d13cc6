"""The recipe's section on language models."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from morphgrid.ngram.names import MAX_ORDER, Smoothing
from morphgrid.settings.fields import Count, Name, Positive, Section, Several, UserPath, mistake
from morphgrid.settings.variants import Chosen, Swept

Order = Annotated[int, Field(ge=1, le=MAX_ORDER)]
OrderOrNone = Annotated[int, Field(ge=0, le=MAX_ORDER)]


class LanguageModel(Swept, Chosen):
    order: OrderOrNone = Field(
        3, description="The n of the n-grams. 0 is no model: all tokens are equally likely."
    )
    smoothing: Smoothing = Field("kneser-ney", description="The smoothing.")
    cutoffs: Several[Count] = Field(
        [], description="The least count kept, from unigrams up; the last repeats."
    )
    prune: Positive | None = Field(None, description="An entropy-pruning threshold, such as 1e-7.")
    size: Count | None = Field(None, description="Prune to this many n-grams, to compare units at one size.")
    text: Several[Name] = Field(
        [], description="By default the unit's text. Several are mixed, with weights fitted on dev."
    )
    estimator: Literal["morphgrid", "srilm"] = Field(
        "morphgrid", description="`srilm` runs your `ngram-count`."
    )
    arpa: UserPath | None = Field(
        None, description="Your own model over the unit's tokens, instead of estimating."
    )
    static: bool = Field(
        False,
        description="Decode in one pass, with this model in a graph of its own. Prune it: graphs are large.",
    )
    write_arpa: bool = Field(True, description="Whether to leave lm.arpa.gz beside the model's arrays.")

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if "static" in self.choose or (self.static and self.choose):
            raise mistake("a `static` model cannot have `choose`. Use `sweep`.", "choose")
        if self.arpa:
            keys = ("order", "smoothing", "cutoffs", "text", "estimator")
            self.only_for("arpa", dict.fromkeys(keys, ("an estimated model",)))
        return self


class FirstPass(Section):
    order: OrderOrNone = Field(2, description="The order of the model in the graph; 0 for none.")
    prune: Positive = Field(1e-6, description="Its entropy-pruning threshold.")
