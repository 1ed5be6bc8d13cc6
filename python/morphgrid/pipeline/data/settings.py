"""The recipe's sections on text, pronunciations, features, and the simulation of speech."""

import re
from functools import cached_property
from typing import Any, Literal, Self

from pydantic import Field, model_validator

from morphgrid.corpora.formats import Channel, TextFormat
from morphgrid.errors import nearest
from morphgrid.settings import fields
from morphgrid.settings.fields import Count, Name, Named, Section, Several, UserPath, Written, mistake
from morphgrid.simulation.noise import Noise


class Located(Section):
    dataset: Name | None = Field(None, description="A data set in the `--data` folder.")
    path: UserPath | None = Field(None, description="A file or folder instead, relative to the recipe.")

    @model_validator(mode="after")
    def _one_place(self) -> Self:
        if (self.dataset is None) == (self.path is None):
            raise mistake("give either `dataset` or `path`.")
        return self


class Files(Located):
    files: Several[fields.InnerPath] = Field(
        [], description="Glob patterns; by default, the format's usual files."
    )
    exclude: Several[fields.InnerPath] = Field([], description="Glob patterns of files to leave out.")
    channel: Channel = Field(
        "all", description="For CoNLL-U and NKJP: the spoken texts, the others, or both."
    )

    @model_validator(mode="before")
    @classmethod
    def _pattern_in_path(cls, data: Any) -> Any:
        """`path: books/*.txt` means `path: books` with `files: "*.txt"`."""
        path = data.get("path") if isinstance(data, dict) else None
        if not isinstance(path, Written) or data.get("files") or fields.located(path).exists():
            return data
        if not (found := re.fullmatch(r"((?:[^*?\[/]*/)*)([^/]*[*?\[].*)", path)):
            return data
        return data | {"path": Written.at(found[1] or ".", path.place, path.folder), "files": found[2]}


class TextSource(Files):
    format: TextFormat = Field(
        "plain", description="The files' [format](text-formats.md). `plain` tells most by their content."
    )


TRANSCRIPTS = "_transcripts"


class Selection(Section):
    sources: Several[Name] = Field(min_length=1, description="The sources that are pooled.")
    transcripts: bool = Field(False, description="Whether the training transcripts are added.")
    words: Count | Name | None = Field(
        None,
        union_mode="left_to_right",
        description="A seeded sample of so many words, or of another text's size.",
    )


class Text(Section):
    sources: Named[TextSource] = Field({}, description="The language-model text.")
    transcripts: bool = Field(True, description="Whether the training transcripts are in `all` too.")
    selections: Named[Selection] = Field({}, description="Further texts, beside `all` and each source alone.")

    @cached_property
    def all_selections(self) -> dict[str, Selection]:
        pooled = Selection.model_construct(sources=list(self.sources), transcripts=self.transcripts)
        return {"all": pooled} | {name: Selection(sources=[name]) for name in self.sources} | self.selections

    @model_validator(mode="after")
    def _some_text(self) -> Self:
        if not self.sources and not self.transcripts:
            raise mistake("there is no text: give `sources`, or set `transcripts: true`.")
        if len(self.all_selections) <= len(self.sources) + len(self.selections):
            raise mistake("every source and selection needs a name of its own, other than `all`.")
        whole = [name for name, own in self.all_selections.items() if not isinstance(own.words, str)]
        for name, selection in self.selections.items():
            for source in selection.sources:
                if source not in self.sources:
                    problem = f"no such source. {nearest(source, self.sources)}"
                    raise mistake(problem, "selections", name, "sources")
            if isinstance(selection.words, str) and selection.words not in whole:
                problem = f"give a number or a text. {nearest(selection.words, whole)}"
                raise mistake(problem, "selections", name, "words")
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


class Features(Section):
    sample_rate: int = Field(16000, ge=4000, le=96000, description="Audio is resampled to this rate, in Hz.")
    cepstra: Count = Field(20, description="MFCCs per frame.")
    filters: int = Field(40, ge=3, description="Mel filters.")
    low_frequency: float = Field(20, ge=0, description="The filters' lower edge, in Hz.")
    high_frequency: float | None = Field(None, description="Their upper edge; by default half the rate.")

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.cepstra > self.filters:
            raise mistake(f"there cannot be more cepstra than the {self.filters} filters.", "cepstra")
        top = self.sample_rate / 2
        if not self.low_frequency < (top if self.high_frequency is None else self.high_frequency) <= top:
            raise mistake(f"the filters must lie between low_frequency and {top:g} Hz.", "high_frequency")
        return self


class Simulation(Section):
    source: Name = Field(
        description="The text source whose sentences are recognised. They leave the LM text."
    )
    dev: Count = Field(100, description="Sentences to tune on.")
    test: Count = Field(300, description="Sentences to test on.")
    shortest: Count = Field(4, description="The fewest words in a sentence.")
    longest: int = Field(15, gt=0, le=100, description="The most.")
    noise: fields.Share = Field(0.05, description="The share of letters that are damaged.")
    damage: Noise = Field(
        "next", description="A letter turns into the next of the alphabet, or into any other."
    )
    letter_cost: fields.Positive = Field(8, description="The cost CA of a wrong or unrecognised letter.")
    exact: bool = Field(False, description="Whether units must match letter for letter, as in the paper.")
