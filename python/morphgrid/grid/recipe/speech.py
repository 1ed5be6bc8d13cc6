"""The recipe's section on speech corpora."""

import re
from typing import Literal, Self

from pydantic import Field, model_validator

from morphgrid.corpora.formats import SpeechFormat
from morphgrid.grid.recipe.fields import InnerPath, Located, Named, Section, Several, Share, mistake


class Subset(Section):
    first: str | None = Field(None, description="The first utterance id, in sorted order.")
    last: str | None = Field(None, description="The last utterance id.")
    speakers: Several[str] = Field([], description="The speakers, as the corpus names them.")
    ids: re.Pattern[str] | None = Field(None, description="A regular expression to search for in the id.")


class Columns(Section):
    audio: str | None = Field(None, description="The recording's file.")
    text: str | None = Field(None, description="The transcript.")
    speaker: str | None = Field(None, description="The speaker.")
    id: str | None = Field(None, description="The utterance's id. Without one, the file's stem.")
    set: str | None = Field(None, description="The utterance's set: train, dev or test.")


Split = dict[Literal["train", "dev", "test"], Subset]


class Corpus(Located):
    format: SpeechFormat = Field(description="The corpus's layout.")
    file: InnerPath | None = Field(None, description="`table`: the table, if there are several.")
    audio_folder: InnerPath | None = Field(None, description="`table`: where its recordings' paths start.")
    columns: Columns = Field(Columns(), description="`table`: the headings, if they are not the usual ones.")
    split: Split = Field(
        {}, description="The utterances of each set; others are not used. By default, the corpus's own split."
    )
    folds: Named[Split] = Field(
        {},
        description="Several splits instead. Each trains and tunes for itself, and their results are pooled.",
    )


class Speech(Section):
    corpora: Named[Corpus] = Field(min_length=1, description="The speech corpora, which are merged.")
    most_left_out: Share = Field(
        0.05, description="The run stops if a larger share of a set's utterances cannot be used."
    )

    @property
    def sets(self) -> tuple[str, ...]:
        """The sets that are recognised: dev, then the test sets."""
        return ("dev", "test")

    @property
    def folds(self) -> list[str]:
        return next((list(corpus.folds) for corpus in self.corpora.values() if corpus.folds), [])

    @model_validator(mode="after")
    def _same_folds(self) -> Self:
        for name, corpus in self.corpora.items():
            if corpus.folds and (corpus.split or list(corpus.folds) != self.folds):
                raise mistake(
                    "give `folds` without `split`, and the same folds in each corpus.", "corpora", name
                )
        return self
