"""Stage 7: decoding graphs."""

from pathlib import Path

from morphgrid import kaldi
from morphgrid.engine.task import Task
from morphgrid.pipeline import folders


class MakeGraph(Task, folders.Graph):
    """Build a decoding graph from an inventory and an LM: a first-pass LM, or a full one if `static`."""

    stage, cost = 7, 25

    inventory: folders.Inventory
    lm: folders.Lm

    def megabytes_for_inputs(self) -> float:
        lexicon = self.inventory.path / "L_disambig.fst"
        return 3.5 * lexicon.stat().st_size / 2**20

    def build(self, arpa: Path) -> None:
        """Compose the graph. Each subclass does so for its own topology."""
        raise NotImplementedError

    def run(self) -> None:
        if isinstance(self.lm, folders.SmallLm):
            self.build(self.lm.arpa)
            return
        from morphgrid.ngram.arpa import write_arpa
        from morphgrid.ngram.model import Model
        from morphgrid.ngram.unknown import with_unknown_as
        from morphgrid.units.tokens import Tokens

        arpa = self.path / "lm.arpa"
        write_arpa(with_unknown_as(Model.load(self.lm.model), Tokens(self.inventory.path).vocabulary), arpa)
        self.build(arpa)
        arpa.unlink()


class MakeHmmGraph(MakeGraph):
    model: folders.AcousticModel

    def build(self, arpa: Path) -> None:
        kaldi.step("make_graph", self.inventory.path, arpa, self.model.path, self.path)
