"""The tasks of a pretrained causal LM."""

from typing import TYPE_CHECKING

from morphgrid.engine.task import MANY, Resources, Task
from morphgrid.files import read_json, read_table, write_json
from morphgrid.pipeline import folders

if TYPE_CHECKING:
    from morphgrid.neural_lm.pretrained import CausalLm


class UsesCausalLm(Task):
    cost, extra, resources = 20, "neural", Resources(MANY, 4000, gpu=True)

    model: folders.Pretrained
    punctuate: bool

    def load(self) -> "CausalLm":
        """Return the model, or raise a UserError that says why it cannot score sentences."""
        from morphgrid.neural_lm.pretrained import CausalLm

        return CausalLm(self.model.path, read_json(self.model.origin)["name"], self.punctuate)


class CheckCausalLm(UsesCausalLm):
    stage, checks_input = 6, True

    def run(self) -> None:
        if not self.load().takes_trees:
            self.notes.append("this model cannot read a prefix tree, so it scores one hypothesis at a time")


class ScoreWithCausalLm(UsesCausalLm, folders.Costs):
    stage = 9

    checked: CheckCausalLm
    lists: folders.Lists

    def run(self) -> None:
        from morphgrid.pipeline.rescoring.neural_costs import list_costs
        from morphgrid.rescoring.nbest import NBest

        model, lists = self.load(), NBest.load(self.lists.nbest)
        write_json(self.costs, list_costs(self, lists, lambda texts: model.scores(model.tokens(texts))))
        self.record_time(self.lists)


class MeasureCausalLm(UsesCausalLm, folders.Tables):
    """Measure the model's bits per character on dev."""

    stage = 10

    title: str
    data: folders.Speech

    def run(self) -> None:
        from morphgrid.neural_lm.measures import bits_per_character
        from morphgrid.neural_lm.text import characters

        model, dev = self.load(), list(filter(None, read_table(self.data.path / "dev/text").values()))
        tokens, size = model.tokens(dev), sum(map(characters, dev))
        if unknown := sum(map(model.unknown, tokens)):
            bits = f"none, since {unknown:,} tokens stand for text that its tokenizer cannot write"
        else:
            bits = f"{bits_per_character(model.scores(tokens), size):.3f}"
        rows = [
            ["Text", "Characters", "Tokens", "Neural LM"],
            ["dev", str(size), str(sum(map(len, tokens))), bits],
        ]
        write_json(self.tables, {"bits_per_char": [self.title, rows]})
        self.notes.append(f"bits per character on dev: {bits}")
