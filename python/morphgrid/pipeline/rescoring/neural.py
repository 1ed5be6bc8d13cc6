"""Rescoring by a neural LM: a Transformer that is trained on the recipe's text, or a pretrained causal LM."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Self

from pydantic import Field, model_validator

from morphgrid.neural.pretrained import at_hand
from morphgrid.neural_lm.model_folder import check_folder
from morphgrid.neural_lm.settings import HEAD, Schedule, Shape
from morphgrid.pipeline import folders
from morphgrid.pipeline.acoustic.pretrained import ModelName, fetched
from morphgrid.pipeline.lms.settings import Order
from morphgrid.pipeline.rescoring.neural_pretrained import CheckCausalLm, MeasureCausalLm, ScoreWithCausalLm
from morphgrid.pipeline.rescoring.neural_training import (
    ChooseTokens,
    MeasureTransformer,
    ScoreWithTransformer,
    TrainTransformer,
)
from morphgrid.pipeline.rescoring.settings import OneWeight
from morphgrid.settings.fields import Count, Name, Positive, mistake

if TYPE_CHECKING:
    from morphgrid.pipeline.rescoring.plan import RescoringPlan

_PRETRAINED_KEYS = {"model", "punctuate"}


class Neural(OneWeight):
    """A Transformer LM that is trained on the recipe's text, or a pretrained causal LM."""

    starting_weight = 1.0

    model: ModelName | None = Field(
        None,
        description="A pretrained causal LM, as a Hugging Face name or a folder. With it, nothing is "
        "trained.",
    )
    punctuate: bool = Field(
        True,
        description="Whether a pretrained `model` gets each hypothesis with an initial capital and a full "
        "stop.",
    )
    text: Name = Field("all", description="The text to train on.")
    unit: Name | None = Field(
        None,
        description="The name of the entry in `units` whose tokens the model reads. By default, it learns "
        "BPE pieces of its own.",
    )
    size: Count | None = Field(
        None,
        description="The number of BPE pieces: by default one for every 100 words of text, up to 16,000. "
        "With `unit`, it is the largest vocabulary, by default 32,000, and rarer tokens are spelled out.",
    )
    width: int = Field(
        Shape.width, ge=HEAD, le=4096, multiple_of=HEAD, description="The model dimension of the Transformer."
    )
    layers: int = Field(Shape.layers, ge=1, le=48, description="The number of Transformer layers.")
    epochs: Positive = Field(
        Schedule.epochs, le=1000, description="The length of training, in passes over the text."
    )
    tokens: Count | None = Field(
        None, description="The length of training in tokens. Use it in place of `epochs`."
    )
    batch_tokens: Count = Field(
        Schedule.batch_tokens,
        description="The number of tokens in one update. Training can use one core for every 1,024.",
    )
    learning_rate: Positive = Field(Schedule.learning_rate, description="The peak learning rate.")
    dropout: float = Field(
        Schedule.dropout,
        ge=0,
        le=0.9,
        description="The share of each layer's output that is dropped in training.",
    )
    compare_order: Order | None = Field(
        None,
        description="For comparison, the report also gives the bits per character of an n-gram model of this "
        "order over the same tokens.",
    )

    def costs(self, plan: "RescoringPlan", name: str, lists: folders.Lists, folder: str) -> folders.Costs:
        if self.model:
            model = self._pretrained(plan, self.model)
            checked = plan.add(f"rescoring/{name}", CheckCausalLm(**model))
            return plan.add(
                f"{folder}/scores/{name}", ScoreWithCausalLm(checked=checked, lists=lists, **model)
            )
        return plan.add(
            f"{folder}/scores/{name}", ScoreWithTransformer(lists=lists, **self._trained(plan, name))
        )

    def analyses(self, plan: "RescoringPlan", name: str) -> dict[str, folders.Tables]:
        shared: dict[str, Any] = {"title": f"Bits per character of {name}", "data": plan.speech()}
        task: MeasureCausalLm | MeasureTransformer
        if self.model:
            task = MeasureCausalLm(**shared, **self._pretrained(plan, self.model))
        else:
            trained = self._trained(plan, name)
            task = MeasureTransformer(
                text=plan.text(self.text), order=self.compare_order, **shared, **trained
            )
        return {f"lm.{name}": plan.add(f"analysis/lms/{name}", task)}

    def uses(self) -> Mapping[str, Sequence[str]]:
        return {"units": [self.unit]} if self.unit else {}

    def check(self, language: str, has_audio: bool) -> Iterable[str]:
        if not self.model:
            return ()
        if not (folder := at_hand(self.model, speech=False)):
            return [f"{self.model} was not checked: it is not on this machine yet. A run downloads it."]
        check_folder(folder, self.model)
        return ()

    def _pretrained(self, plan: "RescoringPlan", model: str) -> dict[str, Any]:
        return {"model": fetched(plan, model, speech=False), "punctuate": self.punctuate}

    def _trained(self, plan: "RescoringPlan", name: str) -> dict[str, Any]:
        """Add the tasks that train the model, and return the fields of a task that uses it."""
        cutting: dict[str, Any] = {"phones": None, "inventory": None}
        if self.unit:
            cutting = {"phones": plan.phones(), "inventory": plan.inventory(self.unit)}
        text, seed = plan.text(self.text), plan.training_seed()
        tokens = plan.add(f"tokens/{name}", ChooseTokens(text=text, size=self.size, seed=seed, **cutting))
        keys = self.model_dump() | {"seed": seed}
        shape, schedule = ({key: keys[key] for key in vars(kind())} for kind in (Shape, Schedule))
        training = TrainTransformer(text=text, tokens=tokens, shape=shape, schedule=schedule)
        return cutting | {"tokens": tokens, "model": plan.add(f"rescoring/{name}", training)}

    @model_validator(mode="after")
    def _keys_fit(self) -> Self:
        # A stored recipe lists every key, so one that has its default counts as not given.
        fields = type(self).model_fields
        given = {
            key for key in fields.keys() - OneWeight.model_fields if getattr(self, key) != fields[key].default
        }
        if self.model and (unused := given - _PRETRAINED_KEYS):
            raise mistake("this key is for training an LM, but `model` is pretrained.", min(unused))
        if "punctuate" in given and not self.model and "model" not in self.sweep:
            raise mistake("this key is for a pretrained `model`, but none is given.", "punctuate")
        if {"epochs", "tokens"} <= given:
            raise mistake("give the length of training in `epochs` or in `tokens`, not both.", "tokens")
        return self
