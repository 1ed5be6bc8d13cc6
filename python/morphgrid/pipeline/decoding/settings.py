"""The recipe's section on decoding."""

from typing import Any

from pydantic import Field

from morphgrid.settings.fields import Count, Positive, Section


class Decoding(Section):
    lm_weight: float = Field(
        25,
        ge=0.05,
        le=200,
        description="The LM weight in the search, whose inverse is Kaldi's acoustic scale. Tuning on dev "
        "starts from it. Hybrid and CTC models have their own.",
    )
    beam: Positive = Field(11, description="The search beam of the first pass.")
    lattice_beam: Positive = Field(
        6, description="The lattice beam: how much worse than the best path a path in a lattice may be."
    )
    max_active: int = Field(
        1500, gt=200, description="The largest number of active states per frame in the first pass."
    )
    histories: Count = Field(
        20,
        description="The largest number of LM histories that the second pass keeps for each lattice state.",
    )
    nbest: int = Field(
        100, ge=1, le=10000, description="The number of distinct word sequences in each N-best list."
    )

    @property
    def search(self) -> dict[str, Any]:
        """The fields of a first pass that searches a graph."""
        return self.model_dump(include={"lm_weight", "beam", "lattice_beam", "max_active"})
