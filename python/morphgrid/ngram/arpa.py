"""Reading and writing ARPA files, a block of lines at a time."""

import logging
import re
from codecs import BOM_UTF8
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from morphgrid.arrays import Floats, Ints
from morphgrid.errors import UserError
from morphgrid.files import reading
from morphgrid.ngram import arrow
from morphgrid.ngram.build import skeleton
from morphgrid.ngram.files import writing
from morphgrid.ngram.model import LOG_ZERO, Model, millionths
from morphgrid.ngram.names import END, START
from morphgrid.ngram.suffixes import loadable_by_kenlm
from morphgrid.ngram.threads import in_order, usable_threads

log = logging.getLogger(__name__)

_LINES_AT_ONCE = 1 << 14
_PIECES = 10_000
_BYTES_AT_ONCE = 1 << 23
_HEADING = re.compile(rb"\\(data\\|end\\|\d+-grams:)[ \t\r]*$", re.MULTILINE)
_DECLARED = re.compile(rb"ngram\s+(\d+)\s*=\s*(\d+)")
_INTERPOLATED = re.compile(rb"^[ \t]*iARPA\s*$", re.MULTILINE)
_OTHER_FORMATS = {
    rb"qARPA\s": "a quantised IRSTLM model. Give the model from before quantize-lm",
    rb"Q?blmtI?\s": "a binary IRSTLM model. Convert it with compile-lm --text=yes",
    rb"LM(INTERPOLATION|MACRO|CLASS)\s": "IRSTLM's list of models. Give the ARPA files that it names",
    rb"mmap lm ": "a binary KenLM model. Give the ARPA file that it was built from",
    rb"SRILM_BINARY_NGRAM": "a binary SRILM model. Convert it with ngram -write-lm",
    rb"Trie Language Model|.{4}Darpa Trigram LM": "a binary Sphinx model. Convert it with sphinx_lm_convert",
}


def write_arpa(model: Model, path: Path, threads: int = 2) -> None:
    """Write the model with six decimals; a name that ends in .gz, .xz, .bz2 or .zst is compressed."""
    model = loadable_by_kenlm(model)
    # For speed, each line is put together from a pool of ready-made strings:
    # "\n-2.34" "5678" "\ta" " b" "\t-0.12" "3456". A number's first piece includes the separator before it.
    hundredths = arrow.strings(f"{i // 100}.{i % 100:02d}" for i in range(_PIECES))
    digits = pc.utf8_slice_codeunits(arrow.strings(map(str, range(_PIECES, 2 * _PIECES))), 1)  # 0000 to 9999
    words = arrow.strings(model.vocabulary)
    openings = [pc.binary_replace_slice(hundredths, 0, 0, gap + sign) for gap in "\n\t" for sign in ("", "-")]
    spaced = [pc.binary_replace_slice(words, 0, 0, gap) for gap in "\t "]
    pool = pa.concat_arrays([digits, *openings, arrow.strings([""]), *spaced])
    after_break, after_tab, nothing = _PIECES, 3 * _PIECES, 5 * _PIECES

    def number(values: Floats, first_opening: int) -> tuple[Ints, Ints]:
        rounded = millionths(values)
        size = np.abs(rounded)
        opening = size // _PIECES
        return opening + first_opening + (rounded < 0) * np.int32(_PIECES), size - opening * _PIECES

    def lines(order: int, start: int) -> memoryview:
        nodes = slice(start, min(start + _LINES_AT_ONCE, model.levels[order - 1].stop))
        row = np.empty((nodes.stop - start, order + (4 if order < model.order else 2)), np.int32)
        row[:, 0], row[:, 1] = number(model.logprobs[nodes], after_break)
        for place, tokens in enumerate(model.columns(nodes, order)):
            row[:, 2 + place] = tokens + (nothing + 1 + len(words) * (place > 0))
        if order < model.order:
            backoffs = model.backoffs[nodes]
            row[:, -2], row[:, -1] = (
                np.where(backoffs != 0, c, nothing) for c in number(backoffs, after_tab)
            )
        return memoryview(pc.take(pool, arrow.from_numpy(row), boundscheck=False).buffers()[2])

    with writing(path) as file:
        file.write(b"\\data\\" + b"".join(b"\nngram %d=%d" % entry for entry in enumerate(model.sizes, 1)))
        for order, level in enumerate(model.levels, 1):
            file.write(b"\n\n\\%d-grams:" % order)
            starts = range(level.start, level.stop, _LINES_AT_ONCE)
            file.writelines(in_order(partial(lines, order), starts, threads))
        file.write(b"\n\n\\end\\\n")


