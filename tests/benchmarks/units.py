"""The units that learn, beside their libraries' own training on the same words.

    python tests/benchmarks/units.py EXP/text/all/sentences.txt [--words 20000 200000] [--pieces 16000]
        [--tables sample searches sizes]

One block in twenty is held out. Perplexity is per word, under a Kneser-Ney 4-gram of marked units, and
over the words that every row of the table can spell.
"""

import argparse
import math
import random
import time
from collections import Counter
from itertools import accumulate, chain
from pathlib import Path
from tempfile import TemporaryDirectory

import morfessor
import numpy as np
from measuring import heading, row

from morphgrid.files import own_lines, write_lines
from morphgrid.languages import load_language
from morphgrid.ngram.corpus import Corpus
from morphgrid.ngram.counts import count
from morphgrid.ngram.estimate import estimate
from morphgrid.pipeline.units import sentencepiece
from morphgrid.pipeline.units.morfessor import LIBRARY_MODEL
from morphgrid.pipeline.units.settings import Unit
from morphgrid.units.morph_model import train_morphs
from morphgrid.units.piece_models import train_pieces
from morphgrid.units.segmenter import Segmenter

BLOCK = 2000


class Trials:
    def __init__(self, text):
        lines = list(enumerate(own_lines(text)))
        self.known, self.held = (
            Corpus.from_sentences(line.split() for at, line in lines if (at // BLOCK % 20 == 7) == is_held)
            for is_held in (False, True)
        )
        counts = zip(self.known.vocabulary, np.bincount(self.known.tokens).tolist(), strict=True)
        self.counts = dict(sorted(counts, key=lambda item: (-item[1], item[0])))

    def run(self, kind, size, train=None, key="size"):
        """Return the CPU seconds of training, each word's cut, and each held-out word's log probability."""
        with TemporaryDirectory() as folder:
            segmenter = Segmenter(Path(folder), load_language("xx"), Unit.parse({"kind": kind, key: size}))
            started = time.process_time()
            train(Path(folder), self.counts, size) if train else segmenter.train(self.counts)
            seconds = time.process_time() - started
            words = list({*self.known.vocabulary, *self.held.vocabulary})
            cuts = {w: [m.text for m in cut] for w, cut in zip(words, segmenter.cut(words), strict=True)}
        known, held = (
            text.respell([marked(cuts[word]) for word in text.vocabulary]) for text in (self.known, self.held)
        )
        scores = estimate(count(known, 4), "kneser-ney").score_corpus(held)
        sizes = np.array([len(cuts[word]) for word in self.held.vocabulary])[self.held.tokens]
        spans = np.insert(sizes, self.held.boundaries[1:], 1)
        figures = [f"{seconds:.1f}", f"{len(known.vocabulary):,}", f"{sizes.mean():.3f}"]
        return figures, cuts, np.add.reduceat(scores, np.cumsum(spans) - spans)


def marked(cut):
    return ["+" * (at > 0) + piece + "+" * (at < len(cut) - 1) for at, piece in enumerate(cut)]


def whole_text(folder, counts, size):
    (folder / sentencepiece.MODEL).write_bytes(train_pieces(counts, size, "unigram"))


def library(folder, counts, size):
    random.seed(0)
    morfessor.utils.show_progress_bar = False
    (model := morfessor.BaselineModel()).load_data((1, word) for word in list(counts)[:size])
    model.train_batch(max_epochs=3)
    write_lines(folder / LIBRARY_MODEL, sorted(" ".join(own[2]) for own in model.get_segmentations()))


def description_length(cuts):
    """Morfessor Baseline's cost in nats, as the library computes it."""
    (model := morfessor.BaselineModel()).load_data((n, morph) for morph, n in Counter(chain(*cuts)).items())
    model._corpus_coding.boundaries = len(cuts)
    return model.get_cost()


def boundaries(cuts):
    return {(word, at) for word, cut in enumerate(cuts) for at in accumulate(map(len, cut[:-1]))}


def table(results, *more):
    heading("Training", "CPU s", "Tokens", "Tokens a word", "Not spelt, %", "Perplexity", *more)
    spelt = ~np.isnan(sum(scores for _, scores, _ in results.values()))
    for name, (figures, scores, others) in results.items():
        lost, perplexity = 100 * np.isnan(scores).mean(), math.pow(10, -scores[spelt].mean())
        row(name, *figures, f"{lost:.3f}", f"{perplexity:,.0f}", *others)


def sample(trials, options):
    results = {}
    for name, train in (("The whole text", whole_text), ("A sample", None)):
        figures, _, scores = trials.run("sentencepiece", options.pieces, train)
        results[name] = figures, scores, []
    table(results)


def searches(trials, options):
    results = {}
    for size in options.words:
        words, theirs = list(trials.counts)[:size], None
        for name, train in (("The library", library), ("morphgrid", None)):
            figures, found, scores = trials.run("morfessor", size, train)
            own = boundaries(cuts := [found[word] for word in words])
            theirs = theirs or own
            alike = 2 * len(own & theirs) / (len(own) + len(theirs))
            others = [f"{description_length(cuts):,.0f}", f"{alike:.2f}"]
            results[f"{name}, {len(words):,} words"] = figures, scores, others
    table(results, "Cost, nats", "Boundaries alike, F1")


def sizes(trials, options):
    results = {}
    for kind, key in (("sentencepiece", "size"), ("bpe", "size"), ("morfessor", "pieces")):
        figures, _, scores = trials.run(kind, options.pieces, key=key)
        results[kind] = figures, scores, []
    table(results)

    heading("Morphs asked for", "Found", "CPU s")
    for size in (None, options.pieces // 16, options.pieces, 4 * options.pieces, 16 * options.pieces):
        started, found = time.process_time(), len(train_morphs(list(trials.counts), size))
        row(f"{size:,}" if size else "Any number", f"{found:,}", f"{time.process_time() - started:.1f}")


def main():
    tables = {own.__name__: own for own in (sample, searches, sizes)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("text", type=Path)
    parser.add_argument("--words", type=int, nargs="*", default=[20_000, 200_000])
    parser.add_argument("--pieces", type=int, default=16_000)
    parser.add_argument("--tables", nargs="*", choices=tables, default=tables)
    options = parser.parse_args()
    trials = Trials(options.text)
    for name in options.tables:
        tables[name](trials, options)


if __name__ == "__main__":
    main()
