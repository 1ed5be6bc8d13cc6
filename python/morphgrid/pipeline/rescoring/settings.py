"""The recipe's sections on rescoring and combination, and what a kind of rescoring must provide."""

from typing import TYPE_CHECKING, Any, ClassVar, Literal

from pydantic import Field

from morphgrid.ngram.names import Smoothing
from morphgrid.pipeline import folders
from morphgrid.pipeline.decoding.settings import Decoding
from morphgrid.pipeline.kinds import RESCORING
from morphgrid.pipeline.lms.settings import Order
from morphgrid.settings.fields import Kind, Name, Section, Several
from morphgrid.settings.variants import Swept

if TYPE_CHECKING:
    from morphgrid.pipeline.rescoring.lists import MakeLists
    from morphgrid.pipeline.rescoring.plan import RescoringPlan


class Rescoring(Swept, Kind):
    kinds = RESCORING
    reads_tagged_corpora: ClassVar[bool] = False
    """Whether its `text` may be a tagged corpus."""
    has_alpha: ClassVar[bool] = False
    """Whether results.tsv gives its weight as a share, α, too."""

    retune: bool = Field(
        True, description="Whether the LM weight and word penalty are tuned again beside it."
    )

    def costs(self, plan: "RescoringPlan", name: str, lists: folders.Lists, folder: str) -> folders.Costs:
        """Add the tasks that give each hypothesis a cost. Those that read `lists` belong in `folder`."""
        raise NotImplementedError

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
    weight: float | None = Field(None, description="A fixed weight, in place of one tuned on dev.")


class FromText(Rescoring):
    text: Name = Field("all", description="The text that it learns from. For `pos`, a tagged corpus will do.")
    order: Order = Field(3, description="The order of its n-gram model.")
    smoothing: Smoothing | None = Field(
        None, description="By default Witten-Bell for tags, Kneser-Ney for words."
    )


class FromTags(FromText):
    needs_rules = True

    categories: Several[Literal["gender", "number", "case"]] = Field(
        ["gender", "number", "case"], description="What a tag holds beside the word class."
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
        min_length=2, description="The systems, each as `unit.lm` or `unit.lm.rescoring`."
    )
