"""Stage 6: estimating n-gram models over units, or taking a user's."""

from collections.abc import Mapping, Sequence
from itertools import chain, pairwise
from pathlib import Path
from typing import Any

from morphgrid.engine.task import Resources, Source, Task
from morphgrid.errors import UserError
from morphgrid.files import read_json, read_table, write_json, write_lines
from morphgrid.languages import load_language
from morphgrid.ngram.corpus import Corpus
from morphgrid.ngram.counts import Counts, count
from morphgrid.ngram.estimate import estimate
from morphgrid.ngram.marginal import marginal
from morphgrid.ngram.mix import fit_weights, mix
from morphgrid.ngram.model import Model
from morphgrid.ngram.names import UNKNOWN
from morphgrid.ngram.prune import prune
from morphgrid.ngram.unknown import share_unknown, with_unknown_as
from morphgrid.pipeline import folders
from morphgrid.units.tokens import Tokens


class EstimateSmallLm(Task, folders.SmallLm):
    """Estimate the first-pass model of a text."""

    stage = 6

    counts: folders.Counts
    order: int
    prune: float

    def run(self) -> None:
        model = _estimated(self.counts, self.path, self.order, "kneser-ney", threshold=self.prune)
        model.save(self.model)
        _write_arpa(model, self.arpa)


class ReduceLm(Task, folders.SmallLm):
    """Make a first-pass model by lowering the order of a cell's full model and pruning it."""

    stage, cost = 6, 2

    lm: folders.Lm
    inventory: folders.Inventory
    order: int
    prune: float

    def run(self) -> None:
        model = prune(marginal(Model.load(self.lm.model), self.order), self.prune)
        _write_arpa(with_unknown_as(model, Tokens(self.inventory.path).vocabulary), self.arpa)


class FullLm(Task, folders.Lm):
    stage, cost, resources = 6, 3, Resources(cores=2)

    prune: float | None = None
    size: int | None = None
    write_arpa: bool = True

    def pruned(self, model: Model) -> Model:
        return prune(model, self.prune, self.size)

    def finish(self, model: Model, summary: object, missing: int = 0) -> None:
        """Write the model, with the probability of <unk> shared among `missing` tokens."""
        model = share_unknown(model, missing)
        model.save(self.model)
        write_json(self.summary, summary)
        if self.write_arpa:
            _write_arpa(model, self.path / "lm.arpa.gz", self.usable_cores())


class EstimateLm(FullLm):
    """Estimate a model of each text. Several are interpolated, with the weights that fit dev best."""

    counts: Mapping[str, folders.Counts]
    reference: folders.Segmentation | None = None
    data: folders.Speech | None = None
    order: int
    smoothing: str
    cutoffs: Sequence[int]
    estimator: str

    def megabytes_for_inputs(self) -> float:
        """Estimate the memory: in a large text, about every second token adds an n-gram per order above 1."""
        ngrams = (
            sum(read_json(folder.summary)["tokens"] for folder in self.counts.values()) * (self.order - 1) / 2
        )
        is_reduced = max(self.cutoffs, default=1) > 1 or (len(self.counts) == 1 and (self.prune or self.size))
        return max(ngrams, 0) * (6 if is_reduced else 40) / 2**20

    def run(self) -> None:
        summaries = [read_json(folder.summary) for folder in self.counts.values()]
        tokens = sum(summary["tokens"] for summary in summaries) if self.order else 0
        summary: dict[str, Any] = {"tokens": tokens, "order": self.order}
        if not (self.reference and self.data):
            self.finish(self._estimate(next(iter(self.counts.values())), is_pruned=True), summary)
            return
        models = [self._estimate(counts, is_pruned=False) for counts in self.counts.values()]
        cuts, opening = read_table(self.reference.tokens), summaries[0]["opening"]
        dev = read_table(self.data.path / "dev/text").values()
        held_out = Corpus.from_sentences([*opening, *chain(*map(cuts.__getitem__, words))] for words in dev)
        weights = dict(zip(self.counts, fit_weights(models, held_out), strict=True))
        self.finish(self.pruned(mix(models, list(weights.values()))), summary | {"weights": weights})
        self.notes.append("mixed " + " + ".join(f"{weight:.2f} {name}" for name, weight in weights.items()))

    def _estimate(self, counts: folders.Counts, is_pruned: bool) -> Model:
        threshold, size = (self.prune, self.size) if is_pruned else (None, None)
        if self.estimator != "srilm" or not self.order:
            return _estimated(counts, self.path, self.order, self.smoothing, self.cutoffs, threshold, size)
        from morphgrid.ngram.srilm import estimate_with_srilm

        corpus, text = Corpus.load(counts.corpus), self.path / "text"
        sentences = (corpus.tokens[a:b].tolist() for a, b in pairwise(corpus.boundaries))
        write_lines(text, (" ".join(map(corpus.vocabulary.__getitem__, sentence)) for sentence in sentences))
        vocabulary = read_json(counts.summary)["vocabulary"]
        model = estimate_with_srilm(text, self.order, self.smoothing, self.cutoffs, vocabulary)
        text.unlink()
        return prune(model, threshold, size)


def _write_arpa(model: Model, path: Path, threads: int = 1) -> None:
    from morphgrid.ngram.arpa import write_arpa

    write_arpa(model, path, threads=threads)


def _estimated(
    counts: folders.Counts,
    scratch: Path,
    order: int,
    smoothing: str,
    cutoffs: Sequence[int] = (),
    threshold: float | None = None,
    size: int | None = None,
) -> Model:
    """Estimate a model from stored counts. Order 0 gives every token the same probability."""
    if order:
        counted = Counts.load(counts.counts)
        return estimate(counted, smoothing, order, cutoffs, threshold=threshold, size=size, scratch=scratch)
    each_once = Corpus.from_sentences([read_json(counts.summary)["vocabulary"]])
    return estimate(count(each_once, 1), "witten-bell", threshold=threshold, size=size)


class ReadLm(FullLm):
    """Read a user's ARPA file as a model of an inventory's tokens."""

    arpa: Source
    language: str
    inventory: folders.Inventory

    def run(self) -> None:
        from morphgrid.ngram.arpa import read_arpa

        model, wanted = read_arpa(self.arpa.path), set(Tokens(self.inventory.path).vocabulary)
        plain = load_language(self.language).plain
        # A token such as ЕЩЁ is renamed to еще, unless the model has that too. If several spellings would
        # get the same name, the likeliest one gets it.
        tokens = list(model.vocabulary)
        missing = wanted.difference(tokens)
        for number in (-model.logprobs[model.levels[0]]).argsort(kind="stable").tolist():
            if (spelled := plain(tokens[number].lower())) in missing and tokens[number] not in wanted:
                missing.remove(spelled)
                tokens[number] = spelled
        if UNKNOWN not in tokens and UNKNOWN.upper() in tokens:
            tokens[tokens.index(UNKNOWN.upper())] = UNKNOWN
        if 2 * len(missing) > len(wanted) and 2 * len(wanted.intersection(tokens)) < len(tokens):
            examples = ", ".join(sorted(missing)[:3])
            raise UserError(
                f"{self.arpa.path} is not a model of this unit: it lacks tokens such as {examples}."
            )
        model = Model(tokens, model.sizes, model.keys, model.logprobs, model.backoffs)
        self.finish(self.pruned(model), {"tokens": None, "order": model.order}, len(missing))
        unused = sum(token not in wanted and token[0] != "<" for token in tokens)
        lacks = f"it lacks {len(missing):,} of the unit's tokens"
        self.notes.append(f"{lacks}; {unused:,} of its own are not the unit's")
