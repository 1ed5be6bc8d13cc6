"""The recipe `benchmark` as it is usually wired: Kaldi's own scripts, with their defaults, and SRILM.

It starts from morphgrid's prepared speech and text. Units are marked on the right and pronounced by letter
rules, a pruned bigram builds the graph, the full model rescores, and dev chooses the LM weight.

It saves what a careful user would: OpenBLAS has one thread, the diagnostics are off, files are compressed
lightly and the full models not at all, the last alignments of one model start the next, and monophones and
SentencePiece learn from samples of the same sizes as ours.
"""

import os
import re
import shlex
import shutil
import sys
import time
from collections import Counter
from contextlib import contextmanager
from itertools import chain
from pathlib import Path

import sentencepiece
from measuring import measure

from morphgrid.files import own_lines, read_table, write_lines, write_table
from morphgrid.scoring.align import error_counts

MONOPHONE_UTTERANCES = 90
"""About 15 minutes."""
SAMPLE_WORDS = 800_000
ORDERS = {"word": 3, "syllable": 4, "sentencepiece": 4}
VOWELS = dict(zip("аоуыэяюие", "aouyeauie", strict=True))
CONSONANTS = dict(zip("бвгдзклмнпрстфх", "bvgdzklmnprstfh", strict=True))
UNPAIRED = {"ж": "zh", "ш": "sh", "ц": "c", "ч": "ch", "щ": "sch", "й": "j"}


def sound(letters):
    phones = []
    for before, letter, after in zip(" " + letters, letters, letters[1:] + " ", strict=False):
        if letter in CONSONANTS:
            phones.append(CONSONANTS[letter] * (2 if after in "ьяюие" else 1))
        elif letter in VOWELS:
            glide = letter in "яюе" and before not in CONSONANTS | UNPAIRED
            phones += ["j"] * glide + [VOWELS[letter]]
        elif letter in UNPAIRED:
            phones.append(UNPAIRED[letter])
    return phones


def marked(pieces):
    """A piece without phones joins the one before it."""
    joined = []
    for piece in filter(None, pieces):
        if joined and not (sound(piece) and sound(joined[-1])):
            joined[-1] += piece
        else:
            joined.append(piece)
    return [f"{piece}@@" for piece in joined[:-1]] + joined[-1:]


def segment(unit, text, jobs):
    lines = list(own_lines(text))
    counts = Counter(chain.from_iterable(map(str.split, lines)))
    if unit == "sentencepiece":
        sentencepiece.SentencePieceTrainer.train(
            input=text,
            input_sentence_size=SAMPLE_WORDS * len(lines) // counts.total(),
            model_prefix=unit,
            vocab_size=16000,
            character_coverage=1.0,
            num_threads=jobs,
        )
        model = sentencepiece.SentencePieceProcessor(f"{unit}.model")
        cuts = ([piece.lstrip("▁") for piece in cut] for cut in model.encode(list(counts), out_type=str))
    elif unit == "syllable":
        vowel = f"[{''.join(VOWELS)}]"
        cuts = (re.findall(f".*?{vowel}(?=.*{vowel})|.+", word) for word in counts)
    else:
        cuts = ([word] for word in counts)
    tokens = {word: " ".join(marked(cut)) for word, cut in zip(counts, cuts, strict=True)}
    write_lines(Path(f"{unit}.txt"), (" ".join(map(tokens.__getitem__, line.split())) for line in lines))
    write_lines(Path(f"{unit}.tokens"), set(" ".join(tokens.values()).split()))


