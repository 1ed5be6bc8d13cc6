"""Planning stage 10, whose last task needs all the others."""

from collections.abc import Callable, Sequence
from functools import partial

from morphgrid.engine.digests import file_digest
from morphgrid.engine.task import Task, with_needs
from morphgrid.pipeline import folders
from morphgrid.pipeline.acoustic.networks import TrainNetwork
from morphgrid.pipeline.data.settings import TRANSCRIPTS
from morphgrid.pipeline.data.sources import Fetch
from morphgrid.pipeline.outside.lists import ReadLists
from morphgrid.pipeline.planner import REPLICATES
from morphgrid.pipeline.rescoring.neural_training import TrainTransformer
from morphgrid.pipeline.rescoring.plan import RescoringPlan
from morphgrid.pipeline.rescoring.scores import ReadScores
from morphgrid.pipeline.results.fit import Modelled, TrainSpelling, Vocabulary
from morphgrid.pipeline.results.oracle import FindOracle
from morphgrid.pipeline.results.outside import ReadOutside, Reconcile
from morphgrid.pipeline.results.ranking import Rank
from morphgrid.pipeline.results.report import Report
from morphgrid.pipeline.results.rows import Row
from morphgrid.pipeline.results.scoring import Fold, Score, System
from morphgrid.pipeline.results.text_alone import ChooseLmByBits, RankTexts, ScoreText
from morphgrid.pipeline.study import Cell, OutsideCell
from morphgrid.pipeline.units.inventory import CountNgrams
from morphgrid.report import ASSETS
from morphgrid.report.curves import Point
from morphgrid.report.results import GREEDY, OUTSIDE

RANKING = "score/_all"
REPORT = "report"


