"""Planning each cell's hypotheses."""

from morphgrid.pipeline import folders
from morphgrid.pipeline.acoustic.plan import AcousticPlan
from morphgrid.pipeline.decoding.choice import ChooseLm, ChooseSmallLm, Trial
from morphgrid.pipeline.lms.plan import GraphLm
from morphgrid.pipeline.planner import once
from morphgrid.pipeline.rescoring.combination import Combine
from morphgrid.pipeline.rescoring.lists import MakeLists, RankLists
from morphgrid.pipeline.rescoring.settings import FindsWords, OneWeight
from morphgrid.pipeline.study import Cell


class RescoringPlan(AcousticPlan):
    @once
    def cell_lms(self, cell: Cell) -> tuple[folders.Lm, GraphLm]:
        """Return a cell's full model and the one in its graph. Under `choose`, both are the winner's."""
        variants = self.study.lms[cell.lm].variants("choose").items()
        full = {end: self.lm(cell.unit, cell.lm + end, own) for end, own in variants}
        small = {end: self.graph_lm(cell.unit, cell.lm + end, own) for end, own in variants}
        if "" in full:
            return full[""], small[""]
        am, name = self.acoustic_model(cell.am), f"chosen/{cell.base.name}"
        tried = {end: self.second_pass(am, small[end], cell.lm + end, full[end], "dev") for end in full}
        trials = {end[1:]: Trial(candidate=full[end], trial=own) for end, own in tried.items()}
        chosen = self.add(name, ChooseLm(trials=trials))
        if len(distinct := set(small.values())) == 1:
            return chosen, distinct.pop()
        trials = {end[1:]: Trial(candidate=small[end].lm, trial=own) for end, own in tried.items()}
        chosen_small = self.add(f"{name}._first_pass", ChooseSmallLm(trials=trials))
        return chosen, GraphLm(cell.unit, f".{cell.lm}", chosen_small)

    def lattices(self, cell: Cell, subset: str) -> folders.Lattices:
        return self.first_pass(self.acoustic_model(cell.am), self.cell_lms(cell.base)[1], subset)

    @once
    def hypotheses(self, cell: Cell, subset: str) -> folders.Hypotheses:
        if cell.rescoring:
            return self._ranked(cell, subset)
        full, small = self.cell_lms(cell)
        return self.second_pass(self.acoustic_model(cell.am), small, cell.lm, full, subset)

    def lists_name(self, cell: Cell) -> str:
        """Name a cell's N-best lists. Cells share them, unless a rescoring guides the search for them."""
        guides = (name for name in cell.rescoring if isinstance(self.study.rescoring[name], FindsWords))
        return cell._replace(rescoring=tuple(guides)).name

    @once
    def lists(self, cell: Cell, subset: str) -> folders.Lists:
        """Return a cell's N-best lists, before any costs are added."""
        inventory, best = self.inventory(cell.unit), self.hypotheses(cell.base, subset)
        decoding = self.decoding(self.acoustic_model(cell.am), cell.unit)
        task = MakeLists(inventory=inventory, best=best, size=decoding.nbest)
        for name in cell.rescoring:
            if isinstance(settings := self.study.rescoring[name], FindsWords):
                task = settings.lists(self, name, task, decoding)
        return self.add(f"nbest/{self.lists_name(cell)}/{subset}/lists", task)

    def _ranked(self, cell: Cell, subset: str) -> folders.Lists:
        lists, folder = self.lists(cell, subset), f"nbest/{self.lists_name(cell)}/{subset}"
        added = [(name, self.study.rescoring[name]) for name in cell.rescoring]
        scores, fixed = {}, {}
        for name, own in added:
            if not isinstance(own, FindsWords):
                scores[name] = own.costs(self, name, lists, folder)
            if isinstance(own, OneWeight) and own.weight is not None:
                fixed[name] = own.weight
        task = RankLists(
            inventory=self.inventory(cell.unit),
            lists=lists,
            scores=scores,
            fixed=fixed,
            retune=any(own.retune for _, own in added),
            data=self.speech() if subset == "dev" else None,
            dev=None if subset == "dev" else self.hypotheses(cell, "dev"),
        )
        return self.add(f"rescore/{cell.name}/{subset}", task)

    def combination(self, name: str, subset: str) -> folders.Hypotheses:
        members = self.study.combinations[name]
        task = Combine(
            systems=[(self._ranked if cell.rescoring else self.lists)(cell, subset) for cell in members],
            data=self.speech() if subset == "dev" else None,
            dev=None if subset == "dev" else self.combination(name, "dev"),
        )
        return self.add(f"rescore/{name}/{subset}", task)