class Stock:
    def __init__(self, folder, kaldi, srilm, exp, jobs):
        """`kaldi` is a checkout, and `srilm` the folder of ngram-count."""
        self.folder, self.exp, self.jobs = folder, exp, jobs
        self.cpu, self.peak, self.wer, self.one_more = Counter(), Counter(), {}, Counter()
        self.environment = os.environ | {
            "PATH": f"{folder}/utils:{srilm}:{os.environ['PATH']}",
            "LC_ALL": "C",
            "OPENBLAS_NUM_THREADS": "1",
            "GZIP": "-1",
        }
        for name in ("steps", "utils"):
            shutil.copytree(kaldi / "egs/wsj/s5" / name, folder / name, symlinks=True)
        # The option's name in OpenFst 1.8.
        script = folder / "steps/lmrescore_const_arpa.sh"
        script.write_bytes(script.read_bytes().replace(b"--project_output=true", b"--project_type=output"))
        script = folder / "utils/build_const_arpa_lm.sh"
        script.write_bytes(script.read_bytes().replace(b"gunzip -c", b"cat"))
        for name in ("alignments", "lats"):
            (folder / f"steps/diagnostic/analyze_{name}.sh").write_bytes(b"#!/bin/sh\n")
        write_lines(folder / "path.sh", [])
        write_lines(folder / "conf/mfcc.conf", ["--use-energy=false"])

    def run(self):
        self.acoustic_model()
        for unit, order in ORDERS.items():
            self.units(unit)
            self.cell(unit, order)

    def shell(self, stage, command):
        with (self.folder / "log").open("ab") as log:
            options = {"cwd": self.folder, "env": self.environment, "stdout": log, "stderr": log}
            _, cpu, peak = measure(["bash", "-eo", "pipefail", "-c", command], **options)
            log.write(f"{cpu:.1f} CPU s: {command}\n".encode())
        self.cpu[stage] += cpu
        self.peak[stage] = max(self.peak[stage], peak)
        return cpu

    @contextmanager
    def own_time(self, stage):
        begun = time.process_time()
        yield
        self.cpu[stage] += time.process_time() - begun

    def acoustic_model(self):
        nj = f"--nj {self.jobs}"
        for name in ("train", "dev", "test"):
            source, data = self.exp / "data" / name, self.folder / "data" / name
            audio = read_table(source / "wav.scp")
            write_table(data / "wav.scp", {key: [str(self.exp / path)] for key, (path,) in audio.items()})
            # The scripts split by speaker, so every ten recordings pass for one.
            write_table(data / "utt2spk", {key: [key[:6]] for key in audio})
            shutil.copy(source / "text", data)
            self.shell(
                3,
                f"utils/fix_data_dir.sh data/{name}; steps/make_mfcc.sh {nj} data/{name};"
                f"steps/compute_cmvn_stats.sh data/{name}",
            )
        words = {word for line in read_table(self.folder / "data/train/text").values() for word in line}
        self.lang(4, "train", words, "utils/prepare_lang.sh")
        train = "data/train lang/train"
        self.shell(
            4,
            f"utils/subset_data_dir.sh data/train {MONOPHONE_UTTERANCES} data/sample;"
            f"steps/train_mono.sh {nj} data/sample lang/train mono;"
            f"steps/align_si.sh {nj} {train} mono mono_ali;"
            f"steps/train_deltas.sh 1000 8000 {train} mono_ali tri1;"
            f"steps/train_lda_mllt.sh 1200 10000 {train} tri1 tri2",
        )

    def lang(self, stage, name, tokens, script):
        folder = self.folder / "dict" / name
        phones = {*VOWELS.values(), *UNPAIRED.values(), *(c * n for c in CONSONANTS.values() for n in (1, 2))}
        with self.own_time(stage):
            lexicon = {token: heard for token in tokens if (heard := sound(token.removesuffix("@@")))}
            write_table(folder / "lexicon.txt", lexicon | {"<unk>": ["SPN"]})
        write_lines(folder / "nonsilence_phones.txt", sorted(phones))
        write_lines(folder / "silence_phones.txt", ["SIL", "SPN"])
        write_lines(folder / "optional_silence.txt", ["SIL"])
        write_lines(folder / "extra_questions.txt", [])
        self.shell(stage, f"{script} dict/{name} '<unk>' dict/{name}/work lang/{name}")

    def units(self, unit):
        """In a process of its own, since every later command would inherit this one's peak memory."""
        text = self.exp / "text/all/sentences.txt"
        self.shell(5, shlex.join([sys.executable, __file__, unit, str(text), str(self.jobs)]))
        script = "utils/prepare_lang.sh" if unit == "word" else "utils/subword/prepare_lang_subword.sh"
        self.lang(5, unit, own_lines(self.folder / f"{unit}.tokens"), script)

    def cell(self, unit, order):
        count = f"ngram-count -text {unit}.txt -kndiscount -interpolate -gt3min 1 -gt4min 1"
        self.shell(6, f"{count} -order 2 -prune 1e-6 -lm {unit}.small.gz")
        self.shell(
            7,
            f"utils/format_lm.sh lang/{unit} {unit}.small.gz dict/{unit}/lexicon.txt lang/{unit}_small;"
            f"utils/mkgraph.sh lang/{unit}_small tri2 graph/{unit}",
        )
        for name in ("dev", "test"):
            options = f"--nj {self.jobs} --acwt 0.06 --skip-scoring true"
            self.shell(8, f"steps/decode.sh {options} graph/{unit} data/{name} tri2/{unit}_{name}")

        before = self.cpu.total()
        self.shell(6, f"{count} -order {order} -lm {unit}.arpa")
        self.shell(9, f"utils/build_const_arpa_lm.sh {unit}.arpa lang/{unit} lang/{unit}_full")
        for name in ("dev", "test"):
            self.shell(
                9,
                f"steps/lmrescore_const_arpa.sh --skip-scoring true lang/{unit}_small lang/{unit}_full "
                f"data/{name} tri2/{unit}_{name} tri2/{unit}_{name}_full",
            )
        self.symbols = list(read_table(self.folder / "lang" / unit / "words.txt"))
        rates = {weight: self.score(unit, "dev", weight) for weight in range(14, 31)}
        while (best := min(rates, key=rates.get)) == max(rates):
            rates[best + 1] = self.score(unit, "dev", best + 1)
        self.wer[unit] = self.score(unit, "test", best)
        self.one_more[unit] = self.cpu.total() - before

    def score(self, unit, name, weight):
        found = f"tri2/{unit}_{name}_full"
        self.shell(
            10, f"gzip -dc {found}/lat.*.gz | lattice-best-path --lm-scale={weight} ark:- ark,t:{found}/best"
        )
        heard = {
            key: re.sub("@@( |$)", "", " ".join(self.symbols[int(number)] for number in numbers)).split()
            for key, numbers in read_table(self.folder / found / "best").items()
        }
        said = read_table(self.folder / "data" / name / "text")
        return 100 * sum(error_counts(said, heard).values()) / sum(map(len, said.values()))


if __name__ == "__main__":
    segment(sys.argv[1], Path(sys.argv[2]), int(sys.argv[3]))
