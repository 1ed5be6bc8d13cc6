"""Stage 4 of a CTC model: training it or checking the user's, and describing it for the decoder."""

import os
import shutil
from collections.abc import Mapping, Sequence
from itertools import chain
from typing import TYPE_CHECKING

from morphgrid.acoustics.reuse import KIND
from morphgrid.corpora.speech.prepared import Transcripts
from morphgrid.engine.task import Output, Source, Task
from morphgrid.errors import UserError
from morphgrid.files import read_table, write_lines
from morphgrid.pipeline import folders
from morphgrid.pipeline.acoustic.networks import TrainNetwork

if TYPE_CHECKING:
    from morphgrid.ctc.checks import Naming
    from morphgrid.ctc.labels import Labels


class CtcModel(folders.Network):
    """The folder that `write_model` fills. A model trained here has a network, and a user's has `columns`."""

    columns = Output("columns.json")


class TrainCtc(TrainNetwork):
    data: folders.Speech

    def run(self) -> None:
        from morphgrid.ctc.objective import CtcObjective
        from morphgrid.neural.frames import Frames

        objective = CtcObjective(read_table(self.data.path / "train/text"))
        items = Frames([self.frames[0].path]).items
        if unusable := [item.name for item in items if not objective.usable(item)]:
            self.notes.append(
                f"{len(unusable)} utterances are too short for their text, such as {unusable[0]}"
            )
        self.train(objective)
        objective.labels.save(self.path)


class Adopt(Task, CtcModel):
    """A task that makes a CTC model usable by Kaldi's decoder."""

    stage = 4

    data: folders.Speech

    def describe(self, labels: "Labels") -> None:
        """Write the files that describe the labels to the decoder, and the model's kind."""
        from morphgrid.ctc.topology import write_model

        write_model(labels, self.path)
        write_lines(self.path / KIND, ["ctc"])


class AdoptNetwork(Adopt):
    """Adopt a network that was trained here, and note any letters of dev and test that it lacks."""

    network: folders.Network

    def run(self) -> None:
        from morphgrid.ctc.labels import Labels

        shutil.copytree(self.network.path, self.path, dirs_exist_ok=True)
        self.describe(labels := Labels.load(self.path))
        held_out = Transcripts.read(self.data.path).held_out.values()
        words = chain.from_iterable(words for texts in held_out for words in texts.values())
        self.notes += labels.check_coverage(words, "dev and test", most=1)


class AdoptReused(Task, CtcModel):
    """Copy another experiment's CTC model, after checking that its labels cover this corpus."""

    stage, checks_input = 4, True

    network: folders.Network
    data: folders.Speech

    def run(self) -> None:
        from morphgrid.ctc.checks import check_coverage
        from morphgrid.ctc.labels import Labels

        self.notes += check_coverage(Labels.load(self.network.path), Transcripts.read(self.data.path))
        shutil.copytree(self.network.path, self.path, copy_function=os.link, dirs_exist_ok=True)


class AdoptOwn(Adopt):
    """A task that checks and adopts a user's own model or posteriors."""

    checks_input = True

    language: str
    labels: Source | Sequence[str] | None
    blank: int | str | None
    word_boundary: str | None

    def naming(self) -> "Naming":
        from morphgrid.ctc.checks import Naming
        from morphgrid.languages import load_language

        labels = self.labels.path if isinstance(self.labels, Source) else self.labels
        return Naming(load_language(self.language), labels, self.blank, self.word_boundary)


class AdoptModel(AdoptOwn):
    own: folders.Pretrained
    """The user's model."""

    def run(self) -> None:
        from morphgrid.ctc.checks import check_model
        from morphgrid.neural.input_kinds import Input
        from morphgrid.neural.pretrained import origin

        if not (self.data.path / "dev/wav.scp").exists():
            raise UserError("A CTC `model` needs audio, and this corpus has only features.")
        columns, self.notes = check_model(self.own.path, self.naming(), Transcripts.read(self.data.path))
        columns.save(self.path)
        Input(needs_audio=True, encoder=origin(self.own.path)["sha256"]).save(self.path)
        self.describe(columns.labels)


class AdoptPosteriors(AdoptOwn):
    files: Mapping[str, Source]

    def run(self) -> None:
        from morphgrid.corpora.speech.prepared import durations
        from morphgrid.ctc.checks import check_posteriors

        paths = {subset: file.path for subset, file in self.files.items()}
        speech, seconds = Transcripts.read(self.data.path), dict[str, float]()
        for subset in paths:
            seconds |= durations(self.data.path / subset)
        columns, self.notes = check_posteriors(paths, self.naming(), speech, seconds)
        columns.save(self.path)
        self.describe(columns.labels)
