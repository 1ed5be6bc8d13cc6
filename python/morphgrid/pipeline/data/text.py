"""Stage 1: language-model text."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from morphgrid.engine.task import Resources, Source, Task, path_of
from morphgrid.files import read_json, read_table, write_json, write_lines
from morphgrid.languages import load_language
from morphgrid.pipeline import folders

if TYPE_CHECKING:
    from morphgrid.corpora.formats import Channel


class Normalize(Task, folders.Normalized):
    """Read a source of text, and write its sentences as they would be spoken."""

    # A single process reads the files, and it cannot keep more than 8 cores busy.
    stage, cost, resources = 1, 3, Resources(cores=8)

    language: str
    location: Source | folders.Download
    format: str = "plain"
    files: Sequence[str] = ()
    exclude: Sequence[str] = ()
    channel: "Channel" = "all"
    replacements: Source | None = None

    def run(self) -> None:
        from morphgrid.corpora.normalizing import SHARDS_PER_JOB, Normalizer

        text = Normalizer(load_language(self.language, path_of(self.replacements)))
        root = folders.root(self.location)
        shards = text.shards(root, self.format, self.files, self.exclude, self.channel)
        results = self.run_shards(text.normalize, shards, SHARDS_PER_JOB)
        text.write(results, root, self.sentences, self.path / "left_out.txt")
        if text.reading.unread:
            write_lines(self.path / "unread.txt", text.reading.unread)
        write_json(self.documents, text.documents)
        write_json(self.left_out, text.left_out)
        self.notes += text.notes()


class SelectText(Task, folders.Text):
    """Write each distinct sentence once, without dev, test, and the works that they were read from."""

    stage, cost = 1, 2

    language: str
    sources: Mapping[str, folders.Normalized]
    held_out: Sequence[folders.Speech]
    transcripts: folders.Speech | None = None
    size: int | folders.Text | None = None
    """The size of a sample: a number of words, or another text whose size it should have."""
    seed: int = 0
    keeps_works: bool = False
    """Whether dev and test were drawn from this text. If so, only what repeats them is removed."""

    def megabytes_for_inputs(self) -> float:
        words = sentences = 0.0
        for source in self.sources.values():
            with source.sentences.open("rb") as file:
                opening = file.read(1 << 20)
            scale = source.sentences.stat().st_size / len(opening)
            words += len(opening.split()) * scale
            sentences += sum(count for _, count in read_json(source.documents))
        types: float = 50 * words**0.55  # Heaps' law, fitted to the RusLit corpus.
        return (8 * words + 20 * sentences + 500 * types) / 2**20

    def run(self) -> None:
        from morphgrid.corpora.selection import Sentences, select_text
        from morphgrid.corpora.speech.prepared import Transcripts
        from morphgrid.corpora.spelled_text import write_sentences
        from morphgrid.lexicons.spellings import by_plain_word
        from morphgrid.ngram.stored import save_blocks

        language, training = load_language(self.language), None
        sources = [
            Sentences(name, source.sentences, read_json(source.documents))
            for name, source in self.sources.items()
        ]
        if self.transcripts:
            training = list(map(" ".join, read_table(self.transcripts.path / "train/text.spelled").values()))
        size = read_json(self.size.summary)["words"] if isinstance(self.size, folders.Text) else self.size
        speech = [Transcripts.read(data.path) for data in self.held_out]
        # A node's own temporary folder may be small, or may be held in memory.
        with TemporaryDirectory(dir=self.path) as scratch:
            selected = select_text(
                sources, training, speech, language, Path(scratch), size, self.seed, self.keeps_works
            )
            save_blocks(self.corpus, selected.vocabulary, selected.blocks())
            write_sentences(self.sentences, selected.vocabulary, selected.blocks())
        write_lines(self.path / "leaks.tsv", selected.report.files())
        write_lines(self.path / "quotations.tsv", selected.report.quotations())
        counts, spellings = by_plain_word(selected.spellings(), language)
        write_lines(self.words, (f"{word} {count}" for word, count in counts.items()))
        write_json(self.spellings, spellings)
        write_json(self.summary, selected.sizes | selected.removed)
        self.notes += selected.notes()