class _Entries(NamedTuple):
    lines: Ints
    ngrams: Ints
    logprobs: Floats
    backoffs: Floats


def read_arpa(path: Path) -> Model:
    """Read an ARPA or iARPA file, perhaps compressed, in any order of lines and with tabs or spaces."""
    declared: dict[int, int] = {}
    interpolated = False

    def blocks() -> Iterator[tuple[int, bytes, int]]:
        nonlocal interpolated
        for heading, line, text in _sections(path):
            if not heading:
                interpolated |= bool(_INTERPOLATED.search(text))
                for opening, name in _OTHER_FORMATS.items():
                    if line == 1 and re.match(opening, text.lstrip()):
                        raise UserError(f"{path}: this is not ARPA, but {name}.")
            elif heading == b"data\\":
                declared.update((int(order), int(size)) for order, size in _DECLARED.findall(text))
            elif heading.endswith(b"-grams:"):
                order = int(heading.removesuffix(b"-grams:"))
                if order < 1 or order not in declared:
                    raise UserError(f"{path}:{line}: \\data\\ declares no {order}-grams. Correct the header.")
                yield line, text, order

    tokens, tables = _tables(list(in_order(lambda block: _parse(path, *block), blocks(), usable_threads())))
    for order, size in declared.items():
        found = len(tables[order].lines) if order in tables else 0
        if found != size:
            log.warning("%s declares %d %d-grams but holds %d; all were read", path, size, order, found)
    if 1 not in tables or END not in tokens:
        raise UserError(f"{path}: there is no unigram for {END}. Train the model with sentence ends.")
    return _model(path, list(tables.values()), tokens, interpolated)


def _tables(blocks: list[tuple[pa.Array, _Entries]]) -> tuple[list[str], dict[int, _Entries]]:
    """Return the tokens of all blocks, and one table for each order. Token 0 is <s>, listed or not."""
    common = pa.chunked_array([arrow.strings([START]), *(own for own, _ in blocks)]).dictionary_encode()
    numbers = np.concatenate([arrow.to_numpy(chunk.indices) for chunk in common.chunks])
    orders: dict[int, list[_Entries]] = defaultdict(list)
    first = 1
    while blocks:
        own, entries = blocks.pop(0)
        orders[entries.ngrams.shape[1]].append(entries._replace(ngrams=numbers[first:].take(entries.ngrams)))
        first += len(own)
    tables = {n: _Entries(*map(np.concatenate, zip(*orders.pop(n), strict=True))) for n in sorted(orders)}
    return common.chunks[-1].dictionary.to_pylist(), tables


def _sections(path: Path) -> Iterator[tuple[bytes, int, bytes]]:
    """Yield blocks of the file, each as its section's heading, the number of its first line, and its text.

    Everything before the data heading is a comment, even if it quotes other headings, as CMU's files do.
    """
    heading, line = b"", 1
    with reading(path) as file:
        while raw := file.read(_BYTES_AT_ONCE) + file.readline():
            block, done = raw.removeprefix(BOM_UTF8), 0
            for match in _HEADING.finditer(block):
                if block[block.rfind(b"\n", 0, match.start()) + 1 : match.start()].strip():
                    continue
                if not heading and match[1] != b"data\\":
                    continue
                yield heading, line, block[done : match.start()]
                line += block.count(b"\n", done, match.end())
                heading, done = match[1], match.end()
                if heading == b"end\\":
                    return
            yield heading, line, block[done:]
            line += block.count(b"\n", done)
    if not heading:
        raise UserError(f"{path}: there is no \\data\\ line. Give a language model in ARPA format, as UTF-8.")
    raise UserError(f"{path}:{line}: the file stops before \\end\\. Copy or build it again.")