class Plan(RescoringPlan):
    def tasks(self) -> list[Task]:
        """Return every task of the study, each after its inputs."""
        study = self.study
        if study.held_out:
            return self._of_text_alone()
        rows = [self._row(self._labels(cell), partial(_of_cell, cell)) for cell in study.cells]
        for am in dict.fromkeys(cell.am for cell in study.cells):
            if self.folds[0].acoustic_model(am).greedy(self.folds[0], "dev"):
                labels = {"cell": f"{am}.{GREEDY}", "acoustic_model": am, "unit": GREEDY, "lm": "none"}
                rows.append(self._row(labels, partial(_of_greedy, am)))
        for name, row in study.combinations.items():
            labels = {"cell": name, "acoustic_model": "+".join(row.models), "unit": "combination"}
            labels |= {"lm": row.label, "rescoring": self._rescoring_label(row.rescoring)}
            rows.append(self._row(labels, partial(_of_combination, name)))
        for own in study.outside_cells:
            labels = {"cell": own.name, "unit": OUTSIDE, "lm": own.recogniser}
            labels["rescoring"] = self._rescoring_label(own.rescoring)
            lacking = study.outside[own.recogniser].lacking(study.sets)
            rows.append(self._row(labels, partial(_of_outside, own), lacking))
        # The first row tells the ranking and the report which sets there are.
        rows.insert(0, rows.pop([len(row["scores"]) for row in rows].index(len(study.sets))))
        data = {fold.fold: fold.speech() for fold in self.folds}
        ranking = self.add(
            RANKING, Rank(cells=rows, data=data, by=study.statistics.resample, seed=study.seeds.bootstrap)
        )
        trained = study.acoustic.trained if study.acoustic else ()
        models = [fold.acoustic_model(name).model for fold in self.folds for name in trained]
        return with_needs([*models, self.add(REPORT, self._report(ranking))])

    def _of_text_alone(self) -> list[Task]:
        study = self.study
        rows = [self._over_replicates(self._labels(cell), partial(_score_text, cell)) for cell in study.cells]
        task = RankTexts(cells=rows, data={"": self.speech()}, by="sentence", seed=study.seeds.bootstrap)
        return with_needs([self.add(REPORT, self._report(self.add(RANKING, task)))])

    def modelled(self, cell: Cell, lm: folders.Lm) -> Modelled:
        """Return the inputs that are needed to measure a cell's model, `lm`, on a text."""
        text, candidates = self.unit(cell.unit).text, self.study.lms[cell.lm].variants("choose").items()
        own = Modelled(
            inventory=self.inventory(cell.unit),
            reference=self.segmented_references(cell.unit),
            lm=lm,
            texts={
                end[1:]: list(map(self.text, one.text or [text])) for end, one in candidates if not one.arpa
            },
        )
        if not cell.rescoring:
            own["vocabulary"] = self._vocabulary(cell.unit, lm)
        return own

    def _vocabulary(self, unit: str, lm: folders.Lm) -> Vocabulary:
        """Return the inputs that are needed to spell out a unit's unknown words.

        Any task that is added belongs to stage 10, so that `--stage 10` gives bits per character too.
        """
        name, inventory = self.unit(unit).text, self.inventory(unit)
        text, made = self.text(name), (task for task in with_needs([lm]) if isinstance(task, CountNgrams))
        counts = next((task for task in made if task.text is text and task.inventory is inventory), None)
        if not counts:
            counts = CountNgrams(phones=self.phones(), inventory=inventory, text=text, order=1)
            counts.stage = 10
            counts = self.add(f"score/_counts/{unit}", counts)
        spelling = self.add(f"score/_spelling/{name}", TrainSpelling(text=text))
        return Vocabulary(text=text, counts=counts, spelling=spelling)

    def _labels(self, cell: Cell) -> dict[str, str]:
        return {
            "cell": cell.name,
            "acoustic_model": cell.am,
            "unit": self.unit(cell.unit).label(cell.unit),
            "lm": cell.lm,
            "rescoring": self._rescoring_label(cell.rescoring),
        }

    def _rescoring_label(self, names: Sequence[str]) -> str:
        return "+".join(self.study.rescoring[name].label for name in names) or "none"

    def _row(
        self, labels: dict[str, str], fold_inputs: Callable[["Plan", str], Fold], lacking: Sequence[str] = ()
    ) -> Row:
        """Return a row that scores what `fold_inputs` gives for each fold and set, except `lacking`."""
        seed, by = self.study.seeds.bootstrap, self.study.statistics.resample

        def score(whole: Plan, subset: str) -> folders.Scores:
            folds = {fold.fold: _mark_untimed(fold_inputs(fold, subset)) for fold in whole.folds}
            task = Score(folds=folds, subset=subset, seed=seed, by=by)
            return whole.add(f"score/{labels['cell']}/{subset}", task)

        return self._over_replicates(labels, score, lacking)

    def _over_replicates(
        self,
        labels: dict[str, str],
        score: Callable[["Plan", str], folders.Scores],
        lacking: Sequence[str] = (),
    ) -> Row:
        subsets = [name for name in self.study.sets if name not in lacking]
        replicates = [{subset: score(whole, subset) for subset in subsets} for whole in self.replicates]
        first, *later = replicates
        row = Row(labels={"rescoring": "none"} | labels, scores=first)
        # A row in which nothing is random has the same tasks in every replicate.
        if later and later[0] != first:
            earlier = (task for task in with_needs(later[0].values()) if not isinstance(task, Score))
            row |= {"later": later, "folds_apart": not any(t.name.startswith(REPLICATES) for t in earlier)}
        return row

    def _point(self, cell: Cell) -> Point:
        unit = self.study.sampled_units.get(cell.unit, cell.unit)
        training = self.study.acoustic.trainings.get(cell.am) if self.study.acoustic else None
        return Point(
            series=f"{unit}.{cell.lm}",
            model=training.model if training else cell.am,
            sample=cell.unit.removeprefix(unit),
            is_word=self.unit(unit).kind == "word",
        )

    def _report(self, ranking: Rank) -> Report:
        study, analyses = self.study, self.folds[0].analyses()
        earlier = with_needs([ranking, *analyses.values()])
        datasets = {task.dataset.name for task in earlier if isinstance(task, Fetch)}
        # A text that only the probe or an analysis reads is no LM text.
        firsts = with_needs(score for row in ranking.cells for score in row["scores"].values() if score)
        texts = (task for task in firsts if isinstance(task, folders.Text))
        return Report(
            ranking=ranking,
            cells=ranking.cells,
            data={fold.fold: fold.speech() for fold in self.folds},
            by=ranking.by,
            reused=bool(study.acoustic and study.acoustic.reuse),
            simulated=study.simulation is not None,
            language=study.language,
            texts={task.name: task for task in texts if not task.name.endswith(f"/{TRANSCRIPTS}")},
            sources={task.name: task for task in earlier if isinstance(task, folders.Normalized)},
            cuts={cell.unit: self.folds[0].segmented_references(cell.unit) for cell in study.cells},
            tables={name: own.layout for name, own in study.tables.items()},
            analyses=analyses,
            networks={
                task.name: task for task in firsts if isinstance(task, TrainNetwork | TrainTransformer)
            },
            published={
                paper.table or name: paper.model_dump(include={"source", "data", "columns"})
                | {"rows": paper.figures, "shared": paper.datasets if datasets >= set(paper.datasets) else []}
                for name, paper in study.published.items()
            },
            points={cell.name: self._point(cell) for cell in study.cells if not cell.rescoring},
            assets={path.name: file_digest(path) for path in sorted(ASSETS.iterdir())},
        )


