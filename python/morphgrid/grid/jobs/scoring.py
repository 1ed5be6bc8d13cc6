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


def score(out: Path, hypotheses: Path, system: Any, data: Path, subset: str, seed: int) -> list[str]:
    """`system` has the folders of the cell's units and LM. A combination has none."""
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
        "lm_weight": weights.get("lm_weight"),
        "word_penalty": weights.get("word_penalty"),
        "rtf": total_time(hypotheses) / seconds,
        "utterance_errors": errors,
    }
    if system:
        cuts, lm = read_table(system["reference"] / "segmentation.txt"), system["lm"]
        units = {
            name: [cuts[word] for word in words] for name, words in read_table(data / subset / "text").items()
        }
        figures |= _unit_figures(units, read_table(hypotheses / "units.txt"), Tokens(system["inventory"]), lm)
        figures["oracle_wer"] = _rate(read_json(system["oracle"] / "errors.json").values(), sizes)
        if not system["word_probabilities"]:
            del figures["word_log10"]
        if (lm / "choice.json").exists():
            figures["chosen"] = read_json(lm / "choice.json")["chosen"]
    write_json(out / "figures.json", figures)
    lost = len(said.keys() - found.keys())
    return [f"{lost} utterances could not be decoded, and count as errors"] if lost else []


def _unit_figures(
    said: Mapping[str, Sequence[Sequence[str]]], heard: Mapping[str, Sequence[str]], tokens: Tokens, lm: Path
) -> dict[str, Any]:
    """`said` has the tokens of each word of each utterance."""
    model = Model.load(lm / "model")
    vocabulary = set(tokens.vocabulary).intersection(model.vocabulary)
    opening = [WORD_TAG] if WORD_TAG in vocabulary else []
    openers = {s for s, text in zip(tokens.symbols, tokens.spellings, strict=True) if text[:1] == " " != text}
    flat = {name: [*opening, *chain.from_iterable(words)] for name, words in said.items()}
    # A supplied model may know tokens that the recogniser cannot say. They are out of vocabulary too.
    known = [
        [[token if token in vocabulary else "" for token in word] for word in words]
        for words in said.values()
    ]
    by_word = list(chain.from_iterable(word_log_probabilities(model, known, opening, openers)))
    words = list(chain.from_iterable(said.values()))
    return {
        "lexicon_size": len(vocabulary) - len(opening),
        "lm_tokens": read_json(lm / "summary.json")["tokens"],
        "order": model.order,
        "ngrams": int(sum(model.sizes)),
        "oov": 100 * sum(not vocabulary.issuperset(word) for word in words) / len(words),
        "ppl": perplexity(
            list(chain.from_iterable(model.score([*opening, *chain(*words)] for words in known)))
        ),
        "word_log10": [None if math.isnan(value) else value for value in by_word],
        "swer": _rate(error_counts(flat, heard).values(), map(len, flat.values())),
    }


def _rate(errors: Iterable[int], sizes: Iterable[int]) -> float:
    return 100 * sum(errors) / sum(sizes)
