"""Compare the n-gram toolkit with SRILM and KenLM, which you build yourself.

    python tests/benchmarks/ngram.py agreement --peers BIN TEXT
    python tests/benchmarks/ngram.py speed --peers BIN [--generated 600000,6000000,60000000] [TEXT]
    python tests/benchmarks/ngram.py commands [--generated 15,6000000] [TEXT]

BIN holds ngram-count, ngram and lmplz. TEXT has one tokenised sentence a line.
All print a Markdown table; `agreement` fails if a perplexity differs by more than 0.1 %.
"""

import argparse
import logging
import os
import re
import subprocess
import sys
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from measuring import heading, measure, row

from morphgrid.errors import UserError
from morphgrid.files import read_lines, write_lines
from morphgrid.ngram.arpa import read_arpa, write_arpa
from morphgrid.ngram.corpus import Corpus
from morphgrid.ngram.counts import count
from morphgrid.ngram.estimate import estimate
from morphgrid.ngram.mix import mix
from morphgrid.ngram.names import SMOOTHINGS
from morphgrid.ngram.perplexity import perplexity
from morphgrid.ngram.prune import prune
from morphgrid.ngram.srilm import estimate_with_srilm, srilm_options

LM = [sys.executable, "-m", "morphgrid", "lm"]
COMMANDS = [
    "train TEXT a.arpa",
    "train --order 4 --prune 1e-7 TEXT b.arpa",
    "ppl a.arpa HELD",
    "prune --threshold 1e-7 a.arpa c.arpa",
    "mix --held-out HELD a.arpa b.arpa d.arpa",
]
UNITS = {
    "words": lambda word: [word],
    "syllables": lambda word: re.findall(r"[^аеёиоуыэюяaeiouy]*[аеёиоуыэюяaeiouy]|.+", word),
    "letters": list,
    # A small closed set, as tags are.
    "endings": lambda word: [word[-1]],
}


def ngram(*options):
    return subprocess.run(["ngram", *map(str, options)], check=True, capture_output=True, text=True).stdout


