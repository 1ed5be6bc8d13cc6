"""Stage 1: language-model text."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from morphgrid.engine.task import Source, Task, path_of
from morphgrid.files import own_lines, read_json, read_table, write_json, write_lines
from morphgrid.languages import load_language
from morphgrid.pipeline import folders

if TYPE_CHECKING:
    from morphgrid.corpora.formats import Channel


class Normalize(Task, folders.Normalized):
    stage, cost = 1, 3

    language: str
    location: Source | folders.Download
    format: str = "plain"
    files: Sequence[str] = ()
    exclude: Sequence[str] = ()
    channel: "Channel" = "all"
    replacements: Source | None = None

    def run(self) -> None:
        from morphgrid.corpora.normalizing import Normalizer

        text = Normalizer(load_language(self.language, path_of(self.replacements)))
        root = folders.root(self.location)
        write_lines(self.sentences, text.sentences(root, self.format, self.files, self.exclude, self.channel))
        if text.reading.unread:
            write_lines(self.path / "unread.txt", text.reading.unread)
        write_json(self.documents, text.documents)
        write_json(self.left_out, text.left_out)
        write_lines(self.path / "left_out.txt", text.damaged)
        self.notes += text.notes()


class SelectText(Task, folders.Text):
    """Write each distinct sentence once, without dev, test, and the works that they were read from."""

    stage, cost = 1, 2

    language: str
    sources: Mapping[str, folders.Normalized]
    held_out: Sequence[folders.Speech]
    transcripts: folders.Speech | None = None
    size: int | folders.Text | None = None
    """The words of a sample, or a text whose size the sample has."""
    seed: int = 0

    def run(self) -> None:
        from morphgrid.corpora.selection import as_documents, select_text
        from morphgrid.corpora.speech.prepared import Transcripts
        from morphgrid.lexicons.spellings import count_spellings
        from morphgrid.ngram.corpus import Corpus

        language, documents, training = load_language(self.language), [], None
        for name, source in self.sources.items():
            documents += as_documents(name, read_json(source.documents), own_lines(source.sentences))
        if self.transcripts:
            training = list(map(" ".join, read_table(self.transcripts.path / "train/text.spelled").values()))
        size = read_json(self.size.summary)["words"] if isinstance(self.size, folders.Text) else self.size
        speech = [Transcripts.read(data.path) for data in self.held_out]
        selected = select_text(documents, training, speech, language, size, self.seed)
        kept, removed, report = selected

        corpus = Corpus.from_sentences(map(str.split, kept))
        corpus.save(self.corpus)
        write_lines(self.sentences, kept)
        write_lines(self.path / "leaks.tsv", report.files())
        write_lines(self.path / "quotations.tsv", report.quotations())
        counts, spellings = count_spellings(map(str.split, kept.values()), language)
        write_lines(self.words, (f"{word} {count}" for word, count in counts.items()))
        write_json(self.spellings, spellings)
        sizes = {"sentences": len(kept), "words": len(corpus.tokens), "types": len(counts)}
        write_json(self.summary, sizes | removed)
        self.notes += selected.notes()