def _parse(path: Path, line: int, text: bytes, order: int) -> tuple[pa.Array, _Entries]:
    """Return a block's distinct tokens, and its entries, whose n-grams are indices into those tokens."""
    try:
        text.decode()
    except UnicodeDecodeError as error:
        place = line + text.count(b"\n", 0, error.start)
        raise UserError(f"{path}:{place}: not UTF-8. Convert the file with iconv.") from error
    trimmed = pc.ascii_trim_whitespace(arrow.lines(text))
    used = np.flatnonzero(arrow.to_numpy(pc.binary_length(trimmed)))
    split = pc.ascii_split_whitespace(trimmed.take(arrow.from_numpy(used)))
    fields, bounds = split.flatten(), arrow.to_numpy(split.offsets)
    lines, firsts, widths = line + used, bounds[:-1], np.diff(bounds)

    def refuse(row: int) -> UserError:
        shown = " ".join(split[row].as_py())
        return UserError(
            f"{path}:{lines[row]}: expected a log probability, {order} token(s) and perhaps a back-off "
            f"weight, but found {shown!r}. Correct the line."
        )

    def numbers(rows: Ints, column: int, highest: float) -> Floats:
        texts = fields.take(arrow.from_numpy(firsts[rows] + column))
        try:
            values = arrow.to_numpy(texts.cast(pa.float64()))
        except pa.ArrowInvalid:
            values = np.array([_number(text) for text in texts.to_pylist()])
        if not (values <= highest).all():
            raise refuse(rows[np.argmin(values <= highest)])
        return np.asarray(np.maximum(values, LOG_ZERO), np.float32)

    shaped = (widths == order + 1) | (widths == order + 2)
    if not shaped.all():
        raise refuse(int(np.argmin(shaped)))
    weighted = np.flatnonzero(widths == order + 2)
    backoffs = np.zeros(len(lines), np.float32)
    backoffs[weighted] = numbers(weighted, order + 1, -LOG_ZERO)
    words = fields.take(arrow.from_numpy(firsts[:, None] + np.arange(1, order + 1))).dictionary_encode()
    ngrams = arrow.to_numpy(words.indices).reshape(-1, order)
    # Some toolkits round a probability of one to a logarithm just above 0.
    logprobs = np.minimum(numbers(np.arange(len(lines)), 0, 1e-3), 0)
    return words.dictionary, _Entries(lines, ngrams, logprobs, backoffs)


def _number(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        return np.nan


def _model(path: Path, tables: list[_Entries], tokens: list[str], interpolated: bool) -> Model:
    is_listed = np.zeros(len(tokens), np.bool_)
    is_listed[0] = is_listed[tables[0].ngrams] = True
    if not is_listed.all():
        orphan = int(np.argmin(is_listed))
        line = min(line for t in tables for line in t.lines[(t.ngrams == orphan).any(axis=1)][:1])
        raise UserError(f"{path}:{line}: {tokens[orphan]!r} is not among the unigrams. Add it there.")
    places = sorted(range(len(tokens)), key=tokens.__getitem__)
    vocabulary, ids = [tokens[place] for place in places], np.argsort(places).astype(np.int32)

    model, nodes = skeleton(vocabulary, [ids[table.ngrams] for table in tables])
    source = np.zeros(len(model.keys), np.int64)
    for table, rows in zip(tables, nodes, strict=True):
        source[rows] = table.lines
        if len(repeated := np.flatnonzero(source[rows] != table.lines)):
            earlier, later = sorted((table.lines[repeated[0]], source[rows[repeated[0]]]))
            raise UserError(f"{path}:{later}: this n-gram is also on line {earlier}. Remove one of them.")
        model.logprobs[rows], model.backoffs[rows] = table.logprobs, table.backoffs
    # <s> is never predicted, though KenLM lists it with probability one.
    model.logprobs[1 + ids[0]] = LOG_ZERO
    model.backoffs[model.levels[-1]] = 0
    for level in model.levels[1:]:
        if interpolated:
            # iARPA lists only an n-gram's own share: p(w | h) = share + backoff(h) p(w | shorter h).
            listed = level.start + np.flatnonzero(source[level])
            rest = 10.0 ** model.backoffs[model.split(listed)[0]] * model.lower_probabilities(listed)
            model.logprobs[listed] = np.minimum(np.log10(model.probabilities(listed) + rest), 0)
        # A history that the file omits gets the probability that backing off gives it, so no score changes.
        if len(missing := level.start + np.flatnonzero(source[level] == 0)):
            backoffs = model.backoffs[model.split(missing)[0]]
            model.logprobs[missing] = np.log10(model.lower_probabilities(missing)) + backoffs
    return model
