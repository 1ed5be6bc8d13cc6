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
        re.compile(Noise.fillers),
        description="A pattern for fillers. Each is dropped, and the rest of its sentence is kept.",
    )
    incomprehensible: re.Pattern[str] = Field(
        re.compile(Noise.incomprehensible),
        description="A pattern for incomprehensible segments. A sentence that has one is dropped.",
    )
    incomprehensible_classes: Several[str] = Field(
        list(Noise.incomprehensible_classes),
        description="The word classes of incomprehensible segments. A sentence that has one is dropped.",
    )


class TaggedCorpus(Files):
    format: TaggedFormat = Field("conllu", description="The files' format.")
    noise: NoiseFilter = Field(
        NoiseFilter(),
        description="What is removed from NKJP's transcribed speech. Each pattern must match a whole segment "
        "in lower case.",
    )
    words: Count | Name | None = Field(
        None,
        union_mode="left_to_right",
        description="Use only a random sample. Give its size in words, or the name of another corpus whose "
        "size it should have.",
    )


class Tagger(Section):
    kind: Literal["builtin", "crf", "hmm"] = Field(
        "builtin",
        description="`builtin` is the language's own tagger. The others are trained on the corpora in "
        "`train`.",
    )
    train: Several[Name] = Field([], description="The names of the tagged corpora to train on.")
    test: Several[Name] = Field(
        [],
        description="The names of the tagged corpora on which its accuracy is measured. The report also "
        "gives that of the HMM tagger under each smoothing.",
    )
    lexical: TaggerSmoothing = Field(
        "linear", description="For `hmm`: the smoothing of the probability of a word given its tag."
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
    speech: Name = Field(
        description="The name of a text or a tagged corpus. The tables call it S, for speech."
    )
    text: Name = Field(description="The text or tagged corpus to compare it with. The tables call it T.")


class Tagging(Section):
    corpora: Named[TaggedCorpus] = Field(
        {}, description="Corpora that come with tags, for training and testing taggers and for tag LMs."
    )
    tagger: Tagger = Field(Tagger(), description="The tagger for plain text and for hypotheses.")
    comparisons: Named[CorpusComparison] = Field(
        {},
        description="Pairs of texts or corpora whose tag n-grams are compared, as in Tables II and III of "
        "Dziadzio et al.",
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
