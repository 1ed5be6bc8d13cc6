"""Take generated text of growing size from a raw file to the score of a pruned 4-gram.

    python tests/benchmarks/scale.py --work DIR [--data DIR] [--units word,syllable] 5000000 50000000

It prints each task's CPU time and peak memory at each size. The text is one compressed file of paragraphs
that look like Russian, with punctuation, numbers, foreign words, and the test sentences hidden among them.
One tiny acoustic model serves all sizes. DIR needs about 55 bytes for each word of the largest text.
"""

import argparse
import subprocess
import sys
from itertools import islice
from pathlib import Path

import numpy as np
import pyarrow as pa
from measuring import heading, measure, row

from morphgrid.arrays import offsets
from morphgrid.files import read_json, read_table, write_json

RUN = Path(__file__).resolve().parents[2] / "run.sh"
SENTENCES_AT_ONCE = 100_000
# A word's chance falls as 1 / rank up to KNEE, and as rank ** -TAIL from there, so that the vocabulary grows
# as tokens ** (1 / TAIL). These and the shares below give about RusLit's distinct n-grams at RusLit's size.
KNEE, TAIL = 26_000, 1.8
AFTER_ONE_WORD, AFTER_TWO_WORDS = 0.4, 0.12
"""The shares of words that are drawn from the favourite followers of their history."""
UNUSUAL = ["12", "1905 года", "25 рублей", "bonjour", "merci", "и т. д.", "XIX века", "[3]", "А. С."]
UNUSUAL_SHARE = 0.004
"""As in RusLit, a quarter of the words then lie in paragraphs that need the normaliser's rules."""


def scattered(numbers):
    """A number between 0 and 1 for each, which looks random."""
    keys = numbers.astype(np.uint64)
    for _ in range(2):
        keys *= np.uint64(0x9E3779B97F4A7C15)
        keys ^= keys >> np.uint64(32)
    return (keys >> np.uint64(11)) / 2**53


def ranks(uniform):
    """The ranks, from 0, at these quantiles of the words' distribution."""
    head, tail = np.log(KNEE / 2), 1 / (TAIL - 1)
    left = (1 - uniform) * (head + tail)
    beyond = KNEE * np.maximum(left / tail, 1e-9) ** -tail
    return np.where(left > tail, KNEE * np.exp(tail - left), beyond).astype(np.int64).clip(2) - 2


