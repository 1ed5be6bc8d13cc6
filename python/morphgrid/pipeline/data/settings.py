"""The recipe's sections on text, pronunciations, features, and the simulation of speech."""

import re
from functools import cached_property
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from morphgrid.corpora.formats import Channel, TextFormat
from morphgrid.corpora.held_out import MOST_SENTENCES
from morphgrid.errors import nearest
from morphgrid.settings import fields
from morphgrid.settings.fields import Count, Name, Named, Section, Several, UserPath, Written, mistake
from morphgrid.simulation.noise import Noise


class Located(Section):
    dataset: Name | None = Field(
        None, description="The name of a data set in the `--data` folder. Give either this or `path`."
    )
    path: UserPath | None = Field(None, description="A file or folder of your own.")

    @model_validator(mode="after")
    def _one_place(self) -> Self:
        if (self.dataset is None) == (self.path is None):
            raise mistake("give either `dataset` or `path`.")
        return self


class Files(Located):
    files: Several[fields.InnerPath] = Field(
        [],
        description="Glob patterns of the files to read. By default, the files that are usual for the "
        "format.",
    )
    exclude: Several[fields.InnerPath] = Field([], description="Glob patterns of files to leave out.")
    channel: Channel = Field(
        "all",
        description="For CoNLL-U and NKJP: whether to read the transcribed speech, the written texts, or "
        "both.",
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
        "plain",
        description="The files' [format](text-formats.md). With `plain`, most formats are recognised by "
        "their content.",
    )


TRANSCRIPTS = "_transcripts"
_SMALLEST_SAMPLE = 100


class Selection(Section):
    sources: Several[Name] = Field(min_length=1, description="The names of the text sources to pool.")
    transcripts: bool = Field(False, description="Whether to add the training transcripts.")
    words: Count | Name | None = Field(
        None,
        union_mode="left_to_right",
        description="Use only a random sample. Give its size in words, or the name of another text whose "
        "size it should have.",
    )


def _whole_number(value: Any) -> int | None:
    digits = str(value).replace("_", "")
    return int(digits) if re.fullmatch(r"-?[0-9]{1,15}", digits) else None


def _sample_sizes(value: Any) -> list[int | str]:
    """Check the sizes here, since a union would report a mistake for each of its forms."""
    given = value if isinstance(value, list) else [value]
    sizes = [own if own == "all" else _whole_number(own) or 0 for own in given]
    if any(own != "all" and own < _SMALLEST_SAMPLE for own in sizes):
        raise mistake(f"give whole numbers from {_SMALLEST_SAMPLE} up, or `all`, as in [30000, 300000, all].")
    return list(dict.fromkeys("all" if own == "all" else own for own in sizes))


SampleSizes = Annotated[list[int | Literal["all"]], BeforeValidator(_sample_sizes)]


def sample_suffix(words: int | str) -> str:
    """Return what a sample adds to the names of its text and its units: -500w, -30kw, -2Mw, or nothing."""
    if isinstance(words, str):
        return ""
    return next(f"-{words // n}{own}w" for n, own in ((10**6, "M"), (1000, "k"), (1, "")) if not words % n)


class Text(Section):
    sources: Named[TextSource] = Field(
        {},
        description="The sources of language-model text. Each is also a text of its own name, and the text "
        "`all` pools them.",
    )
    transcripts: bool = Field(True, description="Whether the text `all` includes the training transcripts.")
    selections: Named[Selection] = Field(
        {},
        description="Further texts, each pooled or sampled from the sources. A unit, LM or rescoring can "
        "name one as its `text`.",
    )
    words: SampleSizes = Field(
        [],
        description="Sample sizes in words for a [learning curve](studies.md#learning-curves), such as "
        "`[30000, 300000, all]`. Every unit and its LMs are trained on each of the nested samples, and "
        "`word` becomes `word-30kw`, `word-300kw` and `word`.",
    )

    @cached_property
    def samples(self) -> dict[str, Selection]:
        """Each text at each size of `words`."""
        return {
            name + sample_suffix(size): own.model_copy(update={"words": size})
            for name, own in self.all_selections.items()
            for size in self.words
            if size != "all"
        }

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
        for name in self.samples.keys() & self.all_selections.keys():
            raise mistake(f"a sample would be named '{name}', as another text is. Rename that one.", "words")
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


