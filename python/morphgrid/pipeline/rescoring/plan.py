"""Planning each cell's hypotheses."""

from collections.abc import Sequence

from morphgrid.engine.task import Source
from morphgrid.pipeline import folders
from morphgrid.pipeline.acoustic.plan import AcousticPlan
from morphgrid.pipeline.decoding.choice import ChooseLm, ChooseSmallLm, Trial
from morphgrid.pipeline.lms.plan import GraphLm
from morphgrid.pipeline.planner import once
from morphgrid.pipeline.rescoring.combination import Combine, Vote
from morphgrid.pipeline.rescoring.lists import MakeLists, RankLists
from morphgrid.pipeline.rescoring.settings import FindsWords, OneWeight
from morphgrid.pipeline.results.outside import ReadOutside
from morphgrid.pipeline.study import Cell, OutsideCell


class RescoringPlan(AcousticPlan):
    @once
    def cell_lms(self, cell: Cell) -> tuple[folders.Lm, GraphLm]:
        """Return a cell's full LM and the LM in its graph. With `choose`, both are the winner's on dev."""
        variants = self.study.lms[cell.lm].variants("choose").items()
        full = {suffix: self.lm(cell.unit, cell.lm + suffix, lm) for suffix, lm in variants}
        small = {suffix: self.graph_lm(cell.unit, cell.lm + suffix, lm) for suffix, lm in variants}
        if "" in full:
            return full[""], small[""]
        am, name = self.acoustic_model(cell.am), f"chosen/{cell.base.name}"
        tried = {
            suffix: self.second_pass(am, small[suffix], cell.lm + suffix, full[suffix], "dev")
            for suffix in full
        }
        trials = {suffix[1:]: Trial(candidate=full[suffix], trial=trial) for suffix, trial in tried.items()}
        chosen = self.add(name, ChooseLm(trials=trials))
        if len(distinct := set(small.values())) == 1:
            return chosen, distinct.pop()
        trials = {
            suffix[1:]: Trial(candidate=small[suffix].lm, trial=trial) for suffix, trial in tried.items()
        }
        chosen_small = self.add(f"{name}._first_pass", ChooseSmallLm(trials=trials))
        return chosen, GraphLm(cell.unit, f".{cell.lm}", chosen_small)

    def lattices(self, cell: Cell, subset: str) -> folders.Lattices:
        return self.first_pass(self.acoustic_model(cell.am), self.cell_lms(cell.base)[1], subset)

    @once
    def hypotheses(self, cell: Cell | OutsideCell, subset: str) -> folders.Hypotheses:
        """Return the task that chooses a cell's words."""
        if cell.rescoring:
            return self._ranked(cell, subset)
        if isinstance(cell, OutsideCell):
            has_lists = self.study.outside[cell.recogniser].has_lists
            return self.lists(cell, subset) if has_lists else self._given_words(cell, subset, reconcile=True)
        full, small = self.cell_lms(cell)
        return self.second_pass(self.acoustic_model(cell.am), small, cell.lm, full, subset)

    def lists_name(self, cell: Cell | OutsideCell) -> str:
        """Name a cell's N-best lists. Cells share them, unless a rescoring guides the search for them."""
        if isinstance(cell, OutsideCell):
            return cell.base.name
        guides = (name for name in cell.rescoring if isinstance(self.study.rescoring[name], FindsWords))
        return cell._replace(rescoring=tuple(guides)).name

    @once
    def lists(self, cell: Cell | OutsideCell, subset: str) -> folders.Lists:
        """Return a cell's N-best lists, before any costs are added."""
        if isinstance(cell, OutsideCell):
            return self.study.outside[cell.recogniser].nbest_lists(self, cell.recogniser, subset)
        inventory, best = self.inventory(cell.unit), self.hypotheses(cell.base, subset)
        decoding = self.decoding(self.acoustic_model(cell.am), cell.unit)
        task = MakeLists(inventory=inventory, best=best, size=decoding.nbest)
        for name in cell.rescoring:
            if isinstance(settings := self.study.rescoring[name], FindsWords):
                task = settings.lists(self, name, task, decoding)
        return self.add(f"nbest/{self.lists_name(cell)}/{subset}/lists", task)

    @once
    def combination(self, name: str, subset: str) -> folders.Hypotheses:
        """Return the task that chooses the words of a row that combines others."""
        row, data = self.study.combinations[name], self.speech() if subset == "dev" else None
        dev = None if data else self.combination(name, "dev")
        if row.method == "pooled":
            systems = [self._member_lists(cell, subset) for cell in row.members]
            return self.add(f"rescore/{name}/{subset}", Combine(systems=systems, data=data, dev=dev))
        if not row.rescoring:
            return self._vote(name, subset)
        task = self._rank(self._vote(name, subset), row.rescoring, f"nbest/{name}/{subset}", dev)
        return self.add(f"rescore/{name}/{subset}", task)

    @once
    def _vote(self, name: str, subset: str) -> folders.Lists:
        row = self.study.combinations[name]
        task = Vote(
            systems=[self._voter(cell, subset) for cell in row.members],
            names=[cell.name for cell in row.members],
            size=row.nbest,
            data=self.speech() if subset == "dev" else None,
            dev=None if subset == "dev" else self._vote(name, "dev"),
        )
        return self.add(f"nbest/{name}/{subset}/lists" if row.rescoring else f"rescore/{name}/{subset}", task)

    def analyses(self) -> dict[str, folders.Tables]:
        found = super().analyses()
        for name in self.study.used_rescoring:
            found |= self.study.rescoring[name].analyses(self, name)
        return found

    def _voter(self, cell: Cell | OutsideCell, subset: str) -> folders.Hypotheses:
        if isinstance(cell, OutsideCell) and not self.study.outside[cell.recogniser].has_lists:
            return self._given_words(cell, subset, reconcile=False)
        return self._member_lists(cell, subset)

    def _member_lists(self, cell: Cell | OutsideCell, subset: str) -> folders.Lists:
        return self._ranked(cell, subset) if cell.rescoring else self.lists(cell, subset)

    def _given_words(self, cell: OutsideCell, subset: str, *, reconcile: bool) -> folders.Hypotheses:
        name, files = cell.recogniser, self.study.outside[cell.recogniser].files
        assert files
        task = ReadOutside(
            file=Source(files[subset]),
            language=self.study.language,
            data=self.speech(),
            subset=subset,
            column=self.study.outside_columns.get(name),
            replacements=self.replacements(),
            reconcile=reconcile,
        )
        return self.add(f"outside/{name}/{subset}" if reconcile else f"outside/{name}.member/{subset}", task)

    def _ranked(self, cell: Cell | OutsideCell, subset: str) -> folders.Lists:
        task = self._rank(
            self.lists(cell, subset),
            cell.rescoring,
            f"nbest/{self.lists_name(cell)}/{subset}",
            None if subset == "dev" else self.hypotheses(cell, "dev"),
            self.inventory(cell.unit) if isinstance(cell, Cell) else None,
        )
        return self.add(f"rescore/{cell.name}/{subset}", task)

    def _rank(
        self,
        lists: folders.Lists,
        rescoring: Sequence[str],
        folder: str,
        dev: folders.Hypotheses | None,
        inventory: folders.Inventory | None = None,
    ) -> RankLists:
        """Return a task, not yet added to the plan, that ranks lists with the costs of these rescorings.

        Only lists that were drawn from lattices have an inventory. Without `dev`, the lists are dev's.
        """
        added = {name: self.study.rescoring[name] for name in rescoring}
        scores, fixed, starts = {}, {}, {}
        for name, settings in added.items():
            if not (inventory and isinstance(settings, FindsWords)):
                scores[name] = settings.costs(self, name, lists, folder)
            if isinstance(settings, OneWeight) and settings.weight is not None:
                fixed[name] = settings.weight
            if settings.starting_weight is not None:
                starts[name] = settings.starting_weight
        asked = {settings.tuning for settings in added.values()}
        return RankLists(
            inventory=inventory,
            lists=lists,
            scores=scores,
            fixed=fixed,
            retune=any(settings.retune for settings in added.values()),
            smooth="smooth" in asked or ("grid" not in asked and (bool(starts) or not inventory)),
            starts=starts or None,
            data=None if dev else self.speech(),
            dev=dev,
        )
