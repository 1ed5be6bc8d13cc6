"""Reading and writing ARPA files, a block of lines at a time."""

import logging
import re
from codecs import BOM_UTF8
from collections import defaultdict, deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import count
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from morphgrid.arrays import Floats, Ints
from morphgrid.errors import UserError
from morphgrid.files import reading
from morphgrid.ngram.build import skeleton
from morphgrid.ngram.files import writing
from morphgrid.ngram.model import LOG_ZERO, Model
from morphgrid.ngram.names import END, START
from morphgrid.ngram.suffixes import loadable_by_kenlm

log = logging.getLogger(__name__)

_LINES_AT_ONCE = 1 << 14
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


def write_arpa(model: Model, path: Path) -> None:
    """Write the model with six decimals; a name that ends in .gz, .xz, .bz2 or .zst is compressed."""
    model = loadable_by_kenlm(model)
    # A line is a row of pieces from one pool of strings: "\n" "-2." "345" "678" "\ta" " b" "\t" "-0." ...
    # The piece that opens a number carries the line break or tab before it.
    wholes = [f"{gap}{sign}{i}." for gap in "\n\t" for sign in ("", "-") for i in range(100)]
    digits = [f"{i:03d}" for i in range(1000)]
    words = pa.array(model.vocabulary, pa.string())
    spaced = [pc.utf8_replace_slice(words, 0, 0, gap) for gap in "\t "]
    pool = pa.concat_arrays([pa.array([*digits, *wholes, ""], pa.string()), *spaced])
    nothing = len(digits) + len(wholes)

    def number(values: Floats, first_whole: int) -> list[Ints]:
        millionths = np.rint(np.clip(values.astype(np.float64), LOG_ZERO, -LOG_ZERO) * 1e6).astype(np.int32)
        size = np.abs(millionths)
        whole, thousandths = size // 1000000, size // 1000
        return [
            first_whole + 100 * (millionths < 0) + whole,
            thousandths - whole * 1000,
            size - thousandths * 1000,
        ]

    def lines(nodes: slice, order: int) -> memoryview:
        first, *others = model.ngrams(nodes, order).T + nothing + 1
        columns = [*number(model.logprobs[nodes], len(digits)), first, *(t + len(words) for t in others)]
        if order < model.order:
            backoffs = model.backoffs[nodes]
            columns += [np.where(backoffs != 0, c, nothing) for c in number(backoffs, len(digits) + 200)]
        pieces = pool.take(np.stack(columns, axis=1, dtype=np.int32).ravel())
        return memoryview(pieces.buffers()[2])

    with writing(path) as file, ThreadPoolExecutor(2) as threads:
        file.write(b"\\data\\" + b"".join(b"\nngram %d=%d" % entry for entry in enumerate(model.sizes, 1)))
        for order, level in enumerate(model.levels, 1):
            file.write(b"\n\n\\%d-grams:" % order)
            # A few blocks are formatted ahead while one is written.
            ahead: deque[Future[memoryview]] = deque()
            for start in range(level.start, level.stop, _LINES_AT_ONCE):
                nodes = slice(start, min(start + _LINES_AT_ONCE, level.stop))
                ahead.append(threads.submit(lines, nodes, order))
                if len(ahead) > 3:
                    file.write(ahead.popleft().result())
            file.writelines(block.result() for block in ahead)
        file.write(b"\n\n\\end\\\n")


class _Entries(NamedTuple):
    lines: Ints
    ngrams: Ints
    logprobs: Floats
    backoffs: Floats


