"""Choosing dev and test for a study of text alone, from the sentences that `Normalizer` wrote."""

from collections.abc import Mapping, Sequence
from hashlib import blake2b
from itertools import chain, islice
from pathlib import Path

from morphgrid.errors import UserError
from morphgrid.files import own_lines
from morphgrid.languages.base import Language

MOST_SENTENCES = 100_000
"""The most sentences in a set. The limit is there because the bootstrap resamples each set 10,000 times."""
DEFAULT_SIZES = {"dev": 1000, "test": 2000}

Sets = dict[str, dict[str, list[str]]]
"""The words of each sentence of each set."""


def draw_sets(
    sources: Sequence[Path], sizes: Mapping[str, int | None], language: Language, seed: int
) -> Sets:
    """Draw dev and test from the distinct sentences of the sources.

    A size of None means the default size, or a tenth of the text if that is less. Sentences are ranked by a
    seeded hash, so neither the order of the files nor repeats affect the draw, and the text is never held in
    memory. Test takes the first sentences, so it does not depend on the size of dev.
    """
    most = 10 * max(sizes[name] or default for name, default in DEFAULT_SIZES.items())
    ranks, salt = dict[str, bytes](), f"{seed} ".encode()
    for sentence in map(language.plain, chain.from_iterable(map(own_lines, sources))):
        ranks[sentence] = blake2b(salt + sentence.encode(), digest_size=8).digest()
        if len(ranks) > 4 * most:
            ranks = {kept: ranks[kept] for kept in sorted(ranks, key=ranks.__getitem__)[:most]}
    dev, test = (
        sizes[name] or max(1, min(default, len(ranks) // 10)) for name, default in DEFAULT_SIZES.items()
    )
    if 2 * (dev + test) > len(ranks):
        raise UserError(
            f"Dev and test would take {dev + test:,} of the text's {len(ranks):,} distinct sentences, which "
            "is more than half. Add text, or lower `held_out.dev` and `held_out.test`."
        )
    drawn = sorted(ranks, key=ranks.__getitem__)
    return {"dev": _named("dev", drawn[test : test + dev]), "test": _named("test", drawn[:test])}


def read_sets(files: Mapping[str, Path], language: Language) -> Sets:
    """Return every sentence of each set's file, repeated ones too."""
    sets = {}
    for subset, path in files.items():
        if len(sentences := list(islice(own_lines(path), MOST_SENTENCES + 1))) > MOST_SENTENCES:
            raise UserError(f"`held_out.{subset}` has over {MOST_SENTENCES:,} sentences. Give a part of it.")
        sets[subset] = _named(subset, list(map(language.plain, sentences)))
    dev, test = _distinct(sets)
    if 2 * len(dev & test) > len(test):
        raise UserError(
            "Most sentences of `held_out.test` are in `held_out.dev` too, so the winner would be chosen on "
            "the test set. Give different texts."
        )
    return sets


def describe_sets(sets: Sets) -> list[str]:
    """Return remarks for the user."""
    notes = [
        f"{name}: {len(sentences):,} sentences, {sum(map(len, sentences.values())):,} words"
        for name, sentences in sets.items()
    ]
    dev, test = _distinct(sets)
    return notes + [f"dev and test share {len(dev & test):,} sentences"] * bool(dev & test)


def _distinct(sets: Sets) -> list[set[tuple[str, ...]]]:
    return [set(map(tuple, sets[subset].values())) for subset in DEFAULT_SIZES]


def _named(subset: str, sentences: Sequence[str]) -> dict[str, list[str]]:
    return {f"{subset}-{number:06}": sentence.split() for number, sentence in enumerate(sentences, 1)}
