"""The simulation's stand-in for an acoustic model, which decodes noisy letters in place of speech."""

from typing import TYPE_CHECKING

from morphgrid.files import read_table
from morphgrid.pipeline import folders
from morphgrid.pipeline.acoustic.settings import Backend
from morphgrid.pipeline.decoding.first_pass import FirstPass
from morphgrid.pipeline.decoding.settings import Decoding
from morphgrid.simulation.recogniser import LetterRecogniser
from morphgrid.units.tokens import Tokens

if TYPE_CHECKING:
    from morphgrid.pipeline.acoustic.plan import AcousticPlan
    from morphgrid.pipeline.lms.plan import GraphLm


class DecodeLetters(FirstPass):
    inventory: folders.Inventory
    data: folders.Speech
    subset: str
    letter_cost: float
    exact: bool

    def run(self) -> None:
        letters = {name: row for name, (row,) in read_table(self.data.path / self.subset / "letters").items()}
        tokens = Tokens(self.inventory.path)
        recogniser = LetterRecogniser(
            tokens.spellings, self.letter_cost, exact=self.exact, prefixes=tokens.prefixes
        )
        recogniser.lattices(letters).save(self.arrays)
        self.record_time()


class Letters(Backend):
    def first_pass(self, plan: "AcousticPlan", lm: "GraphLm", subset: str, decoding: Decoding) -> FirstPass:
        assert plan.study.simulation
        settings = plan.study.simulation.model_dump(include={"letter_cost", "exact"})
        return DecodeLetters(inventory=plan.inventory(lm.unit), data=plan.speech(), subset=subset, **settings)
