"""Stage 8: another recogniser's hypotheses. A copy of the folder can then be scored without their file."""

from morphgrid.corpora.speech.prepared import Transcripts
from morphgrid.engine.task import Source, Task, path_of
from morphgrid.files import write_table
from morphgrid.languages import load_language
from morphgrid.pipeline import folders


class ReadOutside(Task, folders.Hypotheses):
    stage = 8

    file: Source
    language: str
    data: folders.Speech
    subset: str
    column: str | None = None
    replacements: Source | None = None

    def run(self) -> None:
        from morphgrid.corpora.outside import read_outside

        language = load_language(self.language, path_of(self.replacements))
        speech = Transcripts.read(self.data.path)
        write_table(self.words, read_outside(self.file.path, self.column, language, speech, self.subset))
