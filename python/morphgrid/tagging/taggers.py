"""Training and loading taggers. They take sentences of lower-case segments and give full tags."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Protocol

from morphgrid.corpora.records import TaggedSentence
from morphgrid.errors import UserError
from morphgrid.files import read_json, write_json
from morphgrid.languages.base import Language, Tag
from morphgrid.tagging.lexicon import Lexicon
from morphgrid.tagging.names import TaggerKind, TaggerSmoothing


class Decoder(Protocol):
    def decode(self, sentences: Sequence[Sequence[str]]) -> list[list[Tag]]:
        """Return the class, gender, number and case of each segment. No sentence is empty."""


class Tagger:
    def __init__(self, lexicon: Lexicon, decoder: Decoder) -> None:
        self.lexicon, self.decoder = lexicon, decoder

    def tag(self, sentences: Sequence[Sequence[str]]) -> list[list[str]]:
        """Return the full tag of each segment of each sentence."""
        distinct = list(dict.fromkeys(tuple(sentence) for sentence in sentences if sentence))
        tagged = dict(zip(distinct, self.decoder.decode(distinct), strict=True))
        return [list(map(self.lexicon.full_tag, s, tagged.get(tuple(s), ()))) for s in sentences]

    def parsed(self, sentences: Sequence[Sequence[str]]) -> list[list[Tag]]:
        """Return the tags as `Language.tag` gives them."""
        return [list(map(self.lexicon.parse, tags)) for tags in self.tag(sentences)]


def train_tagger(
    kind: TaggerKind,
    sentences: Iterable[TaggedSentence],
    language: Language,
    folder: Path,
    lexical: TaggerSmoothing = "linear",
    contextual: TaggerSmoothing = "linear",
) -> None:
    """Train a tagger into `folder`. `lexical` and `contextual` are the HMM's smoothings."""
    sentences = [sentence for sentence in sentences if sentence.segments]
    if not sentences:
        raise UserError("The tagger's training text is empty: give a corpus with tagged sentences.")
    lexicon = Lexicon.count(sentences, language)
    write_json(folder / "lexicon.json", lexicon.counts)
    settings = {"kind": kind, "language": language.code}
    if kind == "crf":
        from morphgrid.tagging.crf import train

        train(sentences, lexicon, folder)
    else:
        from morphgrid.tagging.hmm import contextual_model

        contextual_model(sentences, language, contextual).save(folder / "contextual")
        settings |= {"lexical": lexical, "contextual": contextual}
    write_json(folder / "tagger.json", settings)


def load_tagger(folder: Path, language: Language) -> Tagger:
    settings = read_json(folder / "tagger.json")
    if settings["language"] != language.code:
        raise UserError(f"{folder} tags the language '{settings['language']}', not '{language.code}'.")
    lexicon = Lexicon(read_json(folder / "lexicon.json"), language)
    if settings["kind"] == "crf":
        from morphgrid.tagging.crf import Crf

        return Tagger(lexicon, Crf(lexicon, folder))
    from morphgrid.ngram.model import Model
    from morphgrid.tagging.hmm import Hmm

    return Tagger(lexicon, Hmm(lexicon, settings["lexical"], Model.load(folder / "contextual")))
