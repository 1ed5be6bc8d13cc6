"""The recipe keys and the planning that all kinds of trained network share."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from morphgrid.neural.input_kinds import Input
from morphgrid.neural.pretrained import at_hand, find_copy
from morphgrid.neural.settings import Schedule, Shape
from morphgrid.pipeline import folders
from morphgrid.pipeline.acoustic.frames import ChooseInput, FrontEnd
from morphgrid.pipeline.acoustic.pretrained import MODELS, ModelName, fetched
from morphgrid.pipeline.acoustic.settings import AcousticModel, Backend
from morphgrid.settings.fields import Count, Positive, mistake

if TYPE_CHECKING:
    from morphgrid.corpora.speech.prepared import Transcripts
    from morphgrid.languages.base import Language
    from morphgrid.pipeline.acoustic.plan import AcousticPlan

Dropped = Annotated[float, Field(ge=0, le=0.9)]
_LEFT_OUT_AT_DEFAULT = ("distortion", "optimizer")
"""The records of release 0.4 lack these, and must still match the same recipe."""


class TrainedNetwork(AcousticModel):
    encoder: ModelName | None = Field(
        None,
        description="A pretrained Whisper or wav2vec 2.0 model whose outputs are the network's input. Give a "
        "Hugging Face name or a folder. Without one, the input is filterbanks, or the corpus's own features "
        "if it has no audio.",
    )
    layers: list[Count] = Field(
        [],
        description="The encoder layers whose outputs are used, counted from 1. By default, three from its "
        "top third.",
    )
    perturbed_copies: int = Field(
        1,
        ge=0,
        le=20,
        description="The number of augmented copies of the training audio, with changed speed, filtering, "
        "reverberation and noise.",
    )
    width: int = Field(
        Shape.width, ge=8, le=4096, multiple_of=2, description="The number of units in each hidden layer."
    )
    blocks: int = Field(
        Shape.blocks, ge=0, le=48, description="The number of residual blocks. Each looks at three frames."
    )
    epochs: Count = Field(
        Schedule.epochs, description="The number of passes over the training speech and its copies."
    )
    learning_rate: Positive = Field(Schedule.learning_rate, description="The peak learning rate of AdamW.")
    batch_seconds: Positive = Field(
        Schedule.batch_seconds,
        description="The seconds of speech in one update. Training can use one core for every 10 s.",
    )
    dropout: Dropped = Field(
        Schedule.dropout, description="The share of hidden units that are dropped in training."
    )
    input_dropout: Dropped = Field(
        Schedule.input_dropout,
        description="The share of input dimensions that are dropped in training. Without an encoder, the "
        "default is 0.",
    )
    time_masking: Dropped = Field(
        Schedule.time_masking,
        description="The share of the input's time that is masked in training, in spans of 0.1 s.",
    )
    distortion: float = Field(
        Schedule.distortion,
        ge=0,
        le=3,
        description="How strongly the features are distorted in training, by a random affine map and noise. "
        "It is only for a model without an encoder. Try 1.",
    )
    optimizer: Literal["adamw", "muon"] = Field(
        "adamw",
        description="The optimiser. With `muon`, the blocks' weight matrices are trained by Muon at three "
        "times `learning_rate`, and all else by AdamW.",
    )

    def front_end(self, plan: "AcousticPlan") -> FrontEnd:
        """Return the network's input."""
        encoder, layers = fetched(plan, self.encoder) if self.encoder else None, sorted(set(self.layers))
        name = ".".join([Path(encoder.name).name, *map(str, layers)]) if encoder else "_plain"
        task = ChooseInput(data=plan.speech(), encoder=encoder, layers=layers)
        return FrontEnd(
            name, plan.add(f"frames/{name}/_input", task), (encoder,) if encoder else (), not encoder
        )

    def training_fields(self, plan: "AcousticPlan", front_end: FrontEnd | None = None) -> dict[str, Any]:
        """Return the fields that every `TrainNetwork` has, for its usual input or another."""
        front_end, own = front_end or self.front_end(plan), self.model_dump() | {"seed": plan.fold_seed()}
        if not self.encoder and "input_dropout" not in self.model_fields_set:
            own["input_dropout"] = 0.0  # Unlike an encoder's thousands of dimensions, each feature is needed.
        shape, schedule = (
            {key: own.get(key, x) for key, x in vars(kind()).items()} for kind in (Shape, Schedule)
        )
        for key in _LEFT_OUT_AT_DEFAULT:
            if schedule[key] == getattr(Schedule, key):
                del schedule[key]
        frames = [front_end.frames(plan, "train", copy) for copy in range(self.perturbed_copies + 1)]
        return {
            "kind": self.kind,
            "input": front_end.input,
            "frames": list(dict.fromkeys(frames)),
            "shape": shape,
            "schedule": schedule,
        }

    def check(
        self, language: "Language", speech: "Transcripts", seconds: Mapping[str, float]
    ) -> Iterable[str]:
        if not self.encoder:
            return ()
        if not (folder := at_hand(self.encoder)):
            return [f"{self.encoder} was not checked: it is not on this machine yet. A run downloads it."]
        layers = Input.layers_of(folder, self.layers)
        return [f"it hears layers {', '.join(map(str, layers))} of {self.encoder}"]

    @model_validator(mode="after")
    def _keys_fit_the_input(self) -> Self:
        if self.layers and not self.encoder and "encoder" not in self.choose:
            raise mistake("these are layers of an `encoder`, and none is given.", "layers")
        if self.distortion and self.encoder:
            raise mistake("this is for features. With an `encoder`, use `perturbed_copies`.", "distortion")
        return self


@dataclass(frozen=True)
class NetworkBackend(Backend):
    model: folders.Network
    front_end: FrontEnd

    def standing_in(self, name: str, model: folders.ChosenModel, candidates: Sequence[Backend]) -> Self:
        """If the candidates' inputs differ, only the chosen model's folder says which one is needed."""
        inputs = dict.fromkeys(own.front_end for own in candidates if isinstance(own, NetworkBackend))
        encoders = tuple(dict.fromkeys(encoder for own in inputs for encoder in own.encoders))
        chosen = FrontEnd(f"_chosen.{name}", model, encoders, any(own.may_need_features for own in inputs))
        return replace(self, name=name, model=model, front_end=self.front_end if len(inputs) == 1 else chosen)


def reused_front_end(plan: "AcousticPlan", model: folders.Network, folder: Path) -> FrontEnd:
    """Return the input of another experiment's network, which lies in `folder`, with that one's encoder."""
    if not (checksum := Input.load(folder).encoder):
        return FrontEnd("_reused", model, (), True)
    copies = (copy for root in folder.parents[1:4] for copy in sorted(root.glob(f"{MODELS}/*")))
    return FrontEnd("_reused", model, (fetched(plan, str(find_copy(checksum, copies))),), False)
