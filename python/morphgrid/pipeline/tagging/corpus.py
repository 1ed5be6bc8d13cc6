"""Stage 1: a corpus with its own tags, without dev, test, and the works that they were read from."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from morphgrid.corpora.formats import Channel, read_tagged
from morphgrid.corpora.selection import describe_tagged, sample, select_tagged
from morphgrid.corpora.speech.prepared import Transcripts
from morphgrid.corpora.text_formats.noise import Noise
from morphgrid.engine.task import MANY, Resources, Source, Task
from morphgrid.files import read_json, write_json, write_lines
from morphgrid.languages import load_language
from morphgrid.pipeline import folders


class PrepareTagged(Task, folders.Tags):
    stage, cost, resources = 1, 2, Resources(cores=MANY)

    language: str
    location: Source | folders.Download
    held_out: Sequence[folders.Speech]
    size: int | folders.Tags | None
    seed: int
    format: str
    files: Sequence[str]
    exclude: Sequence[str]
    channel: Channel
    noise: Mapping[str, Any]

    def run(self) -> None:
        language, left_out = load_language(self.language), Counter[str]()
        files = self.format, folders.root(self.location), self.files, self.exclude
        noise, workers = Noise(**self.noise), self.allowed_cores()
        read = read_tagged(
            *files, language, channel=self.channel, noise=noise, workers=workers, left_out=left_out
        )
        speech = [Transcripts.read(data.path) for data in self.held_out]
        sentences = select_tagged(list(read), speech, language, left_out)
        size = read_json(self.size.summary)["words"] if isinstance(self.size, folders.Tags) else self.size
        if size:
            sentences = sample(sentences, [len(sentence.segments) for sentence in sentences], size, self.seed)
        rows = (f"{' '.join(s.segments)}\t{' '.join(s.tags)}\t{s.paragraph}" for s in sentences)
        write_lines(self.segments, rows)
        tags = (" ".join(":".join(language.parse_tag(tag)) for tag in s.tags) for s in sentences)
        write_lines(self.tags, tags)
        write_json(self.summary, {"words": sum(len(s.segments) for s in sentences), "left_out": left_out})
        self.notes.append(describe_tagged(sentences, left_out))
