"""The recipe's section on taggers and tagged corpora."""

import re
from typing import Literal, Self

from pydantic import Field, model_validator

from morphgrid.corpora.formats import TaggedFormat
from morphgrid.corpora.text_formats.noise import Noise
from morphgrid.errors import nearest
from morphgrid.pipeline.data.settings import Files
from morphgrid.settings.fields import Count, Name, Named, Section, Several, mistake
from morphgrid.tagging.names import TaggerSmoothing


class NoiseFilter(Section):
    fillers: re.Pattern[str] = Field(
        re.compile(Noise.fillers), description="Segments that are dropped alone."
    )
    incomprehensible: re.Pattern[str] = Field(
        re.compile(Noise.incomprehensible), description="Segments that are dropped with their sentence."
    )
    incomprehensible_classes: Several[str] = Field(
        list(Noise.incomprehensible_classes), description="Classes that are dropped with their sentence."
    )


class TaggedCorpus(Files):
    format: TaggedFormat = Field("conllu", description="The files' format.")
    noise: NoiseFilter = Field(
        NoiseFilter(), description="For NKJP's speech: patterns of whole lower-case segments."
    )
    words: Count | Name | None = Field(
        None,
        union_mode="left_to_right",
        description="A seeded sample of so many words, or of another corpus's size.",
    )


class Tagger(Section):
    kind: Literal["builtin", "crf", "hmm"] = Field(
        "builtin", description="The language's own, or one to train."
    )
    train: Several[Name] = Field([], description="The corpora that it is trained on.")
    test: Several[Name] = Field(
        [], description="Corpora on which to measure it, and the HMM tagger under every smoothing."
    )
    lexical: TaggerSmoothing = Field(
        "linear", description="For `hmm`: the smoothing of P(word, given its tag)."
    )
    contextual: TaggerSmoothing = Field("linear", description="For `hmm`: the smoothing of the tag trigrams.")

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        self.only_for(self.kind, {"lexical": ("hmm",), "contextual": ("hmm",)})
        if not self.train and (self.kind != "builtin" or self.test):
            raise mistake("give the corpora to train on.", "train")
        if both := set(self.train) & set(self.test):
            raise mistake(f"'{min(both)}' is trained on, so it cannot test.", "test")
        return self


class CorpusComparison(Section):
    speech: Name = Field(description="A text or a tagged corpus: the paper's S.")
    text: Name = Field(description="The other one: the paper's T.")


class Tagging(Section):
    corpora: Named[TaggedCorpus] = Field({}, description="Corpora that come with tags.")
    tagger: Tagger = Field(Tagger(), description="What tags plain text and hypotheses.")
    comparisons: Named[CorpusComparison] = Field(
        {}, description="Pairs whose tag n-grams are compared, as in Tables II and III of Dziadzio et al."
    )

    @model_validator(mode="after")
    def _names_exist(self) -> Self:
        for key in ("train", "test"):
            for name in getattr(self.tagger, key):
                if name not in self.corpora:
                    raise mistake(
                        f"no corpus is named '{name}'. {nearest(name, self.corpora)}", "tagger", key
                    )
        whole = [name for name, corpus in self.corpora.items() if not isinstance(corpus.words, str)]
        for name, corpus in self.corpora.items():
            if isinstance(corpus.words, str) and corpus.words not in whole:
                problem = f"give a number or a corpus. {nearest(corpus.words, whole)}"
                raise mistake(problem, "corpora", name, "words")
        return self
