"""The recipe's section on speech corpora."""

import re
from typing import Annotated, Any, Self

from pydantic import AfterValidator, Field, TypeAdapter, WrapValidator, model_validator

from morphgrid.corpora.formats import SpeechFormat
from morphgrid.corpora.speech.subsets import MOST_FOLDS, filled, set_names
from morphgrid.pipeline.data.settings import Located
from morphgrid.settings.fields import InnerPath, Named, Section, Several, Share, UserPath, gathered, mistake

_FORMATS_BY_KEY = {
    "file": ("table", "manifest", "stm", "prompts"),
    "audio_folder": ("table", "prompts"),
    "columns": ("table", "timed"),
    "extension": ("folder", "sidecar", "timed"),
    "tiers": ("timed",),
    "patterns": ("sidecar",),
    "use_features": ("kaldi",),
    "allow_commands": ("kaldi", "lhotse"),
}


def _set_name(name: str) -> str:
    if not re.fullmatch(r"train|dev|test(_[a-z0-9_]{1,40})?", name):
        raise mistake("a set is train, dev, test or test_<name>, in small Latin letters and digits.")
    return name


def _one_group(pattern: re.Pattern[str]) -> re.Pattern[str]:
    if pattern.groups != 1:
        raise mistake("put the value, and nothing else, in (parentheses). Use (?:...) for other groups.")
    return pattern


def _encoding(name: str) -> str:
    try:
        "a".encode(name)
    except (LookupError, ValueError):
        raise mistake("unknown encoding. Try cp1251, koi8_r, cp866, cp1250 or iso8859_2.") from None
    return name


FieldPattern = Annotated[re.Pattern[str], AfterValidator(_one_group)]


class Subset(Section):
    first: str | None = Field(None, description="The first utterance id of a range, in sorted order.")
    last: str | None = Field(None, description="The last utterance id of the range.")
    speakers: Several[str] = Field([], description="The speakers to include, as the corpus names them.")
    ids: re.Pattern[str] | None = Field(
        None, description="A regular expression that must be found in the utterance id."
    )
    set: str | None = Field(None, description="The name of a set in the corpus's own split.")
    folder: InnerPath | None = Field(
        None,
        description="A folder within the corpus. The utterances whose transcript files lie there are "
        "included.",
    )


class Columns(Section):
    audio: str | None = Field(None, description="The column with the recording's file name.")
    text: str | None = Field(None, description="The column with the transcript.")
    speaker: str | None = Field(None, description="The column with the speaker.")
    id: str | None = Field(
        None,
        description="The column with the utterance id. Without one, the id is the file name without its "
        "extension.",
    )
    set: str | None = Field(None, description="The column with the utterance's set: train, dev or test.")
    start: str | None = Field(
        None,
        description="The column with the utterance's start time in the recording. Write `none` to ignore all "
        "times.",
    )
    end: str | None = Field(None, description="The column with the end time.")
    duration: str | None = Field(
        None, description="The column with the duration, for a table that has start times but no end times."
    )


class Patterns(Section):
    text: FieldPattern | None = Field(None, description="The pattern for the transcript.")
    speaker: FieldPattern | None = Field(
        None, description="The pattern for the speaker. If none is found, the folder names the speaker."
    )
    sex: FieldPattern | None = Field(None, description="The pattern for the speaker's sex.")
    age: FieldPattern | None = Field(None, description="The pattern for the speaker's age.")
    set: FieldPattern | None = Field(None, description="The pattern for the utterance's set.")
    phones: FieldPattern | None = Field(
        None, description="The pattern for the utterance's phones, separated by spaces."
    )


Split = dict[Annotated[str, AfterValidator(_set_name)], Subset]


def _count_or_splits(value: Any, _: object) -> Any:
    """Check one form only, since a union would report a mistake for each of its forms."""
    if isinstance(value, dict):
        return TypeAdapter(Named[Split]).validate_python(value)
    if not str(value).isdecimal() or not 2 <= int(value) <= MOST_FOLDS:
        raise mistake(f"give a number of folds from 2 to {MOST_FOLDS}, or a split under each fold's name.")
    return int(value)


