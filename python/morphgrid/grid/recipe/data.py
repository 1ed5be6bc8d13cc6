"""The recipe's sections on speech, text and pronunciations."""

from typing import Literal, Self

from pydantic import Field, model_validator

from morphgrid.corpora.formats import SpeechFormat, TextFormat
from morphgrid.grid.recipe.fields import InnerPath, Name, Named, Section, Several, Share, UserPath, mistake


class Located(Section):
    dataset: Name | None = Field(None, description="A data set in the `--data` folder.")
    path: UserPath | None = Field(None, description="A file or folder instead, relative to the recipe.")

    @model_validator(mode="after")
    def _one_place(self) -> Self:
        if (self.dataset is None) == (self.path is None):
            raise mistake("give either `dataset` or `path`.")
        return self


class Subset(Section):
    first: str = Field(description="The first utterance id, in sorted order.")
    last: str = Field(description="The last utterance id.")


class Corpus(Located):
    format: SpeechFormat = Field(description="The corpus's layout.")
    split: dict[Literal["train", "dev", "test"], Subset] = Field(
        description="The utterances of each set. Others are not used."
    )


class Speech(Section):
    corpora: Named[Corpus] = Field(min_length=1, description="The speech corpora, which are merged.")
    most_left_out: Share = Field(
        0.05, description="The run stops if a larger share of a set's utterances cannot be used."
    )


class TextSource(Located):
    format: TextFormat = Field("plain", description="The files' format.")
    files: Several[InnerPath] = Field([], description="Glob patterns; by default, the format's usual files.")
    exclude: Several[InnerPath] = Field([], description="Glob patterns of files to leave out.")


class Text(Section):
    sources: Named[TextSource] = Field({}, description="The language-model text.")
    transcripts: bool = Field(True, description="Whether the training transcripts are LM text too.")

    @model_validator(mode="after")
    def _some_text(self) -> Self:
        if not self.sources and not self.transcripts:
            raise mistake("there is no text: give `sources`, or set `transcripts: true`.")
        return self


class Lexicon(Section):
    kind: Literal["phonemic", "graphemic", "supplied"] = Field(
        "phonemic", description="The language's rules, a phone per letter, or the file at `path`."
    )
    path: UserPath | None = Field(None, description="Lines of `word [probability] phone phone ...`.")

    @model_validator(mode="after")
    def _path_if_supplied(self) -> Self:
        if (self.kind == "supplied") != (self.path is not None):
            raise mistake("`kind: supplied` and `path` go together.")
        return self