def _mark_untimed(fold: Fold) -> Fold:
    """Mark a fold as untimed if it rescores or combines what a user computed elsewhere, and return it."""
    earlier = with_needs([fold["hypotheses"]])[:-1]
    if any(isinstance(task, ReadOutside | ReadLists | ReadScores) for task in earlier):
        fold["untimed"] = True
    return fold


def _of_cell(cell: Cell, plan: Plan, subset: str) -> Fold:
    choices = plan.lists(cell, subset) if cell.rescoring else plan.lattices(cell, subset)
    name = f"{plan.lists_name(cell)}.lists" if cell.rescoring else choices.name.split("/")[-2]
    inventory = plan.inventory(cell.unit)
    oracle = FindOracle(inventory=inventory, choices=choices, data=plan.speech(), subset=subset)
    system = System(
        **plan.modelled(cell, plan.cell_lms(cell.base)[0]),
        oracle=plan.add(f"oracle/{name}/{subset}", oracle),
        word_probabilities=not cell.rescoring,
        alpha=[plan.study.rescoring[name].has_alpha for name in cell.rescoring] == [True],
    )
    fold = Fold(hypotheses=plan.hypotheses(cell, subset), data=plan.speech(), system=system)
    return _with_training(fold, plan, cell.am)


def _score_text(cell: Cell, plan: Plan, subset: str) -> folders.Scores:
    def scores(name: str, lm: folders.Lm, subset: str) -> folders.Scores:
        return plan.add(name, ScoreText(modelled=plan.modelled(cell, lm), data=plan.speech(), subset=subset))

    variants = plan.study.lms[cell.lm].variants("choose").items()
    models = {end[1:]: plan.lm(cell.unit, cell.lm + end, own) for end, own in variants}
    if not (lm := models.get("")):
        trials = {end: scores(f"score/{cell.name}/trials/{end}", own, "dev") for end, own in models.items()}
        lm = plan.add(f"chosen/{cell.name}", ChooseLmByBits(candidates=models, trials=trials))
    return scores(f"score/{cell.name}/{subset}", lm, subset)


def _of_greedy(am: str, plan: Plan, subset: str) -> Fold:
    task = plan.acoustic_model(am).greedy(plan, subset)
    assert task
    fold = Fold(hypotheses=plan.add(f"rescore/{am}.{GREEDY}/{subset}", task), data=plan.speech(), system=None)
    return _with_training(fold, plan, am)


def _with_training(fold: Fold, plan: Plan, am: str) -> Fold:
    if speech := plan.training_speech(am):
        fold["training"] = speech
    return fold


def _of_combination(name: str, plan: Plan, subset: str) -> Fold:
    return Fold(hypotheses=plan.combination(name, subset), data=plan.speech(), system=None)


def _of_outside(cell: OutsideCell, plan: Plan, subset: str) -> Fold:
    chosen, data = plan.hypotheses(cell, subset), plan.speech()
    if not plan.study.outside[cell.recogniser].has_lists:
        return Fold(hypotheses=chosen, data=data, system=None)
    lists = plan.lists(cell, subset)
    task = Reconcile(
        chosen=chosen,
        lists=lists,
        language=plan.study.language,
        data=data,
        subset=subset,
        replacements=plan.replacements(),
    )
    oracle = FindOracle(
        choices=lists, data=data, subset=subset, language=task.language, replacements=task.replacements
    )
    return Fold(
        hypotheses=plan.add(f"reconciled/{cell.name}/{subset}", task),
        data=data,
        system=None,
        oracle=plan.add(f"oracle/{cell.base.name}.lists/{subset}", oracle),
    )
