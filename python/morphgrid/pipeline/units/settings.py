"""The recipe's section on units. A kind of unit is a subclass of `Subword`, or of `Unit`."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, Self

from pydantic import Field, model_validator

from morphgrid.errors import UserError
from morphgrid.languages.base import Language, Morph
from morphgrid.pipeline.kinds import UNITS
from morphgrid.pipeline.lms.settings import FirstPass
from morphgrid.settings.fields import Kind, Name, Share, UserPath, mistake
from morphgrid.settings.variants import Swept
from morphgrid.units.segmenter import Segmenter
from morphgrid.units.settings import Marking, Marks


class Unit(Swept, Kind):
    kinds = UNITS

    text: Name = Field(
        "all",
        description="The text that gives the vocabulary and trains the segmenter. The unit's LMs use it too, "
        "unless they name another.",
    )
    words: UserPath | None = Field(
        None, description="A file of further words, whose units are added to the inventory."
    )
    dictionary: bool = Field(
        False,
        description="Whether to add the units of every word form in the language's morphological dictionary.",
    )
    rare_pronunciations: Share = Field(
        0.01,
        description="A pronunciation of a unit is dropped if its weight is below this share of the likeliest "
        "one's.",
    )
    first_pass: FirstPass = Field(
        FirstPass(),
        description="The size of the small [first-pass LM](recipes.md#the-first-pass) in this unit's "
        "decoding graphs.",
    )

    @classmethod
    def restored(cls, options: Mapping[str, Any]) -> "Unit":
        """Return the unit of a `kind` and options that have been checked before."""
        return cls.of(options["kind"]).model_construct(**options)

    def train(self, segmenter: Segmenter, counts: Mapping[str, int], seed: int) -> None:
        """Learn from word counts, if the kind does, and leave the model in `segmenter.folder`."""

    def cut(self, segmenter: Segmenter, words: Sequence[str]) -> list[list[Morph]]:
        """Return, for each word, pieces that join to it."""
        raise NotImplementedError

    def check_files(self, language: Language) -> None:
        """Raise a UserError for a fault in a file that the settings name. `validate` calls this."""
        if self.words and not self.words.is_file():
            raise UserError(f"{self.words} does not exist.")

    def label(self, name: str) -> str:
        """Return the column `unit` of results.tsv for the entry of this name."""
        return name if name.startswith(self.kind) else f"{self.kind}-{name}"

    @property
    def is_random(self) -> bool:
        """Whether `train` uses its seed, so that each replicate trains a segmenter of its own."""
        return False

    @property
    def most_words(self) -> int | None:
        """How many of the text's commonest words give units, if not all."""
        return None

    @property
    def options(self) -> dict[str, Any]:
        """The keys that `train` and `cut` may read: the kind's own, and `keep_whole`."""
        given = self.model_dump(exclude=Subword.model_fields.keys() - {"keep_whole"})
        # Only an empty default is left out, so that emptying a key, or changing its default, counts.
        return {key: own for key, own in given.items() if own or own != type(self).model_fields[key].default}

    @property
    def marking(self) -> Marking:
        return Marking(**self.model_dump(include={"marks", "pronounced", "rare_pronunciations"}))

    @property
    def spells_word_forms(self) -> bool:
        return self.dictionary


class Subword(Unit):
    has_affixes: ClassVar[bool] = False

    marks: Marks = Field(
        "both",
        description="The [boundary marks](units.md#marks) by which a token shows its place in the word.",
    )
    keep_whole: int = Field(0, ge=0, description="The number of most frequent words that are left uncut.")
    pronounced: bool = Field(
        False,
        description="Whether a token includes its pronunciation, as in `ко/k.a0+`, so that the LM learns "
        "where stress falls.",
    )

    @model_validator(mode="after")
    def _marks_fit(self) -> Self:
        if self.marks == "affix" and not self.has_affixes:
            raise mistake("only `morpheme` has affixes to mark.", "marks")
        return self
