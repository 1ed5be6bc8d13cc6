"""What the tasks that read another recogniser's file have in common."""

from functools import cached_property

from morphgrid.corpora.speech.prepared import Transcripts
from morphgrid.engine.task import Source, Task, path_of
from morphgrid.languages import load_language
from morphgrid.languages.base import Language
from morphgrid.pipeline import folders


class ReadGiven(Task):
    """Read one set's part of a user's file, under the ids that the utterances got in stage 1."""

    stage = 8
    needs_given_files = True

    file: Source
    language: str
    data: folders.Speech
    subset: str
    replacements: Source | None = None

    @cached_property
    def rules(self) -> Language:
        """The language, with the user's replacements."""
        return load_language(self.language, path_of(self.replacements))

    @property
    def speech(self) -> Transcripts:
        return Transcripts.read(self.data.path)
