"""The seeds of the split, of training and of the bootstrap."""

import hashlib
from typing import NamedTuple

from pydantic import Field

from morphgrid.settings.fields import Section

MOST_REPLICATES = 100


class Seeds(NamedTuple):
    split: int
    training: int
    bootstrap: int

    def of_replicate(self, number: int, fold: str = "") -> int:
        """Return a replicate's training seed.

        Later replicates hash the seed and do not add to it, so experiments with different seeds share none.
        """
        if number == 1:
            return self.training
        key = f"{self.training} {number} {fold}" if fold else f"{self.training} {number}"
        return int.from_bytes(hashlib.sha256(key.encode()).digest()[:4]) >> 1


class SeedSettings(Section):
    split: int | None = Field(
        None, ge=0, description="The seed for drawing the sets and folds, and for a simulation's noise."
    )
    training: int | None = Field(
        None,
        ge=0,
        description="The seed for training acoustic models, segmenters and neural LMs, and for drawing "
        "samples of text or speech.",
    )
    bootstrap: int | None = Field(
        None,
        ge=0,
        description="The seed for the resampling behind confidence intervals and significance tests.",
    )

    def resolved(self, default: int) -> Seeds:
        return Seeds(**dict.fromkeys(Seeds._fields, default) | self.model_dump(exclude_none=True))
