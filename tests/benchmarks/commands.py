"""Time every command and the Python API, on a small input and on a large one.

    python tests/benchmarks/commands.py EXP [--data DIR] [--only PATTERN] [--sizes small] [--jiwer DIR]

Source path.sh first. EXP is a finished run of the recipe `benchmark`, which is only read. The inputs come
from its text and speech, and from the data set `ud` in --data. The table gives the least CPU time of a few
runs for a small input, and one run for a large one. --jiwer names a folder that pip installed jiwer into,
and adds its WER alone as a row.
"""

import argparse
import os
import random
import re
import shlex
import shutil
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from contextlib import chdir
from itertools import islice
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

from measuring import heading, measure, row

from morphgrid.corpora import datasets
from morphgrid.corpora.archives import unpack
from morphgrid.files import own_lines, read_lines, write_lines
from morphgrid.resources import ROOT

SIZES = ("small", "large")
REPEATS = {"small": 3, "large": 1}
TEXT_LINES = {"small": 1, "large": 10_000}
LM_LINES = {"small": 1, "large": 100_000}
UTTERANCES = {"small": 1, "large": 20_000}
CORPUS_FILES = {"small": 30, "large": 5_000}
RECORDINGS = {"small": 1, "large": 20}
TAGGED = {"small": 20, "large": 1_000}

TEXT, LM_TEXT = ("1 sentence", "10,000 sentences"), ("1 sentence", "100,000 sentences")
SCORED, CORPUS = ("1 utterance", "20,000 utterances"), ("30 files", "5,000 files")
HEARD, TREEBANK = ("1 recording", "20 recordings"), ("20 sentences", "1,000 sentences")
# A row's name, its inputs (None if it has no such size), and its arguments to morphgrid or to Python.
COMMANDS = [
    ("--version", ("", None), "--version"),
    ("run --dry-run", ("`demo`", "`ru_subwords`"), "run --dry-run --recipe {recipe} --data {data} --exp new"),
    ("init", CORPUS, "init calls --language ru"),
    ("validate", CORPUS, "validate --recipe calls.yaml --out left_out.tsv"),
    ("normalize", ("1 sentence", "1 MB of prose"), "normalize raw.txt --language ru"),
    ("g2p", TEXT, "g2p text.txt --language ru"),
    *(
        (f"segment --unit {unit}", TEXT, f"segment text.txt --language ru --unit {unit}")
        for unit in ("syllable", "morpheme", "sentencepiece", "morfessor")
    ),
    ("tag", TEXT, "tag text.txt --language ru"),
    ("compare-corpora", TREEBANK, "compare-corpora dev.conllu test.conllu"),
    ("evaluate-taggers", TREEBANK, "evaluate-taggers --language ru --train dev.conllu --test test.conllu"),
    ("lm train", LM_TEXT, "lm train lm.txt lm.arpa"),
    ("lm ppl", LM_TEXT, "lm ppl lm.arpa text.txt"),
    ("lm mix", LM_TEXT, "lm mix lm.arpa other.arpa mixed.arpa --held-out text.txt"),
    ("lm prune", LM_TEXT, "lm prune lm.arpa pruned.arpa --threshold 1e-6"),
    ("score", SCORED, "score ref hyp"),
    ("score, ids like call7/audio", SCORED, "score calls.ref calls.hyp"),
    ("score, two systems", SCORED, "score ref hyp hyp2"),
    ("score --language ru", SCORED, "score ref written.hyp --language ru"),
    ("transcribe", HEARD, "transcribe --exp {exp} {audio}"),
    ("transcribe --ctm", HEARD, "transcribe --exp {exp} --ctm {audio}"),
    ("align", ("40 utterances", "620 utterances"), "align --exp {exp} --format ctm {subset} out"),
    ("nbest", (None, "80 utterances"), "nbest --exp {exp} out"),
    ("export", (None, "the best cell"), "export --exp {exp} out"),
]
CALLS = [
    ("import morphgrid", ("", None), "pass"),
    ("morphgrid.normalize", ("1 sentence", "1 MB of prose"), "morphgrid.normalize(text('raw.txt'), 'ru')"),
    ("morphgrid.score", SCORED, "morphgrid.score(table('ref'), table('hyp'))"),
    ("Experiment.results", ("3 cells", None), "morphgrid.Experiment({exp!r}).results"),
    ("Experiment.nbest", (None, "80 utterances"), "morphgrid.Experiment({exp!r}).nbest()"),
    ("Experiment.transcribe", HEARD, "morphgrid.Experiment({exp!r}).transcribe({audio!r})"),
]
READERS = """
text = lambda name: open(name, encoding="utf-8").read()
table = lambda name: dict(line.partition(" ")[::2] for line in text(name).splitlines())
"""
JIWER = "ref, hyp = table('ref'), table('hyp'); jiwer.wer(list(ref.values()), [hyp[name] for name in ref])"


def write_inputs(arguments, size):
    write_texts(arguments.exp, size)
    write_corpus(arguments.exp, size)
    write_treebanks(arguments.data, size)


def write_texts(exp, size):
    """The end of the text, and the last of the raw files."""
    sentences = list(own_lines(exp / "text/all/sentences.txt"))[::-1]
    usual = (line for line in sentences if 4 <= len(line.split()) <= 30)
    write_lines(Path("text.txt"), chosen := list(islice(usual, TEXT_LINES[size])))
    write_lines(Path("lm.txt"), islice(usual, LM_LINES[size]))
    write_transcripts(list(islice(usual, UTTERANCES[size])))
    raw = [f"{chosen[0].capitalize()}, 25 мая 1999 г."]
    books = iter(sorted((exp / "sources/ruslit/files/prose").rglob("*.txt"), reverse=True))
    while size == "large" and len("".join(raw).encode()) < 1_000_000:
        raw += read_lines(next(books), ["cp1251"])
    Path("raw.txt").write_text("\n".join(raw).encode()[:1_000_000].decode(errors="ignore"), encoding="utf-8")
    for text, model in {"text.txt": "other.arpa", "lm.txt": "lm.arpa"}.items():
        measure([sys.executable, "-m", "morphgrid", "lm", "train", text, model])


