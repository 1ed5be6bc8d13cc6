"""Stage 4: another experiment's acoustic model."""

import shutil

from morphgrid.acoustics.reuse import COPIED, mismatches
from morphgrid.corpora.speech.prepared import Transcripts
from morphgrid.engine.task import Source, Task
from morphgrid.errors import UserError
from morphgrid.files import own_lines
from morphgrid.lexicons.pronouncer import Pronouncer
from morphgrid.pipeline import folders


class ReuseModel(Task, folders.ChosenModel):
    """Check that another experiment's model fits this one, and copy it without its training files."""

    stage = 4

    model: Source
    its_features: Source | None
    its_text: Source
    features: folders.Features
    phones: folders.Phones
    data: folders.Speech

    def run(self) -> None:
        features, phones = own_lines(self.features.config), Pronouncer(self.phones.path).phones
        if problems := list(mismatches(self.model.path, features, phones, Transcripts.read(self.data.path))):
            raise UserError("\n".join(problems))
        training_only = shutil.ignore_patterns("log", "ali.*", "trans.*")
        shutil.copytree(self.model.path, self.path, ignore=training_only, dirs_exist_ok=True)
        (self.path / COPIED).touch()
