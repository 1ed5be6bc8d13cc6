"""Stage 6: n-gram models over units."""

from pathlib import Path

from morphgrid.files import read_json, write_json
from morphgrid.lexicons.pronouncer import Pronouncer
from morphgrid.ngram import counts as counting
from morphgrid.ngram import estimate as estimation
from morphgrid.ngram import prune as pruning
from morphgrid.ngram.arpa import write_arpa
from morphgrid.ngram.corpus import Corpus
from morphgrid.units.inventory import Inventory
from morphgrid.units.tokens import Tokens


def count(out: Path, phones: Path, inventory: Path, text: Path, order: int) -> None:
    units, words = Inventory(inventory), Corpus.load(text / "corpus")
    segmentation = units.segment(words.vocabulary, Pronouncer(phones))
    corpus = words.respell(list(segmentation.values()), units.separator)
    counting.count(corpus, order, Tokens(inventory).vocabulary).save(out / "counts")
    write_json(out / "summary.json", {"tokens": len(corpus.tokens)})


def estimate(out: Path, counts: Path, order: int, smoothing: str, prune: float | None) -> None:
    model = estimation.estimate(counting.Counts.load(counts / "counts"), smoothing, order)
    if prune:
        model = pruning.prune(model, threshold=prune)
    model.save(out / "model")
    write_arpa(model, out / "lm.arpa")
    write_json(out / "summary.json", read_json(counts / "summary.json"))
