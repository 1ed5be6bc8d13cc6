"""Stages 6 and 9: rescoring that prefers real words and adds a word LM."""

from collections.abc import Iterable
from itertools import chain
from pathlib import Path

from morphgrid.files import own_lines, read_json, write_json, write_lines
from morphgrid.grid.jobs.hypotheses import rounded
from morphgrid.grid.jobs.timing import record_time
from morphgrid.ngram import estimate as estimation
from morphgrid.ngram.corpus import Corpus
from morphgrid.ngram.counts import count
from morphgrid.ngram.model import Model
from morphgrid.rescoring import expand
from morphgrid.rescoring.lattice import Lattices
from morphgrid.rescoring.nbest import NBest
from morphgrid.rescoring.search import Hypothesis, nbest
from morphgrid.rescoring.vocabulary import Vocabulary, WordScorer
from morphgrid.rescoring.words import WordLattices
from morphgrid.units.tokens import Tokens

GUIDE = (0.5, 1.0)
"""The weights of the word LM and of non-words while the lists are drawn. Dev then tunes both."""


def estimate(out: Path, text: Path, dictionary: Path | None, order: int, smoothing: str) -> None:
    corpus = Corpus.load(text / "corpus")
    estimation.estimate(count(corpus, order), smoothing).save(out / "model")
    listed: Iterable[str] = own_lines(dictionary / "words.txt") if dictionary else ()
    write_lines(out / "words.txt", sorted({*corpus.vocabulary, *listed}))


def extract(
    out: Path, inventory: Path, rescored: Path, model: Path, size: int, lattice_beam: float, histories: int
) -> None:
    """N-best lists from word lattices, so that the vocabulary sees all that the lattices hold."""
    vocabulary, weights = (
        Vocabulary(list(own_lines(model / "words.txt"))),
        read_json(rescored / "weights.json"),
    )
    units = Lattices.load(rescored / "lattices")
    words = WordLattices(units, Tokens(inventory).spellings, vocabulary, weights["lm_weight"], lattice_beam)
    scorer = WordScorer(Model.load(model / "model"), vocabulary, words.words, GUIDE)
    # Two language models now share the weight that one had.
    weights["lm_weight"] = rounded(weights["lm_weight"] / (1 + GUIDE[0]))
    guided = expand.rescore(words.lattices, scorer, weights["lm_weight"], 1.5 * lattice_beam, histories)
    spellings = [word and f"{word} " for word in words.words]
    found = nbest(guided, spellings, size, weights["lm_weight"], weights["word_penalty"])

    entries = list(chain.from_iterable(found.values()))
    measures = scorer.measures([entry.words for entry in entries])
    unguided = (
        Hypothesis(
            entry.words,
            tuple(unit for word in entry.tokens for unit in words.units[word]),
            entry.acoustic,
            entry.graph - GUIDE[0] * cost - GUIDE[1] * letters,
        )
        for entry, cost, letters in zip(entries, *measures, strict=True)
    )
    lists = NBest(
        {name: [next(unguided) for _ in listed] for name, listed in found.items()},
        (len(e.words) for e in entries),
    )
    lists.add("word_lm", measures[0])
    lists.add("non_words", measures[1])
    lists.save(out / "lists")
    write_json(out / "weights.json", weights)
    record_time(out, rescored)
