"""Stage 1 without audio: the transcripts of dev and test, against which other recognisers are scored."""

from collections.abc import Mapping

from morphgrid.engine.task import Source, Task, path_of
from morphgrid.files import write_lines, write_table
from morphgrid.languages import load_language
from morphgrid.pipeline import folders


class PrepareReferences(Task, folders.Speech):
    stage = 1

    language: str
    files: Mapping[str, Source]
    column: str | None = None
    speakers: Source | None = None
    replacements: Source | None = None

    def run(self) -> None:
        from morphgrid.corpora.references import read_set

        language = load_language(self.language, path_of(self.replacements))
        renamed, unused = ["utterance\tgiven_id\tgiven_speaker"], ["utterance\torigin\tcause"]
        for subset, file in self.files.items():
            refs = read_set(file.path, self.column, path_of(self.speakers), language)
            folder = self.path / subset
            write_table(folder / "text", refs.words)
            write_table(folder / "utt2spk", {name: [refs.speakers.get(name, name)] for name in refs.words})
            write_lines(folder / "sentences", sorted(set(map(" ".join, refs.sentences))))
            changed = ((name, old) for name, old in refs.given.items() if name != old)
            renamed += (
                f"{name}\t{' '.join(old.split())}\t{refs.speakers.get(name, '')}" for name, old in changed
            )
            unused += (
                f"{' '.join(name.split())}\t{subset}\t{cause}" for name, cause in refs.unscored.items()
            )
            self.notes.append(f"{subset}: {refs.summary}")
        write_lines(self.path / "renamed.tsv", renamed)
        write_lines(self.path / "unused.tsv", unused)
        write_table(self.path / "train/text.spelled", {})
