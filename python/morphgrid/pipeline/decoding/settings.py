"""The recipe's section on decoding."""

from typing import Any

from pydantic import Field

from morphgrid.settings.fields import Count, Positive, Section


class Decoding(Section):
    lm_weight: float = Field(
        25,
        ge=0.05,
        le=200,
        description="The expected LM weight. It scales the beams, and tuning starts from it.",
    )
    beam: Positive = Field(11, description="The first pass's search beam.")
    lattice_beam: Positive = Field(
        6, description="How much worse than the best path a lattice's paths may be."
    )
    max_active: int = Field(1500, gt=200, description="The most states alive in a frame.")
    histories: Count = Field(
        20, description="The most LM histories kept per lattice state in the second pass."
    )
    nbest: int = Field(100, ge=1, le=10000, description="Distinct word sequences in a list that is rescored.")

    @property
    def search(self) -> dict[str, Any]:
        """The fields of a first pass that searches a graph."""
        return self.model_dump(include={"lm_weight", "beam", "lattice_beam", "max_active"})