def sentences(chance):
    """The words of many sentences as ranks, and where each sentence begins."""
    lengths = chance.lognormal(2.2, 0.8, SENTENCES_AT_ONCE).astype(int).clip(1, 120)
    starts = offsets(lengths)
    words = np.zeros(starts[-1], np.int64)
    for place in range(lengths.max()):
        at = starts[:-1][lengths > place] + place
        last, earlier = (words[at - back] + 1 if place >= back else 0 * at for back in (1, 2))
        kind, uniform, favourite = chance.random((3, len(at)))
        history = np.where(kind < AFTER_TWO_WORDS, (earlier + 1) * 1_000_003_019 + last, last)
        following = scattered(history * 4099 + (1 - favourite).clip(1e-3) ** -1.2 // 1)
        words[at] = ranks(np.where(kind < AFTER_TWO_WORDS + AFTER_ONE_WORD, following, uniform))
    return words, starts


def generate(path, size, real, hidden):
    """Write about `size` words. The commonest are the `real` ones, and the others join their halves."""
    # Short words move forward, until the mean length is that of running Russian.
    real = [word for _, word in sorted((rank * len(word) ** 2, word) for rank, word in enumerate(real, 2))]
    endings = list(dict.fromkeys(word[-4:] for word in real if len(word) > 6))
    stems = list(dict.fromkeys(word[: len(word) // 2] for word in real if len(word) > 5))
    heads = [*real, *stems, *UNUSUAL]
    short = max(rank for rank, word in enumerate(real[:200], 1) if len(word) < 3)
    marks = ["", " ", ", ", " — ", ". ", "! ", "? ", ".\n"]
    pieces = np.array(
        [one.encode() for one in (*marks, *endings, *heads, *map(str.capitalize, heads))], object
    )
    chance, written, hidden, count = np.random.default_rng(0), 0, iter(hidden), len(hidden)
    with pa.CompressedOutputStream(str(path), "zstd") as file:
        while written < size:
            words, starts = sentences(chance)
            # A sentence does not end in a preposition, which with its full stop would be an abbreviation.
            last = starts[1:] - 1
            words[last] += (words[last] < short) * short
            ending, stem = np.divmod(words - len(real), len(stems))
            head = np.where(words < len(real), words, len(real) + stem)
            ending = np.where(words < len(real), 0, len(marks) + (ending + 31 * stem) % len(endings))
            unusual = np.flatnonzero(chance.random(len(words)) < UNUSUAL_SHARE)
            head[unusual], ending[unusual] = (
                len(heads) - 1 - chance.integers(len(UNUSUAL), size=len(unusual)),
                0,
            )
            head[starts[:-1]] += len(heads)
            mark = chance.choice([1, 2, 3], len(words), p=[0.84, 0.14, 0.02])
            mark[last] = chance.choice([4, 5, 6, 7], len(starts) - 1, p=[0.55, 0.06, 0.06, 0.33])
            table = np.stack([len(marks) + len(endings) + head, ending, mark], axis=1)[: size - written]
            file.write(b"".join(pieces[table.ravel()].tolist()) + b"\n")
            due = count * (written + len(table)) // size - count * written // size
            file.write("".join(f"{' '.join(words)}.\n" for words in islice(hidden, due)).encode())
            written += len(table)


def run(options, source, *stages):
    """Run the recipe on a source of text, and return the wall seconds."""
    parts = {"train": ("ru_0001", "ru_0200"), "dev": ("ru_0673", "ru_0685"), "test": ("ru_0689", "ru_0700")}
    split = {name: {"first": first, "last": last} for name, (first, last) in parts.items()}
    units = {"word": {"kind": "word", "size": options.vocabulary}}
    units |= {kind: {"kind": kind} for kind in options.units if kind != "word"}
    recipe = {
        "language": "ru",
        "speech": {"corpora": {"festvox": {"format": "festvox", "dataset": "festvox-ru", "split": split}}},
        "text": {"sources": {"text": source}},
        "acoustic": {"models": {"mono": {"kind": "mono", "gaussians": 400, "iterations": 10}}},
        "units": {kind: units[kind] for kind in options.units},
        "lms": {"kn4": {"order": 4, "smoothing": "kneser-ney", "prune": options.prune}},
        "decoding": {"beam": 10, "max_active": 800},
        "grid": [{"units": options.units, "lms": "kn4"}],
    }
    write_json(options.work / "recipe.yaml", recipe)
    command = [
        RUN,
        "--recipe",
        options.work / "recipe.yaml",
        "--exp",
        options.work / "exp",
        "--nj",
        options.nj,
    ]
    data = ["--data", options.data] if options.data else []
    return measure([*command, *data, *stages], stdout=sys.stderr, stderr=subprocess.STDOUT)[0]


def usage(exp):
    """Each task's record."""
    folder = exp / ".morphgrid/records"
    records = {
        str(path.relative_to(folder).with_suffix("")): read_json(path) for path in folder.rglob("*.json")
    }
    return dict(sorted(records.items(), key=lambda item: (item[1]["stage"], item[0])))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("sizes", type=int, nargs="+", help="the words of each text")
    parser.add_argument("--work", type=lambda path: Path(path).resolve(), required=True)
    parser.add_argument("--data", type=Path, help="as for run.sh")
    parser.add_argument("--units", type=lambda kinds: kinds.split(","), default=["word"])
    parser.add_argument("--vocabulary", type=int, default=200_000, help="the words that the word unit keeps")
    parser.add_argument("--prune", type=float, default=1e-8)
    parser.add_argument("--nj", type=int, default=2)
    options = parser.parse_args()
    exp, text = options.work / "exp", options.work / "text.txt.zst"

    run(options, {"format": "fortunes", "dataset": "fortunes-ru"}, "--stop-stage", 4)
    real = list(read_table(exp / "text/all/words.txt"))
    hidden = list(read_table(exp / "data/test/text").values())
    before, columns, totals = usage(exp), [], []
    for size in options.sizes:
        generate(text, size, real, hidden)
        wall = run(options, {"path": str(text)})
        columns.append({name: own for name, own in usage(exp).items() if own != before.get(name)})
        summary = read_json(exp / "text/all/summary.json")
        if summary["leaks"] < len(hidden):
            sys.exit(f"Only {summary['leaks']} of the {len(hidden)} hidden test sentences were removed.")
        totals.append((summary, wall))

    heading("Task: CPU s, peak MB", *(f"{size / 1e6:g} M words" for size in options.sizes))
    for name in columns[-1]:
        row(name, *(f"{own[name]['cpu_seconds']:.1f}, {own[name]['peak_megabytes']}" for own in columns))
    row("All, CPU s", *(f"{sum(one['cpu_seconds'] for one in own.values()):.0f}" for own in columns))
    row("All, wall s", *(f"{wall:.0f}" for _, wall in totals))
    for key in "words", "types":
        row(f"The text's {key}", *(f"{summary[key]:,}" for summary, _ in totals))


if __name__ == "__main__":
    main()
