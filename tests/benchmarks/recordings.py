"""The WER of `transcribe` on a long recording of uneven volume, and the accuracy of `align`.

    python tests/benchmarks/recordings.py exp/demo

The experiment must be one on festvox-ru, and is only read.
"""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import soundfile
from measuring import heading, row
from rapidfuzz.distance import Levenshtein

import morphgrid
from morphgrid.files import own_lines, read_table
from morphgrid.scoring.align import error_counts
from morphgrid.scoring.words import scored_words


def altered(utterances, rate):
    """Yield a description and the samples of each version of the joined utterances."""
    samples = np.concatenate(utterances)
    seconds = np.arange(len(samples)) / rate
    is_late = seconds > seconds[-1] / 2
    is_odd = np.repeat(np.arange(len(utterances)) % 2, list(map(len, utterances)))

    def quieter(decibels):
        return samples * 10 ** (-decibels / 20)

    yield "Unaltered", samples
    yield "The second half 26 dB quieter", quieter(26 * is_late)
    yield "Every other sentence 26 dB quieter", quieter(26 * is_odd)
    yield "A fade of 30 dB", quieter(30 * seconds / seconds[-1])
    clicks = quieter(26)
    clicks[[len(samples) // 3, 2 * len(samples) // 3]] = 0.999
    yield "All 26 dB quieter, with two clicks at full scale", clicks
    yield "A jump of 20 dB every 4 seconds, also within words", quieter(20 * (seconds // 4 % 2))
    noise = np.random.default_rng(0).normal(0, 10 ** (-70 / 20), len(samples))
    yield (
        "The second half 20 dB quieter, with white noise at -70 dBFS throughout",
        quieter(20 * is_late) + noise,
    )


def long_recordings(exp, cell, scratch):
    texts, files = (read_table(exp / "data/test" / name) for name in ("text", "wav.scp"))
    utterances, rates = zip(*(soundfile.read(exp / files[name][0]) for name in texts), strict=True)
    reference = scored_words(" ".join(word for words in texts.values() for word in words))
    heading("Recording", "WER, %")
    for description, samples in altered(utterances, rates[0]):
        soundfile.write(path := scratch / "long.wav", samples, rates[0], "PCM_16")
        (text,) = morphgrid.Experiment(exp).transcribe([path], cell=cell).values()
        errors = error_counts({"long": reference}, {"long": scored_words(text)})["long"]
        row(description, f"{100 * errors / len(reference):.1f}")


def read_ctm(path):
    """Return each utterance's labels, each with its start."""
    found = {}
    for name, _, start, _, label in map(str.split, own_lines(path)):
        found.setdefault(name, []).append((label, float(start)))
    return found


def read_labels(path):
    """Return the phones of an ESPS label file, each with its start. The file gives their ends."""
    ends, _, labels = zip(*(line.split() for line in own_lines(path) if line != "#"), strict=True)
    return [phone for phone in zip(labels, [0, *map(float, ends)], strict=False) if phone[0] != "pau"]


def broad_classes(phones):
    """The two phone sets differ, so all vowels match, and so do consonants with the same first letter."""
    return ["vowel" if label[0].lower() in "aeiouy@" else label[0] for label, _ in phones]


def alignments(exp, cell, scratch):
    morphgrid.Experiment(exp).align(scratch / "times", "ctm", set="test", cell=cell)
    words, phones = (read_ctm(scratch / f"times/{tier}.ctm") for tier in ("words", "phones"))
    label_files = {path.stem: path for path in exp.glob("sources/festvox-ru/**/lab/*.lab")}
    distances = {"A phone": [], "A word": []}
    for name, ours in phones.items():
        theirs, word_starts = read_labels(label_files[name]), {start for _, start in words[name]}
        for a, b, size in Levenshtein.opcodes(
            broad_classes(ours), broad_classes(theirs)
        ).as_matching_blocks():
            for (_, start), (_, other) in zip(ours[a : a + size], theirs[b : b + size], strict=True):
                distances["A phone"].append(distance := round(1000 * abs(start - other)))
                distances["A word"] += [distance] * (start in word_starts)
    heading("Start of", "Median distance", "Within 20 ms", "Within 50 ms")
    for tier, found in distances.items():
        shares = (f"{100 * np.mean(np.array(found) <= limit):.0f} %" for limit in (20, 50))
        row(tier, f"{np.median(found):.0f} ms", *shares)
    print(f"\n{len(distances['A phone']):,} of {sum(map(len, phones.values())):,} phones were paired.")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("exp", type=Path)
    parser.add_argument("--cell", default="tri2.sentencepiece.kn4")
    options = parser.parse_args()
    with TemporaryDirectory() as scratch:
        alignments(options.exp, options.cell, Path(scratch))
        long_recordings(options.exp, options.cell, Path(scratch))


if __name__ == "__main__":
    main()
