"""The recipe's sections on rescoring and combination, and what a kind of rescoring must provide."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from morphgrid.ngram.names import Smoothing
from morphgrid.pipeline import folders
from morphgrid.pipeline.decoding.settings import Decoding
from morphgrid.pipeline.kinds import RESCORING
from morphgrid.pipeline.lms.settings import Order
from morphgrid.settings.fields import Count, Kind, Name, Section, Several, mistake
from morphgrid.settings.variants import Swept

if TYPE_CHECKING:
    from morphgrid.pipeline.rescoring.lists import MakeLists
    from morphgrid.pipeline.rescoring.plan import RescoringPlan

Together = Annotated[
    list[Name], BeforeValidator(lambda value: value.split("+") if isinstance(value, str) else value)
]
"""Rescorings that apply together, as `a+b` or a list."""


class Rescoring(Swept, Kind):
    kinds = RESCORING
    reads_tagged_corpora: ClassVar[bool] = False
    """Whether its `text` may be a tagged corpus."""
    has_alpha: ClassVar[bool] = False
    """Whether results.tsv gives its weight as a share, α, too."""
    needs_audio: ClassVar[bool] = False
    """Whether it listens to the recordings."""
    starting_weight: ClassVar[float | None] = None
    """Where smooth tuning starts its weight, beside the n-gram's 1. With one, its cells tune smoothly."""

    retune: bool = Field(
        True,
        description="Whether the LM weight and the word penalty are tuned again, together with this model's "
        "weight.",
    )
    tuning: Literal["grid", "smooth"] | None = Field(
        None,
        description="How weights are [tuned](results.md#tuning) on dev: by counting errors on a grid, or by "
        "minimising a smooth measure of them. The default is `smooth`, except for a cell of the grid whose "
        "rescorings are all `pos`, `class`, `grammar` or `vocabulary`.",
    )

    def costs(self, plan: "RescoringPlan", name: str, lists: folders.Lists, folder: str) -> folders.Costs:
        """Add the tasks that give each hypothesis a cost. Those that read `lists` belong in `folder`.

        `folder` is nbest/<the cell whose lists they are>/<set>.
        """
        raise NotImplementedError

    def analyses(self, plan: "RescoringPlan", name: str) -> dict[str, folders.Tables]:
        """Add the tasks that give the report tables about its model, and return them by name."""
        return {}

    def uses(self) -> Mapping[str, Sequence[str]]:
        """Return the entries that its keys name, under `units` and `lms`."""
        return {}

    def check_sets(self, name: str, sets: Sequence[str]) -> None:
        """Raise a `mistake` if the entry of this name cannot score the recipe's sets."""

    def check(self, language: str, has_audio: bool) -> Iterable[str]:
        """Check the files that it names, for `validate`. Return facts to show, or raise `UserError`."""
        return ()

    def check_lengths(self, seconds: Mapping[str, float], subset: str) -> None:
        """Raise `UserError`, for `validate`, if it cannot score a set whose utterances have these lengths."""

    @property
    def label(self) -> str:
        """Its name in the column `rescoring` of results.tsv."""
        return self.kind


class FindsWords(Rescoring):
    """A kind that searches the lattices for lists of its own, and so finds words in units without marks."""

    def lists(self, plan: "RescoringPlan", name: str, usual: "MakeLists", decoding: Decoding) -> "MakeLists":
        """Return a task, not yet added to the plan, that draws the N-best lists in place of the usual one."""
        raise NotImplementedError


class OneWeight(Rescoring):
    weight: float | None = Field(
        None, description="A fixed weight for this model's cost. By default, the weight is tuned on dev."
    )


class FromText(Rescoring):
    text: Name = Field("all", description="The text to train on. For `pos`, it may also be a tagged corpus.")
    order: Order = Field(3, description="The order of the n-gram model.")
    smoothing: Smoothing | None = Field(
        None,
        description="The smoothing of the n-gram model. By default, Witten-Bell for tags and Kneser-Ney for "
        "words.",
    )


class FromTags(FromText):
    needs_rules = True

    categories: Several[Literal["gender", "number", "case"]] = Field(
        ["gender", "number", "case"],
        description="The grammatical categories that a tag includes besides the word class.",
    )

    @property
    def tag_lm(self) -> dict[str, Any]:
        """The settings of its n-gram model of tags."""
        return {
            "categories": self.categories,
            "order": self.order,
            "smoothing": self.smoothing or "witten-bell",
        }


class Combination(Section):
    cells: list[str] = Field(
        min_length=2,
        description="The systems to combine, by their names in results.tsv. If a name leaves out the "
        "acoustic model, as in `word.kn3`, each acoustic model gets a combination of its own.",
    )
    method: Literal["network", "pooled"] | None = Field(
        None,
        description="`network` is a weighted vote on each word of a confusion network, and `pooled` pools "
        "the members' N-best lists with equal weights. The default is `pooled` if every member is a cell "
        "named without its acoustic model and there is no `rescoring`, and otherwise `network`.",
    )
    rescoring: Together = Field(
        [],
        description="Names from `rescoring`, which together rescore the best paths of the confusion network.",
    )
    nbest: Count = Field(
        50, le=10000, description="The number of best paths that are taken from the confusion network."
    )

    @model_validator(mode="after")
    def _a_network_to_rescore(self) -> Self:
        if self.method == "pooled" and self.rescoring:
            raise mistake("only the method `network` gives lists to rescore.", "rescoring")
        return self
