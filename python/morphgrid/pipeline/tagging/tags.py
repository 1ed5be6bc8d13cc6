"""Stage 6: training a tagger, and tagging a text."""

from collections.abc import Sequence

from morphgrid.engine.task import Task, path_of
from morphgrid.files import own_lines
from morphgrid.languages import load_language
from morphgrid.pipeline import folders
from morphgrid.tagging.names import TaggerKind, TaggerSmoothing
from morphgrid.tagging.tag_files import read_tagged_sentences, write_tags


class TrainTagger(Task, folders.Tagger):
    stage, cost = 6, 30

    language: str
    corpora: Sequence[folders.Tags]
    kind: TaggerKind
    lexical: TaggerSmoothing
    contextual: TaggerSmoothing

    def run(self) -> None:
        from morphgrid.tagging.taggers import train_tagger

        sentences = read_tagged_sentences(corpus.segments for corpus in self.corpora)
        language = load_language(self.language)
        train_tagger(self.kind, sentences, language, self.path, self.lexical, self.contextual)


class TagText(Task, folders.Tags):
    """Tag an LM text. It has the same form as hypotheses, so the tagger makes similar errors on both."""

    stage, cost = 6, 10

    language: str
    tagger: folders.Tagger | None
    text: folders.Text

    def run(self) -> None:
        self.text.refuse_large("tagging")
        sentences = map(str.split, own_lines(self.text.sentences))
        write_tags(self.tags, load_language(self.language), path_of(self.tagger), sentences)
