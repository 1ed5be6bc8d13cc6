"""Stage 8 of a CTC model: a set's posteriors, which all units share."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from morphgrid.engine.task import MANY, Folder, Output, Resources, Source
from morphgrid.errors import UserError
from morphgrid.files import read_table, write_json
from morphgrid.neural.frames import STEP_SECONDS, Frames, shard_folders
from morphgrid.pipeline import folders
from morphgrid.pipeline.data.listening import Listen

if TYPE_CHECKING:
    from morphgrid.matrices import Matrix


class Posteriors(Folder):
    """One set's posteriors as `write_posteriors` stores them, and the frame shift in seconds."""

    frame_seconds = Output("frame_seconds.json")


class GivenPosteriors(Source):
    """A user's posteriors. The arrays that an .scp file lists can change without it, so they count too."""

    def files(self) -> tuple[Path, Iterable[str]]:
        from morphgrid.ctc.posterior_files import listed_files

        if not (listed := listed_files(self.path)):
            return super().files()
        return self.path.parent, [os.path.relpath(file, self.path.parent) for file in (self.path, *listed)]


class WritePosteriors(Listen, Posteriors):
    stage = 8

    model: folders.AcousticModel

    def pretrained(self) -> Path | None:
        """Return the folder of the pretrained model, if any, that a recorded task used."""
        raise UserError("The posteriors were computed elsewhere, so there is no acoustic model to export.")

    def write(self, posteriors: Iterable[tuple[str, "Matrix"]]) -> None:
        from morphgrid.ctc.scores import write_posteriors

        shards = [read_table(shard / "utt2spk") for shard in shard_folders(self.data.path / self.subset)]
        write_posteriors(self.path, shards, posteriors)
        write_json(self.frame_seconds, STEP_SECONDS)


class RunNetwork(WritePosteriors):
    """Compute a set's posteriors with a network that was trained here."""

    cost, extra, resources = 3, "neural", Resources(MANY, gpu=True)

    frames: folders.Frames

    def pretrained(self) -> Path | None:
        from morphgrid.pipeline.acoustic.frames import encoder_of

        return encoder_of(self.frames)

    def run(self) -> None:
        from morphgrid.neural.network import Network, log_posteriors

        self.write(
            log_posteriors(Network.load(self.model.path), Frames([self.frames.path]), self.allowed_cores)
        )
        self.record_time(self.frames)


class RunModel(WritePosteriors):
    """Compute a set's posteriors with the user's pretrained model, `own`."""

    cost, extra, resources = 20, "neural", Resources(MANY, 4000, gpu=True)

    own: folders.Pretrained

    def pretrained(self) -> Path | None:
        return self.own.path

    def run(self) -> None:
        from morphgrid.ctc.huggingface import posteriors
        from morphgrid.ctc.labels import Columns

        columns, data = Columns.load(self.model.path), self.data.path / self.subset
        self.write(posteriors(self.own.path, columns, data, self.allowed_cores, self.show_progress))
        self.record_time()


class ReadPosteriors(WritePosteriors):
    """Read a set's posteriors from the user's files."""

    needs_given_files = True

    files: Mapping[str, Source]
    """The files of all sets, so that `align` can read any of them."""

    def run(self) -> None:
        from morphgrid.corpora.speech.prepared import Transcripts, durations
        from morphgrid.ctc.given import frame_seconds, read_given
        from morphgrid.ctc.labels import Columns
        from morphgrid.ctc.scores import stored_posteriors

        paths = {name: file.path for name, file in self.files.items()}
        if self.subset not in paths:
            raise UserError(f"The recipe gives no posteriors for the set {self.subset}. Name another set.")
        columns, speech = Columns.load(self.model.path), Transcripts.read(self.data.path)
        self.write(read_given(paths, columns, speech, self.subset))
        frames = {name: len(matrix) for name, matrix in stored_posteriors(self.path)}
        write_json(self.frame_seconds, frame_seconds(frames, durations(self.data.path / self.subset)))
        self.record_time()