def pairs(train, scratch, orders):
    """Yields a kind of model, its settings, our model, and SRILM's (None where SRILM refuses)."""
    text, first, second, result = (scratch / name for name in ("train", "a.arpa", "b.arpa", "out.arpa"))
    write_lines(text, map(" ".join, train))
    corpus = Corpus.from_sentences(train)
    most = corpus.vocabulary[: len(corpus.vocabulary) * 4 // 5]
    variants = {"plain": ((), None), "cut-offs": ((1, 2, 2, 3), None), "fixed vocabulary": ((), most)}
    for variant, (cutoffs, entries) in variants.items():
        for smoothing in (name for name in SMOOTHINGS if name != "linear"):
            # Entries that the text lacks are where witten-bell-backoff departs from SRILM on purpose.
            lacking = [] if smoothing == "witten-bell-backoff" else ["unseen", "unheard"]
            vocabulary = entries and entries + lacking
            counts = count(corpus, max(orders), vocabulary)
            for order in orders:
                try:
                    theirs = estimate_with_srilm(text, order, smoothing, cutoffs, vocabulary)
                except UserError:
                    theirs = None
                yield variant, f"{smoothing} {order}", estimate(counts, smoothing, order, cutoffs), theirs
    halves = [count(Corpus.from_sentences(half), max(orders)) for half in (train[::2], train[1::2])]
    for smoothing in "kneser-ney", "good-turing", "witten-bell":
        for order in orders:
            a, b = (estimate(half, smoothing, order) for half in halves)
            write_arpa(a, first)
            write_arpa(b, second)
            ngram("-order", order, "-lm", first, "-prune", 1e-6, "-write-lm", result)
            yield "pruned", f"{smoothing} {order}", prune(a, 1e-6), read_arpa(result)
            ngram("-order", order, "-lm", first, "-mix-lm", second, "-lambda", 0.7, "-write-lm", result)
            yield "mixed", f"{smoothing} {order}", mix([a, b], [0.7, 0.3]), read_arpa(result)


def agreement(arguments, scratch):
    logging.disable(logging.WARNING)
    sentences = [line.split() for line in read_lines(arguments.text) if line.strip()]
    heading(
        "Unit", "Models", "Compared", "SRILM refused or gave zeros", "Over 0.1 %", "Largest difference", "At"
    )
    failures = 0
    for unit in arguments.units.split(","):
        spelled = ([piece for word in words for piece in UNITS[unit](word)] for words in sentences)
        test, train, tokens = list(islice(spelled, 300)), [], 0
        for sentence in spelled:
            train.append(sentence)
            if (tokens := tokens + len(sentence)) >= arguments.tokens:
                break
        test = Corpus.from_sentences(test)
        gaps = {}
        for kind, settings, ours, theirs in pairs(train, scratch, arguments.orders):
            gap = None
            # Where Good-Turing has no estimate at all, SRILM leaves nothing for unseen n-grams.
            if theirs and np.nanmin(theirs.score_corpus(test)) > -90:
                gap = abs(perplexity(ours, test).perplexity / perplexity(theirs, test).perplexity - 1)
            gaps.setdefault(kind, {})[settings] = gap
            if gap and gap > 1e-3:
                print(f"{unit}, {kind}, {settings}: {100 * gap:.3f} %", file=sys.stderr)
        for kind, every in gaps.items():
            found = {settings: gap for settings, gap in every.items() if gap is not None}
            worst, over = max(found, key=found.get), sum(gap > 1e-3 for gap in found.values())
            row(unit, kind, len(found), len(every) - len(found), over, f"{100 * found[worst]:.4f} %", worst)
            failures += over
    return int(failures > 0)


def generate(path, tokens):
    """Sentences of 15 words with Zipf's frequencies, half of them tied to the word before."""
    random = np.random.default_rng(0)
    size = int(40 * tokens**0.57)
    words = np.array([f"слово{i}" for i in range(size)], object)
    with path.open("w", encoding="utf-8") as file:
        for done in range(0, tokens, 150_000):
            ids = (size ** random.random((min(150_000, tokens - done) // 15, 15))).astype(np.int64) - 1
            for place in range(1, 15):
                tied = random.random(len(ids)) < 0.5
                ids[tied, place] = (ids[tied, place - 1] * 7 + ids[tied, place] % 3) % min(size, 1000)
            file.writelines(" ".join(sentence) + "\n" for sentence in words[ids].tolist())


def texts(arguments, scratch):
    """Yields each text with its number of tokens."""
    for text in filter(None, [arguments.text]):
        yield text, sum(len(line.split()) for line in read_lines(text))
    for tokens in arguments.generated:
        generate(scratch / f"generated-{tokens}", tokens)
        yield scratch / f"generated-{tokens}", tokens


def speed(arguments, scratch):
    heading("Text", "Tokens", "Tool", "N-grams", "Wall s", "CPU s", "Peak MB")
    out, ratios = scratch / "lm.arpa", []
    for text, tokens in texts(arguments, scratch):
        lmplz = ["lmplz", "-o3", "--discount_fallback", "-T", scratch, "--text", text, "--arpa", out]
        every = {
            "morphgrid": [*LM, "train", text, out],
            # By default lmplz takes 80 % of the memory, and clearing that is slower than merging on disk.
            **{f"lmplz -S {size}": [*lmplz, "-S", size] for size in arguments.lmplz_memory.split(",")},
            "srilm": ["ngram-count", *srilm_options(3, "kneser-ney"), "-text", text, "-lm", out],
        }
        runs, ngrams = {tool: [] for tool in every if tool.split()[0] in arguments.tools.split(",")}, {}
        # The tools take turns, so that a busy minute slows them all.
        for tool in list(runs) * arguments.repeats:
            out.unlink(missing_ok=True)
            runs[tool].append(measure(every[tool]))
            with out.open("rb") as file:
                ngrams[tool] = sum(map(int, re.findall(rb"ngram \d+=(\d+)", file.read(200))))
        medians = {tool: np.median(measured, axis=0) for tool, measured in runs.items()}
        for tool, (wall, cpu, peak) in medians.items():
            row(
                text.name,
                f"{tokens:,}",
                tool,
                f"{ngrams[tool]:,}",
                f"{wall:.1f}",
                f"{cpu:.1f}",
                f"{peak:.0f}",
            )
        theirs = [figures[0] for tool, figures in medians.items() if tool.startswith("lmplz")]
        if theirs and "morphgrid" in medians:
            ratios.append(
                f"{text.name}: {medians['morphgrid'][0] / min(theirs):.2f} of the fastest lmplz's wall time"
            )
    print("", *ratios, sep="\n")
    return 0


def each_command(arguments, scratch):
    heading("Text", "Tokens", "Command", "Wall s", "CPU s", "Peak MB")
    for text, tokens in texts(arguments, scratch):
        write_lines(scratch / "HELD", islice(read_lines(text), 20_000))
        (scratch / "TEXT").unlink(missing_ok=True)
        (scratch / "TEXT").symlink_to(text.resolve())
        for command in COMMANDS:
            options = {"cwd": scratch, "stdout": subprocess.DEVNULL}
            runs = [measure([*LM, *command.split()], **options) for _ in range(arguments.repeats)]
            wall, cpu, peak = np.median(runs, axis=0)
            row(text.name, f"{tokens:,}", f"`lm {command}`", f"{wall:.2f}", f"{cpu:.2f}", f"{peak:.0f}")
    return 0


def integers(text):
    return [int(part) for part in text.split(",")]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    commands = parser.add_subparsers(required=True)
    right, fast = commands.add_parser("agreement"), commands.add_parser("speed")
    right.add_argument("text", type=Path)
    right.add_argument("--tokens", type=int, default=30_000, help="training tokens of each unit")
    right.add_argument("--orders", type=integers, default=[1, 2, 3, 4, 6, 10])
    right.add_argument("--units", default=",".join(UNITS))
    fast.add_argument("--tools", default="morphgrid,lmplz,srilm")
    fast.add_argument("--lmplz-memory", default="100M,400M,1G", help="each is tried as its -S")
    each = commands.add_parser("commands")
    for command in fast, each:
        command.add_argument("text", type=Path, nargs="?")
        command.add_argument("--generated", type=integers, default=[], help="texts to generate, in tokens")
        command.add_argument("--repeats", type=int, default=1, help="the median is shown")
    for command in right, fast:
        command.add_argument("--peers", type=Path, required=True, help="the folder of the peers' programs")
    for command, run in (right, agreement), (fast, speed), (each, each_command):
        command.set_defaults(run=run)
    arguments = parser.parse_args()
    if "peers" in arguments:
        os.environ["PATH"] = f"{arguments.peers.resolve()}{os.pathsep}{os.environ['PATH']}"
    with TemporaryDirectory() as scratch:
        return arguments.run(arguments, Path(scratch))


if __name__ == "__main__":
    sys.exit(main())
