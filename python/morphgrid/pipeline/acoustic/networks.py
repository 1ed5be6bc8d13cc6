"""Stage 4: what the training of hybrid and CTC networks has in common."""

import shutil
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from morphgrid.acoustics.reuse import KIND
from morphgrid.engine.task import MANY, Resources, Task
from morphgrid.files import write_lines
from morphgrid.neural.frames import Frames
from morphgrid.neural.settings import Schedule, Shape
from morphgrid.pipeline import folders

if TYPE_CHECKING:
    from morphgrid.neural.training import Objective
    from morphgrid.neural.updates import Progress


class TrainNetwork(Task, folders.Network):
    stage, cost, extra = 4, 100, "neural"
    resources, keeps_checkpoint = Resources(MANY, 2000, gpu=True), True

    kind: str
    input: folders.NetworkInput
    frames: Sequence[folders.Frames]
    shape: Mapping[str, Any]
    schedule: Mapping[str, Any]

    def train(self, objective: "Objective") -> None:
        """Train the network into this task's folder. An interrupted training resumes from its checkpoint."""
        from morphgrid.neural.training import train

        def show(progress: "Progress") -> None:
            self.show_progress(progress.done, progress.total, f"loss {progress.loss:.2f}")

        frames = Frames([folder.path for folder in self.frames])
        settings = Shape(**self.shape), Schedule(**self.schedule)
        if (state := self.checkpoint / "state").exists():
            self.notes.append("training went on from where it was interrupted")
        train(frames, objective, *settings, self.path, state, self.allowed_cores, show)
        shutil.copyfile(self.input.description, self.description)
        write_lines(self.path / KIND, [self.kind])
