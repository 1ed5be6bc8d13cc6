"""The decoding graph for CTC posteriors, in which a unit is its letters and has no pronunciation."""

import shutil
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import Path

from morphgrid import kaldi
from morphgrid.ctc.topology import SPACE
from morphgrid.files import read_json, write_lines
from morphgrid.fsts import compile_fst
from morphgrid.units.marks import AFTER_PREFIX, EDGE, INSIDE, WORD_TAG, Place, templates
from morphgrid.units.tokens import Tokens

_BACK_OFF = sys.maxunicode + 1
"""Letters are their code points, and the disambiguation symbols come after them."""
_WORD_END, _BEFORE_FIRST_TAG, _FIRST_FREE = 3, 4, 5


def make_graph(inventory: Path, arpa: Path, model: Path, out: Path) -> None:
    """Build the graph of a unit inventory and an ARPA model, for the model that `write_model` wrote."""
    write_spelling_lang(inventory, lang := out / "lang")
    kaldi.step("make_ctc_graph", lang, arpa, model, out)
    shutil.rmtree(lang)


def write_spelling_lang(inventory: Path, out: Path) -> None:
    """Write the inventory's lang directory again, with a lexicon FST that spells each token."""
    tokens, marks = Tokens(inventory), read_json(inventory / "marking.json")["marks"]
    back_off = tokens.symbols.index("#0")
    letters = [spelling.strip() for spelling in tokens.spellings[:back_off]]
    homographs = max(Counter(filter(None, letters)).values())
    write_lines(out / "disambig.int", map(str, range(_BACK_OFF, _BACK_OFF + homographs + 1)))
    compile_fst(_arcs(tokens.symbols, letters, marks), out / "L_disambig.fst")
    for name in ("words.txt", "relabel.fst"):
        if (inventory / name).exists():
            shutil.copyfile(inventory / name, out / name)


def _arcs(symbols: Sequence[str], letters: Sequence[str], marks: str) -> Iterator[str]:
    """Yield the lexicon FST. As in units.lang, it has a state for each place in a word, and marks must agree.

    A token ends with a disambiguation symbol, which distinguishes it from longer tokens and from homographs.
    """
    back_off, free, used = len(letters), count(_FIRST_FREE), Counter[str]()
    tag = symbols.index(WORD_TAG) if marks == "tag" else 0
    if tag:
        yield f"{_BEFORE_FIRST_TAG} {EDGE} {_BACK_OFF + 1} {tag}"
    for state in (EDGE, INSIDE, AFTER_PREFIX, *((_WORD_END, _BEFORE_FIRST_TAG) if tag else ())):
        yield f"{state} {state} {_BACK_OFF} {back_off}"
    yield f"{_WORD_END} {EDGE} {SPACE} {tag}"
    shapes = []
    for (before, after), places in _shapes(marks):
        first, last = next(free), next(free)
        shapes.append((before, after, first, last))
        yield from (f"{start} {first} 0 0" for start in sorted({start for start, _ in places}))
        for end in sorted({end for _, end in places}):
            yield f"{last} {_WORD_END if end == EDGE else end} 0 0"
    for number, (symbol, text) in enumerate(zip(symbols, letters, strict=False)):
        if not text:
            continue
        state, last = next(s[2:] for s in shapes if symbol.startswith(s[0] + text) and symbol.endswith(s[1]))
        output = number
        for letter in text:
            yield f"{state} {(state := next(free))} {ord(letter)} {output}"
            output = 0
        used[text] += 1
        yield f"{state} {last} {_BACK_OFF + used[text]} 0"
    yield f"{EDGE}"


def _shapes(marks: str) -> list[tuple[tuple[str, str], tuple[Place, ...]]]:
    """Return the marks that can stand before and after a token's name, longest first, with their places."""
    shapes = {token.symbol.partition("%s")[::2]: token.places for token, _ in templates(marks).values()}
    return sorted(shapes.items(), key=lambda shape: -len("".join(shape[0])))
