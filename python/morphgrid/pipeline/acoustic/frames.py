"""Stage 3: the inputs of networks. A set's frames are computed once for all networks with that input."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from morphgrid.engine.task import MANY, Resources, Task
from morphgrid.neural.input_kinds import Input
from morphgrid.neural.pretrained import find_copy
from morphgrid.pipeline import folders
from morphgrid.pipeline.data.listening import Listen

if TYPE_CHECKING:
    from morphgrid.pipeline.acoustic.plan import AcousticPlan


class ChooseInput(Task, folders.NetworkInput):
    """Decide and describe what a network's input is, from the encoder and whether the corpus has audio."""

    stage, checks_input = 3, True

    data: folders.Speech
    encoder: folders.Pretrained | None
    layers: Sequence[int]

    def run(self) -> None:
        has_audio = (self.data.path / "train/wav.scp").exists()
        Input.choose(self.encoder.path if self.encoder else None, self.layers, has_audio).save(self.path)


class ComputeFrames(Listen, folders.Frames):
    stage, cost, extra = 3, 5, "neural"

    input: folders.NetworkInput
    encoders: Sequence[folders.Pretrained]
    """The input's encoder, if it has one, is among these."""
    features: folders.Features | None
    copy: int

    def run(self) -> None:
        from morphgrid.neural.inputs import compute_frames

        compute_frames(
            Input.load(self.input.path),
            [encoder.path for encoder in self.encoders],
            self.data.path / self.subset,
            self.features.path if self.features else None,
            self.path,
            self.allowed_cores,
            self.copy,
            self.show_progress,
        )
        self.record_time()


def encoder_of(frames: folders.Frames) -> Path | None:
    """Return the folder of the encoder, if any, that a recorded task used."""
    assert isinstance(frames, ComputeFrames)
    checksum = Input.load(frames.input.path).encoder
    return find_copy(checksum, [encoder.path for encoder in frames.encoders]) if checksum else None


@dataclass(frozen=True)
class FrontEnd:
    """A network's input in the plan: its name, its description's folder, and the encoders it may need."""

    name: str
    input: folders.NetworkInput
    encoders: tuple[folders.Pretrained, ...]
    may_need_features: bool

    def frames(self, plan: "AcousticPlan", subset: str, copy: int = 0) -> folders.Frames:
        """Return a set's frames, or those of a perturbed copy of it."""
        task = ComputeFrames(
            data=plan.speech_of(subset),
            subset=subset,
            input=self.input,
            encoders=self.encoders,
            features=plan.features(subset) if self.may_need_features else None,
            copy=copy,
        )
        task.resources = Resources(MANY, 3000, gpu=True) if self.encoders else Resources(MANY)
        name = f"frames/{self.name}/{plan.name_of(subset)}" + (f".{copy}" if copy else "")
        return plan.add(name, task, 100 if self.encoders and subset == "train" else None)
