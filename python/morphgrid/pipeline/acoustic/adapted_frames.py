"""Network inputs that are the fMLLR-adapted features of a speaker-adapted GMM."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from morphgrid.engine.task import MANY, Folder, Resources, Task
from morphgrid.pipeline import folders
from morphgrid.pipeline.acoustic.frames import FrontEnd
from morphgrid.pipeline.acoustic.gmm import GmmBackend

if TYPE_CHECKING:
    from morphgrid.pipeline.acoustic.plan import AcousticPlan


class AdaptedFrames(folders.Frames, folders.NetworkInput):
    pass


class AdaptFrames(Task, AdaptedFrames):
    """Apply a GMM's feature transforms and each speaker's fMLLR transform to a set's features."""

    stage, extra, resources = 4, "neural", Resources(cores=MANY)

    gmm: folders.AcousticModel
    features: folders.Features
    transforms: Folder

    def run(self) -> None:
        from morphgrid.neural.adapted import write_adapted_frames

        write_adapted_frames(self.gmm.path, self.features.path, self.transforms.path, self.path)
        self.record_time(self.transforms)


@dataclass(frozen=True)
class AdaptedFrontEnd(FrontEnd):
    gmm: GmmBackend

    def frames(self, plan: "AcousticPlan", subset: str, copy: int = 0) -> folders.Frames:
        return _frames(plan, self.gmm, subset)


def adapted_front_end(plan: "AcousticPlan", gmm: GmmBackend) -> FrontEnd:
    """Return the input of a network that is to be trained on this GMM's features."""
    return AdaptedFrontEnd(gmm.name, _frames(plan, gmm, "train"), (), True, gmm)


def _frames(plan: "AcousticPlan", gmm: GmmBackend, subset: str) -> AdaptFrames:
    """Return a set's frames. The GMM found the training speakers' transforms while it was trained."""
    transforms = gmm.model if subset == "train" else gmm.transforms(plan, subset)
    task = AdaptFrames(gmm=gmm.model, features=plan.features(subset), transforms=transforms)
    return plan.add(f"frames/_adapted.{gmm.name}/{subset}", task)
