"""Stage 10: one cell's figures on one set."""

import math
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

from morphgrid.files import read_json, read_table, write_json, write_table
from morphgrid.grid.jobs.hypotheses import references
from morphgrid.grid.jobs.timing import total_time
from morphgrid.ngram.model import Model
from morphgrid.scoring.align import character_error_counts, characters, error_counts
from morphgrid.scoring.perplexity import perplexity, word_log_probabilities
from morphgrid.scoring.significance import interval
from morphgrid.scoring.words import scored_words
from morphgrid.units.marks import WORD_TAG
from morphgrid.units.tokens import Tokens


def score(
    out: Path,
    hypotheses: Path,
    inventory: Path,
    reference: Path,
    lm: Path,
    oracle: Path,
    data: Path,
    subset: str,
    word_probabilities: bool,
    seed: int,
) -> list[str]:
    said, found = references(data, subset), read_table(hypotheses / "words.txt")
    heard = {name: scored_words(" ".join(found.get(name, ()))) for name in said}
    write_table(out / "hyp", heard)
    errors, sizes = list(error_counts(said, heard).values()), [len(words) for words in said.values()]
    low, high = interval(errors, sizes, list(map(tuple, said.values())), seed)
    weights = read_json(hypotheses / "weights.json")
    seconds = sum(float(length) for (length,) in read_table(data / subset / "utt2dur").values())
    figures = {
        "wer": _rate(errors, sizes),
        "errors": sum(errors),
        "ref_words": sum(sizes),
        "ci_low": low,
        "ci_high": high,
        "cer": _rate(character_error_counts(said, heard).values(), map(len, map(characters, said.values()))),
        "oracle_wer": _rate(read_json(oracle / "errors.json").values(), sizes),
        "lm_weight": weights["lm_weight"],
        "word_penalty": weights["word_penalty"],
        "rtf": total_time(hypotheses) / seconds,
    }
    cuts = read_table(reference / "segmentation.txt")
    units = {
        name: [cuts[word] for word in words] for name, words in read_table(data / subset / "text").items()
    }
    figures |= _unit_figures(units, read_table(hypotheses / "units.txt"), Tokens(inventory), lm)
    if not word_probabilities:
        figures["word_log10"] = None
    write_json(out / "figures.json", figures)
    lost = len(said.keys() - found.keys())
    return [f"{lost} utterances could not be decoded, and count as errors"] if lost else []


def _unit_figures(
    said: Mapping[str, Sequence[Sequence[str]]], heard: Mapping[str, Sequence[str]], tokens: Tokens, lm: Path
) -> dict[str, Any]:
    """`said` has the tokens of each word of each utterance."""
    model, vocabulary = Model.load(lm / "model"), set(tokens.vocabulary)
    opening = [WORD_TAG] if WORD_TAG in vocabulary else []
    openers = {s for s, text in zip(tokens.symbols, tokens.spellings, strict=True) if text[:1] == " " != text}
    flat = {name: [*opening, *chain.from_iterable(words)] for name, words in said.items()}
    by_word = list(chain.from_iterable(word_log_probabilities(model, list(said.values()), opening, openers)))
    words = list(chain.from_iterable(said.values()))
    return {
        "lexicon_size": len(vocabulary) - len(opening),
        "lm_tokens": read_json(lm / "summary.json")["tokens"],
        "order": model.order,
        "ngrams": int(sum(model.sizes)),
        "oov": 100 * sum(not vocabulary.issuperset(word) for word in words) / len(words),
        "ppl": perplexity(list(chain.from_iterable(model.score(list(flat.values()))))),
        "word_log10": [None if math.isnan(value) else value for value in by_word],
        "swer": _rate(error_counts(flat, heard).values(), map(len, flat.values())),
    }


def _rate(errors: Iterable[int], sizes: Iterable[int]) -> float:
    return 100 * sum(errors) / sum(sizes)