class Corpus(Located):
    format: SpeechFormat = Field(description="The corpus's [format](corpus-formats.md).")
    folder: InnerPath | None = Field(
        None, description="Read only this folder of the corpus, such as the one for your language."
    )
    encoding: Annotated[str, AfterValidator(_encoding)] | None = Field(
        None,
        description="The encoding of files that are not in Unicode. By default, one that is usual for the "
        "language.",
    )
    file: InnerPath | None = Field(
        None,
        description="For the formats `table`, `manifest`, `stm` and `prompts`: the file to read. The name "
        "may contain `*`.",
    )
    audio_folder: InnerPath | None = Field(
        None,
        description="For the formats `table` and `prompts`: the folder that the recordings' paths are "
        "relative to.",
    )
    columns: Columns = Field(
        Columns(),
        description="For the formats `table` and `timed`: the headings of the columns, if they are not the "
        "usual ones.",
    )
    extension: Annotated[str, Field(pattern=r"^[\w.-]+$")] | None = Field(
        None,
        description="For the formats `folder`, `sidecar` and `timed`: the extension of the transcript file "
        "beside each recording.",
    )
    patterns: Patterns = Field(
        Patterns(),
        description="For the format `sidecar`: a regular expression for each field, whose only group "
        "captures the value. By default, a field is a line such as `text: ...` or `speaker = ...`.",
    )
    tiers: Several[str] = Field(
        [],
        description="For the format `timed`: the tiers that hold the transcript, such as `tx@*`. By default, "
        "they are recognised by their names and contents.",
    )
    use_features: bool = Field(
        False, description="For the format `kaldi`: whether to read feats.scp even if there is a wav.scp."
    )
    allow_commands: bool = Field(
        False,
        description="For the formats `kaldi` and `lhotse`: whether to run the shell commands with which the "
        "corpus reads its audio. The environment must also have `MORPHGRID_ALLOW_COMMANDS=1`.",
    )
    noise_marks: Several[Annotated[str, Field(pattern=r"\S")]] = Field(
        [],
        description="Further [marks](corpus-formats.md#marks) in the transcripts that stand for noise, and "
        "not for a word.",
    )
    split: Split = Field(
        {},
        description="Which utterances belong to `train`, `dev`, `test` and any `test_<name>`. An utterance "
        "is in a set if it meets every condition given below. Without `train`, the remaining utterances are "
        "the training set. By default, the corpus's own [split](corpus-formats.md#splits) is used, or else a "
        "random one.",
    )
    folds: Annotated[Named[Split] | int, WrapValidator(_count_or_splits)] = Field(
        {},
        description="A number of [folds](folds.md) to draw, or a split under the name of each fold. Each "
        "fold is trained and tuned separately, and their results are pooled.",
    )

    @property
    def fold_names(self) -> list[str]:
        return [str(n + 1) for n in range(self.folds)] if isinstance(self.folds, int) else list(self.folds)

    def settings(self, fold: str) -> dict[str, Any]:
        """Return what the readers take, with the fold's split in place."""
        split, drawn = self.split, {}
        if isinstance(self.folds, int):
            drawn = {"fold": [int(fold), self.folds]}
        elif self.folds:
            split = self.folds[fold]
        in_fold = self.model_copy(update={"split": split})
        return in_fold.model_dump(mode="json", exclude={"dataset", "path", "folds"}) | drawn

    @model_validator(mode="after")
    def _keys_of_its_format(self) -> Self:
        self.only_for(self.format, _FORMATS_BY_KEY)
        return self


class Speech(Section):
    corpora: Named[Corpus] = Field(
        min_length=1, description="The speech corpora. Sets of the same name in several corpora are merged."
    )
    most_left_out: Share = Field(
        0.05,
        description="The largest share of a set's utterances that may be unusable. Above it, the run stops.",
    )

    @property
    def sets(self) -> tuple[str, ...]:
        """The sets that are recognised: dev, then the test sets."""
        return self._sets_of(next(iter(self.folds), ""))

    @property
    def folds(self) -> list[str]:
        return next((corpus.fold_names for corpus in self.corpora.values() if corpus.folds), [])

    def in_folds(self, count: int | None) -> Self:
        """Return it with the recipe's own `folds`, which are drawn in each corpus that gives `test`."""
        if count is None:
            return self
        if self.folds:
            raise mistake("a corpus has `folds` too. Give them in one place.", "folds")
        tested = {name: own for name, own in self.corpora.items() if not own.split or "test" in own.split}
        if not tested:
            raise mistake(
                "no corpus gives the set `test`. Put `folds` under the corpus to draw them from.", "folds"
            )
        drawn = {name: own.model_copy(update={"folds": count}) for name, own in tested.items()}
        return self.model_copy(update={"corpora": self.corpora | drawn})

    def _sets_of(self, fold: str) -> tuple[str, ...]:
        return tuple(set_names(filled(corpus.settings(fold)) for corpus in self.corpora.values())[1:])

    @model_validator(mode="before")
    @classmethod
    def _no_folds(cls, data: Any) -> Any:
        if isinstance(data, dict) and data.get("folds") is not None:
            raise mistake("put this key at the top of the recipe, or under a corpus.", "folds")
        return data

    @model_validator(mode="after")
    def _same_folds(self) -> Self:
        for name, corpus in self.corpora.items():
            is_split_twice = corpus.split and isinstance(corpus.folds, dict)
            if corpus.folds and (is_split_twice or corpus.fold_names != self.folds):
                problem = "give named `folds` without `split`, and the same folds in each corpus."
                raise mistake(problem, "corpora", name)
        if any(self._sets_of(fold) != self.sets for fold in self.folds):
            raise mistake("give every fold the same sets.", "corpora")
        if "dev" not in self.sets or len(self.sets) < 2:
            raise mistake("the splits must give a dev set and a test set.", "corpora")
        return self


class References(Section):
    sets: dict[Annotated[str, AfterValidator(_set_name)], UserPath] = Field(
        description="A file of transcripts for each set: `dev`, and `test` or any `test_<name>`. You may "
        "also write these keys directly under `references`."
    )
    column: str | None = Field(
        None, description="The column that holds the references, if the files have several columns of text."
    )
    speakers: UserPath | None = Field(
        None, description="A file that gives the speaker of each utterance id, as Kaldi's utt2spk does."
    )

    @model_validator(mode="before")
    @classmethod
    def _sets_gathered(cls, data: Any) -> Any:
        return gathered(data, "sets", cls.model_fields)

    @model_validator(mode="after")
    def _dev_and_test(self) -> Self:
        if "dev" not in self.sets or "train" in self.sets or len(self.sets) < 2:
            raise mistake("give a file for `dev` and one for a test set, and none for `train`.")
        return self
