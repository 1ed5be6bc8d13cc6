"""The figures of one system: error rates, and how well its units and language model fit a text."""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from itertools import chain, compress
from typing import Any

from morphgrid.ngram.model import Model
from morphgrid.scoring.align import character_error_counts, characters, error_counts
from morphgrid.scoring.alignments import Alignments
from morphgrid.scoring.perplexity import word_log_probabilities
from morphgrid.scoring.significance import interval
from morphgrid.units.marks import WORD_TAG
from morphgrid.units.tokens import Tokens, opens_word

Texts = Mapping[str, Sequence[str]]
Measures = dict[str, list[Any]]
"""Lists that are joined across folds before anything is summed or averaged."""


def error_rates(
    references: Texts, hypotheses: Texts, alignments: Alignments, groups: Sequence[Hashable], seed: int
) -> dict[str, Any]:
    """Return the WER with its interval, and the CER. `groups` names each utterance's bootstrap group."""
    errors, sizes = alignments.errors.tolist(), alignments.sizes.tolist()
    low, high = interval(errors, sizes, groups, seed)
    letters = map(len, map(characters, references.values()))
    return {
        "wer": rate(errors, sizes),
        "errors": sum(errors),
        "ref_words": sum(sizes),
        "ci_low": low,
        "ci_high": high,
        "cer": rate(character_error_counts(references, hypotheses).values(), letters),
        "utterance_errors": errors,
    }


def unit_measures(
    references: Mapping[str, Sequence[Sequence[str]]],
    hypotheses: Texts | None,
    tokens: Tokens,
    model: Model,
    is_supplied: bool = False,
) -> Measures:
    """Measure the OOV rate, the log probabilities and, given hypotheses, the errors in units.

    `references` has the tokens of each word. A user's model may sum to more than 1, or keep a share for <unk>
    and for tokens that the unit lacks. So with `is_supplied`, word probabilities are renormalised over the
    unit's tokens.
    """
    vocabulary = set(model.vocabulary).intersection(compress(tokens.symbols, tokens.spellings))
    opening = [WORD_TAG] if WORD_TAG in vocabulary else []
    openers = set(compress(tokens.symbols, map(opens_word, tokens.spellings)))
    flat = {name: [*opening, *chain(*words)] for name, words in references.items()}
    # A supplied model may know tokens that the lexicon lacks. They are out of vocabulary too.
    known = [
        [[token if token in vocabulary else "" for token in word] for word in words]
        for words in references.values()
    ]
    among = vocabulary if is_supplied else None
    return {
        "lexicon_size": [len(vocabulary) - len(opening)],
        "ngrams": [sum(model.sizes)],
        "oov": ["" in word for word in chain(*known)],
        "unit_log10": list(chain(*model.score([*opening, *chain(*words)] for words in known))),
        "word_log10": list(chain(*word_log_probabilities(model, known, opening, openers, among))),
        "unit_errors": [] if hypotheses is None else list(error_counts(flat, hypotheses).values()),
        "units": list(map(len, flat.values())),
    }


def tuning_curves(points: Sequence[Any], tuned: Mapping[str, float], words: int) -> Iterator[dict[str, Any]]:
    """Yield, for each weight that was searched, the WER of its values while the others stay as tuned."""
    for name, chosen in tuned.items():
        line = {at[name]: 100 * errors / words for at, errors in points if at | {name: chosen} == tuned}
        if len(line) > 1:
            yield {"weight": name, "chosen": chosen, "points": sorted(line.items())}


def rate(errors: Iterable[int], sizes: Iterable[int]) -> float:
    """Return the total errors as a percentage of the total size."""
    return 100 * sum(errors) / sum(sizes)
