"""Stage 1: a sample of the training speech, for a point of a learning curve."""

from pathlib import Path

from morphgrid.corpora.speech import datadir
from morphgrid.corpora.speech.samples import sample
from morphgrid.engine.digests import file_digest
from morphgrid.engine.task import Task
from morphgrid.files import write_table
from morphgrid.pipeline import folders


class SampleSpeech(Task, folders.Speech):
    """Write a data directory train/, whose audio or features stay where they are."""

    stage, checks_input = 1, True

    data: folders.Speech
    hours: float
    seed: int

    def run(self) -> None:
        entries, script = datadir.read_data_directory(self.data.path / "train")
        seconds = {name: entry.seconds for name, entry in entries.items()}
        chosen = [entries[name] for name in sample(seconds, self.hours, self.seed)]
        datadir.write_data_directory(self.path / "train", chosen, script)
        # Later tasks depend only on this folder, so the checksums make it change when a recording does.
        files = {entry.location.partition(":")[0] for entry in chosen}
        write_table(self.path / "checksums", {file: [file_digest(Path(file))] for file in files})
        minutes, speakers = sum(entry.seconds for entry in chosen) / 60, {entry.speaker for entry in chosen}
        self.notes.append(f"{len(chosen)} utterances, {minutes:.0f} minutes, {len(speakers)} speaker(s)")
