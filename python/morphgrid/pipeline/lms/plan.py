"""Planning stage 6: a cell's full LM, and the first-pass LM in its graph.

The first-pass LM must not know more than the full one. Lattices keep only the paths that it favoured, so its
knowledge reaches the second pass even though its costs are taken out.
"""

from typing import NamedTuple

from morphgrid.engine.task import Source
from morphgrid.ngram.names import least_count
from morphgrid.pipeline import folders
from morphgrid.pipeline.lms.ngram import EstimateLm, EstimateSmallLm, ReadLm, ReduceLm
from morphgrid.pipeline.lms.settings import FirstPass, LanguageModel
from morphgrid.pipeline.planner import once
from morphgrid.pipeline.units.inventory import CountNgrams
from morphgrid.pipeline.units.plan import UnitPlan


class GraphLm(NamedTuple):
    """What a decoding graph is built from: a unit, and a first-pass LM or a cell's full LM."""

    unit: str
    suffix: str
    lm: folders.Lm

    @property
    def name(self) -> str:
        """The part of a graph's name, and of its lattices' names, that follows the acoustic model."""
        return self.unit + self.suffix


class LmPlan(UnitPlan):
    def lm(self, unit: str, name: str, settings: LanguageModel) -> folders.Lm:
        """Return a full model over a unit's tokens."""
        name, options = f"lm/{unit}/{name}", settings.model_dump(include={"prune", "size", "write_arpa"})
        if settings.arpa:
            arpa, inventory = Source(settings.arpa), self.inventory(unit)
            read = ReadLm(arpa=arpa, language=self.study.language, inventory=inventory, **options)
            return self.add(name, read)
        texts = settings.text or [self.unit(unit).text]
        task = EstimateLm(
            counts={text: self._counts(unit, text) for text in texts},
            reference=self.segmented_references(unit) if len(texts) > 1 else None,
            data=self.speech() if len(texts) > 1 else None,
            **options | settings.model_dump(include={"order", "smoothing", "cutoffs", "estimator"}),
        )
        return self.add(name, task)

    def shared_graph_lm(self, unit: str, text: str | None = None) -> GraphLm:
        """Return the small Kneser-Ney LM of a text, by default the unit's, that several cells can share."""
        settings = self.unit(unit)
        suffix = "" if text in (None, settings.text) else f"._{text}"
        counts = self._counts(unit, text or settings.text)
        task = EstimateSmallLm(counts=counts, **settings.first_pass.model_dump())
        return GraphLm(unit, suffix, self.add(f"lm/{unit}/_first_pass{suffix}", task))

    def graph_lm(self, unit: str, name: str, settings: LanguageModel) -> GraphLm:
        """Return the LM for a cell's graph.

        This is the shared first-pass LM if that knows no more than the full model, and otherwise a reduced
        form of the full model. With `static`, it is the full model itself.
        """
        first_pass = self.unit(unit).first_pass
        if settings.static:
            return GraphLm(unit, f".{name}", self.lm(unit, name, settings))
        if not first_pass.order or self.study.simulation:
            return self.shared_graph_lm(unit)
        if _covers(settings, first_pass):
            return self.shared_graph_lm(unit, *settings.text)
        lm = self.lm(unit, name, settings)
        task = ReduceLm(lm=lm, inventory=self.inventory(unit), **first_pass.model_dump())
        return GraphLm(unit, f".{name}", self.add(f"lm/{unit}/_first_pass.{name}", task))

    @once
    def _counts(self, unit: str, text: str) -> folders.Counts:
        """Return the n-gram counts of a unit and a text, at the highest order that any of their LMs has."""
        settings, entries = self.unit(unit), {cell.lm for cell in self.study.cells if cell.unit == unit}
        uses = (self.study.rescoring[name].uses() for name in self.study.used_rescoring)
        entries.update(*(used.get("lms", ()) for used in uses if unit in used.get("units", ())))
        models = [variant for name in entries for variant in self.study.lms[name].variants("choose").values()]
        orders = [lm.order for lm in models if not lm.arpa and text in (lm.text or [settings.text])]
        order = max([1, settings.first_pass.order, *orders])
        inventory = self.inventory(unit)
        task = CountNgrams(phones=self.phones(), inventory=inventory, text=self.text(text), order=order)
        return self.add(f"counts/{unit}/{text}", task)


def _covers(lm: LanguageModel, first_pass: FirstPass) -> bool:
    """Return whether the full model uses all that the shared first-pass model takes from its text."""
    return (
        not lm.arpa
        and len(lm.text) <= 1
        and lm.order >= first_pass.order
        and lm.smoothing != "additive"  # It gives most of a history's probability to what was never seen.
        and all(least_count(lm.cutoffs, n) <= 1 for n in range(1, first_pass.order + 1))
        and (lm.prune or 0) <= first_pass.prune
        and lm.size is None
    )