def write_transcripts(sentences):
    """Each hypothesis has about 18 % substitutions, 4 % deletions and 3 % insertions."""
    rng, words = random.Random(0), " ".join(sentences).split()

    def recognised(sentence):
        kept = [
            rng.choice(words) if rng.random() < 0.18 else w for w in sentence.split() if rng.random() > 0.04
        ]
        return " ".join(f"{word} {rng.choice(words)}" if rng.random() < 0.03 else word for word in kept)

    first, second = ([recognised(sentence) for sentence in sentences] for _ in range(2))
    for file, (name, texts) in {
        "ref": ("u{}", sentences),
        "hyp": ("u{}", first),
        "hyp2": ("u{}", second),
        "written.hyp": ("u{}", [f"{text.capitalize()}." for text in first]),
        "calls.ref": ("call{}/audio", sentences),
        "calls.hyp": ("/data/call{}/audio.wav", first),
    }.items():
        write_lines(Path(file), (f"{name.format(number)} {text}" for number, text in enumerate(texts)))


def write_corpus(exp, size):
    """A folder for each call, with a second of speech in audio.wav and two words in audio.txt."""
    import numpy as np
    import soundfile

    rng, words = np.random.default_rng(0), [line.split()[0] for line in own_lines(exp / "text/all/words.txt")]
    speech = np.concatenate([soundfile.read(path)[0] for path in sorted((exp / "data/dev/wav").iterdir())])
    for number, start in enumerate(rng.choice(len(speech) - 16000, CORPUS_FILES[size], replace=False)):
        write_lines(Path(f"calls/call{number}/audio.txt"), [f"{words[100 + number]} {words[-1 - number]}"])
        soundfile.write(f"calls/call{number}/audio.wav", speech[start : start + 16000], 16000)
    measure([sys.executable, "-m", "morphgrid", "init", "calls", "--language", "ru", "--out", "calls.yaml"])


def write_treebanks(data, size):
    folder = datasets.find("ud", data) or sys.exit(f"{data} lacks the data set ud.")
    if folder.is_file():
        unpack(folder, folder := Path("ud"))
    for subset in ("dev", "test"):
        sentences = (
            next(folder.rglob(f"ru_taiga-ud-{subset}.conllu")).read_text(encoding="utf-8").split("\n\n")
        )
        write_lines(Path(f"{subset}.conllu"), (f"{own}\n" for own in sentences[: TAGGED[size]]))


def cases(arguments, size):
    """Yield each row's name, its inputs, and its command for this size."""
    exp, is_small = str(arguments.exp), size == "small"
    audio = list(map(str, sorted((arguments.exp / "data/test/wav").iterdir())[: RECORDINGS[size]]))
    values = {
        "exp": shlex.quote(exp),
        "data": shlex.quote(str(arguments.data)),
        "audio": shlex.join(audio),
        "recipe": "demo" if is_small else "ru_subwords",
        "subset": "--set dev" * is_small,
    }
    for name, inputs, options in COMMANDS:
        yield name, inputs, [sys.executable, "-m", "morphgrid", *shlex.split(options.format(**values))]
    for name, inputs, call in CALLS:
        yield (
            name,
            inputs,
            [sys.executable, "-c", f"import morphgrid{READERS}{call.format(exp=exp, audio=audio)}"],
        )
    if arguments.jiwer:
        opening = f"import sys; sys.path.insert(0, {str(arguments.jiwer)!r}); import jiwer"
        yield "jiwer.wer", SCORED, [sys.executable, "-c", opening + READERS + JIWER]


def timed(command):
    """CPU seconds and peak megabytes."""
    _, seconds, megabytes = measure(command, stdout=subprocess.DEVNULL)
    if (out := Path("out")).exists():
        (shutil.rmtree if out.is_dir() else os.remove)(out)
    return seconds, megabytes


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    absolute = {"type": lambda text: Path(text).resolve()}
    parser.add_argument("exp", **absolute)
    parser.add_argument("--data", default=ROOT / "downloads", **absolute)
    parser.add_argument("--only", default="", help="a regular expression for the rows' names")
    parser.add_argument("--sizes", nargs="+", choices=SIZES, default=SIZES)
    parser.add_argument("--jiwer", **absolute)
    arguments, table = parser.parse_args(), {}
    for size in arguments.sizes:
        with TemporaryDirectory() as scratch, chdir(scratch):
            # A command's peak starts at this process's own, so another one makes the inputs.
            with ProcessPoolExecutor(1, get_context("fork")) as pool:
                pool.submit(write_inputs, arguments, size).result()
            for name, inputs, command in cases(arguments, size):
                if (given := inputs[SIZES.index(size)]) is not None and re.search(arguments.only, name):
                    seconds, megabytes = min(timed(command) for _ in range(REPEATS[size]))
                    table.setdefault(name, {})[size] = given, f"{seconds:.2f}", f"{megabytes:.0f}"
                    print(f"{name}, {size}: {seconds:.2f} s", file=sys.stderr)
    heading(
        "Call", *(cell for size in arguments.sizes for cell in (f"{size.title()} input", "CPU s", "Peak MB"))
    )
    for name, _, _ in cases(arguments, "small"):
        if name in table:
            row(f"`{name}`", *(cell for size in arguments.sizes for cell in table[name].get(size, [""] * 3)))


if __name__ == "__main__":
    main()