def _size_or_source(value: Any) -> int | TextSource:
    if isinstance(value, dict):
        return TextSource.parse(value)
    if (size := _whole_number(value)) is None and isinstance(value, str) and value:
        return TextSource.parse({"path": value})
    if not size or not 0 < size <= MOST_SENTENCES:
        raise mistake(f"give a number of sentences from 1 to {MOST_SENTENCES:,}, or a file.")
    return size


_HeldOutSet = Annotated[int | TextSource | None, BeforeValidator(_size_or_source)]


class HeldOut(Section):
    dev: _HeldOutSet = Field(
        None,
        description="The text on which the best cell is chosen. Give a number of sentences to draw, a file, "
        "or a source with the keys below. By default 1,000 sentences are drawn, or a tenth of the text if "
        "that is less.",
    )
    test: _HeldOutSet = Field(
        None,
        description="The text to test on, given in the same way as `dev`. By default 2,000 sentences are "
        "drawn.",
    )
    sources: Several[Name] = Field(
        [], description="The text sources that dev and test are drawn from. By default, all of them."
    )

    @property
    def texts(self) -> dict[str, TextSource]:
        """The user's own sets, or nothing if they are drawn."""
        return {name: own for name, own in self if isinstance(own, TextSource)}

    @property
    def sizes(self) -> dict[str, int | None]:
        """The sentences that are drawn for each set, if they are."""
        return {name: own for name, own in self if name != "sources" and name not in self.texts}

    @model_validator(mode="after")
    def _of_one_kind(self) -> Self:
        if self.texts and self.sizes:
            raise mistake("give both `dev` and `test` as your own texts, or let both be drawn.", *self.sizes)
        if self.texts and self.sources:
            raise mistake("nothing is drawn, since `dev` and `test` are your own texts.", "sources")
        return self


class Lexicon(Section):
    kind: Literal["phonemic", "graphemic", "supplied"] = Field(
        "phonemic",
        description="`phonemic` uses the language's pronunciation rules, `graphemic` has one phone per "
        "letter, and `supplied` reads the file at `path`.",
    )
    path: UserPath | None = Field(
        None, description="Your own lexicon, with lines of `word [probability] phone phone ...`."
    )

    @model_validator(mode="after")
    def _path_if_supplied(self) -> Self:
        if (self.kind == "supplied") != (self.path is not None):
            raise mistake("`kind: supplied` and `path` go together.")
        return self


class Features(Section):
    sample_rate: int = Field(16000, ge=4000, le=96000, description="Audio is resampled to this rate, in Hz.")
    cepstra: Count = Field(20, description="The number of MFCCs per frame.")
    filters: int = Field(40, ge=3, description="The number of mel filters.")
    low_frequency: float = Field(20, ge=0, description="The lower edge of the mel filter bank, in Hz.")
    high_frequency: float | None = Field(
        None, description="The upper edge of the mel filter bank, in Hz. By default, half the sample rate."
    )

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
        description="The text source that dev and test are drawn from. Their sentences are removed from the "
        "LM text."
    )
    dev: Count = Field(100, description="The number of sentences to tune on.")
    test: Count = Field(300, description="The number of sentences to test on.")
    shortest: Count = Field(4, description="The fewest words that a drawn sentence may have.")
    longest: int = Field(15, gt=0, le=100, description="The most words that a drawn sentence may have.")
    noise: fields.Share = Field(0.05, description="The probability that a letter is damaged.")
    damage: Noise = Field(
        "next",
        description="Whether a damaged letter becomes the next letter of the alphabet, or any other at "
        "random.",
    )
    letter_cost: fields.Positive = Field(
        8,
        description="The cost of a wrong or unrecognised letter. Divided by the LM weight, it is the CA of "
        "[the search](grammar.md#the-recogniser-without-audio).",
    )
    exact: bool = Field(
        False,
        description="Whether a token must match the input in every letter. Otherwise about one letter in "
        "four may be wrong.",
    )