def read_arpa(path: Path) -> Model:
    """Read an ARPA or iARPA file, perhaps compressed, in any order of lines and with tabs or spaces."""
    index: dict[str, int] = defaultdict(count().__next__)
    declared: dict[int, int] = {}
    blocks: dict[int, list[_Entries]] = defaultdict(list)
    interpolated = False
    for heading, line, text in _sections(path):
        if not heading:
            interpolated |= bool(_INTERPOLATED.search(text))
            for opening, name in _OTHER_FORMATS.items():
                if line == 1 and re.match(opening, text.lstrip()):
                    raise UserError(f"{path}: this is not ARPA, but {name}.")
        elif heading == b"data\\":
            declared |= {int(order): int(size) for order, size in _DECLARED.findall(text)}
        elif heading.endswith(b"-grams:"):
            order = int(heading.removesuffix(b"-grams:"))
            if order < 1 or order not in declared:
                raise UserError(f"{path}:{line}: \\data\\ declares no {order}-grams. Mend the header.")
            blocks[order].append(_parse(path, line, text, order, index))
    tables = {n: _Entries(*map(np.concatenate, zip(*blocks.pop(n), strict=True))) for n in sorted(blocks)}
    for order, size in declared.items():
        found = len(tables[order].lines) if order in tables else 0
        if found != size:
            log.warning("%s declares %d %d-grams but holds %d; all were read", path, size, order, found)
    if 1 not in tables or END not in index:
        raise UserError(f"{path}: there is no unigram for {END}. Make the model with sentence ends.")
    return _model(path, list(tables.values()), index, interpolated)


def _sections(path: Path) -> Iterator[tuple[bytes, int, bytes]]:
    """Blocks of text, each with the heading that it stands under and the number of its first line.

    All that comes before the data heading is a comment, even if it shows other headings, as CMU's does.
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
    raise UserError(f"{path}:{line}: the file stops before \\end\\. Copy or make it again.")


def _parse(path: Path, line: int, text: bytes, order: int, index: dict[str, int]) -> _Entries:
    try:
        whole = pa.array([text.decode()], pa.string())
    except UnicodeDecodeError as error:
        place = line + text.count(b"\n", 0, error.start)
        raise UserError(f"{path}:{place}: not UTF-8. Convert the file with iconv.") from error
    trimmed = pc.ascii_trim_whitespace(pc.split_pattern(whole, "\n").flatten())
    used = np.flatnonzero(pc.binary_length(trimmed).to_numpy())
    split = pc.ascii_split_whitespace(trimmed.take(used))
    fields, bounds = split.flatten(), split.offsets.to_numpy()
    lines, firsts, widths = line + used, bounds[:-1], np.diff(bounds)

    def refuse(row: int) -> UserError:
        shown = " ".join(split[row].as_py())
        return UserError(
            f"{path}:{lines[row]}: expected a log probability, {order} token(s) and perhaps a back-off "
            f"weight, but found {shown!r}. Mend the line."
        )

    def numbers(rows: Ints, column: int, highest: float) -> Floats:
        texts = fields.take(firsts[rows] + column)
        try:
            values = texts.cast(pa.float64()).to_numpy()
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
    words = fields.take((firsts[:, None] + np.arange(1, order + 1)).ravel()).dictionary_encode()
    ids = np.fromiter(map(index.__getitem__, words.dictionary.to_pylist()), np.int32)
    ngrams = ids[words.indices.to_numpy()].reshape(-1, order)
    # Some toolkits round a probability of one to a logarithm just above 0.
    return _Entries(lines, ngrams, np.minimum(numbers(np.arange(len(lines)), 0, 1e-3), 0), backoffs)


def _number(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        return np.nan


def _model(path: Path, tables: list[_Entries], index: dict[str, int], interpolated: bool) -> Model:
    start = index[START]
    orphans = np.setdiff1d(np.arange(len(index)), np.append(tables[0].ngrams, start))
    if len(orphans):
        line = min(line for t in tables for line in t.lines[(t.ngrams == orphans[0]).any(axis=1)][:1])
        token = list(index)[orphans[0]]
        raise UserError(f"{path}:{line}: {token!r} is not among the unigrams. Add it there.")
    vocabulary = sorted(index)
    ids = np.argsort([index[word] for word in vocabulary]).astype(np.int32)

    model, nodes = skeleton(vocabulary, [ids[table.ngrams] for table in tables])
    source = np.zeros(len(model.keys), np.int64)
    for table, rows in zip(tables, nodes, strict=True):
        source[rows] = table.lines
        if len(repeated := np.flatnonzero(source[rows] != table.lines)):
            earlier, later = sorted((table.lines[repeated[0]], source[rows[repeated[0]]]))
            raise UserError(f"{path}:{later}: this n-gram is also on line {earlier}. Remove one of them.")
        model.logprobs[rows], model.backoffs[rows] = table.logprobs, table.backoffs
    # <s> is never predicted, though KenLM lists it with probability one.
    model.logprobs[1 + ids[start]] = LOG_ZERO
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
