"""Estimating a back-off model from counts. It can be pruned without ever being in memory whole."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from morphgrid.arrays import Floats, Ints
from morphgrid.errors import UserError
from morphgrid.ngram.build import log10
from morphgrid.ngram.choosing import Chooser, Chosen
from morphgrid.ngram.corpus import Corpus
from morphgrid.ngram.counts import Counts
from morphgrid.ngram.linear import fit_linear
from morphgrid.ngram.memory import check_memory
from morphgrid.ngram.model import Model
from morphgrid.ngram.names import ADDITIVE_CONSTANT, SMOOTHINGS
from morphgrid.ngram.parts import Ngrams
from morphgrid.ngram.prune import check_threshold, is_pruning, prune_by_worth
from morphgrid.ngram.shelf import Shelf
from morphgrid.ngram.smoothing import Smoother
from morphgrid.ngram.trie import Level, arrange

_BYTES_EACH = 50
_TOO_LARGE = (
    "Set `prune` (such as 1e-8), `size` or `cutoffs`, or lower the order. "
    "Texts are mixed before they are pruned, so for a mixture set `cutoffs`, or join its sources in one text."
)


def estimate(
    counts: Counts,
    smoothing: str,
    order: int | None = None,
    cutoffs: Sequence[int] = (),
    held_out: Corpus | None = None,
    additive_constant: float = ADDITIVE_CONSTANT,
    threshold: float | None = None,
    size: int | None = None,
    scratch: Path | None = None,
    threads: int = 1,
) -> Model:
    """Return the smoothed model of the counts, at their own order or a lower one.

    `cutoffs` are the least counts that unigrams, bigrams, ... need to be listed, as SRILM's -gtNmin; the last
    applies to higher orders too. `held_out` is the text on which `linear` fits its weights. `threshold` and
    `size` prune as `prune` does, but the dropped n-grams are never held in memory. Large counts need disk
    space in `scratch`, which is by default the folder for temporary files.
    """
    order = counts.order if order is None else order
    if smoothing not in SMOOTHINGS:
        raise UserError(f"There is no smoothing named {smoothing!r}: choose from {', '.join(SMOOTHINGS)}.")
    if not 1 <= order <= counts.order:
        raise UserError(f"These counts give orders 1 to {counts.order}, not {order}: count to that order.")
    if not 0 < additive_constant < np.inf:
        raise UserError(f"The additive constant is {additive_constant}: choose a number above 0.")
    check_threshold(threshold)
    linear = fit_linear(counts, order, held_out) if smoothing == "linear" else np.zeros((order, 0))
    smoother = Smoother(counts, smoothing, order, cutoffs, additive_constant, linear)
    with Shelf(scratch) as shelf:
        chooser = Chooser(smoother, cutoffs, shelf, threads)
        if not (is_pruned := is_pruning(chooser.size, threshold, size)):
            check_memory("The unpruned model", chooser.size, _BYTES_EACH, _TOO_LARGE)
        chosen = chooser.pruning_candidates(threshold, size) if is_pruned else chooser.everything()
    model, values = _assemble(counts, smoother.unigrams, chosen, is_pruned, threads)
    del chosen
    return prune_by_worth(model, values, threshold, size) if is_pruned else model


def _assemble(
    counts: Counts, unigrams: Floats, chosen: list[list[Chosen]], is_pruned: bool, threads: int
) -> tuple[Model, Floats]:
    """Return the model of all unigrams and the chosen n-grams, and, if `is_pruned`, each node's worth."""
    size = len(counts.vocabulary)
    sizes = [size, *(sum(len(part.logprobs) for part in parts) for parts in chosen)]
    total = 1 + sum(sizes)
    model = Model(counts.vocabulary, sizes, np.empty(total, np.int64), *np.zeros((2, total), np.float32))
    model.keys[: size + 1] = np.arange(-1, size)
    model.logprobs[model.levels[0]] = log10(unigrams[:size])
    worth = np.full(total if is_pruned else 0, np.inf)
    links, lacking = np.zeros(total, np.int32), []

    def store(ngrams: Ngrams, places: Ints, level: Level) -> None:
        below, own = model.levels[ngrams.order - 2 : ngrams.order]
        _, logprobs, values = chosen[ngrams.order - 2][ngrams.number]
        model.keys[own][places] = (level.history + below.start) * size + level.token
        model.logprobs[own][places] = logprobs
        links[own][places] = level.suffix + below.start
        lacking.append(level.suffix.min(initial=0) < 0)
        if is_pruned:
            worth[own][places] = values
        else:
            model.backoffs[below][level.history] = values

    arrange(counts, [[part.places for part in parts] for parts in chosen], store, threads)
    # If every suffix was chosen, the links are known already and the model need not search for them.
    if not any(lacking):
        model.links = links
    return model, worth
