"""Time training and decoding on the demo's speech, repeated to so many hours.

    python tests/benchmarks/speech.py [--data DIR] WORK HOURS...

Each copy of the training set has a slightly different speed, and passes for another speaker. The test set is
repeated a tenth as often. The acoustic models are those of the recipe `benchmark`.
WORK takes 0.3 GB an hour while a size runs.
"""

import argparse
import shutil
import sys
from pathlib import Path

import soundfile
import yaml
from measuring import heading, measure, row

from morphgrid.experiment.folder import ExperimentFolder
from morphgrid.files import read_table, write_lines, write_table
from morphgrid.resources import ROOT

TRAINING_HOURS = 80 / 60
TASKS = (
    "data",
    "lexicon/train",
    "features/train",
    "am/mono",
    "am/tri1",
    "am/tri2",
    "graph/tri2.syllable",
    "decode/tri2.syllable/test",
    "rescore/tri2.syllable.kn4/test",
    "report",
)


def run(arguments, recipe, exp, *options):
    command = [ROOT / "run.sh", "--recipe", recipe, "--exp", exp, "--data", arguments.data, *options]
    return measure(command, stdout=sys.stderr, stderr=None)


def repeat(demo, subset, copies, folder):
    """Write a Kaldi data directory of copies of one of the demo's sets."""
    text = read_table(demo / "data" / subset / "text")
    names = {f"{subset}{n:03}-{key}": key for n in range(copies) for key in text}
    write_table(folder / "text", {name: text[key] for name, key in names.items()})
    write_table(folder / "wav.scp", {name: [f"{subset}/{name}.wav"] for name in names})
    write_table(folder / "utt2spk", {name: [name.partition("-")[0]] for name in names})
    for n, (name, key) in enumerate(names.items()):
        samples, rate = soundfile.read(demo / "data" / subset / f"wav/{key}.wav", dtype="int16")
        soundfile.write(folder / f"{name}.wav", samples, rate + 20 * (n // len(text) - copies // 2))


def records(arguments, hours):
    work, copies = arguments.work / f"{hours:g}", round(hours / TRAINING_HOURS)
    for subset, times in {"train": copies, "dev": 1, "test": copies // 10 or 1}.items():
        repeat(arguments.work / "demo", subset, times, work / "corpus" / subset)
    recipe = {
        "extends": "benchmark",
        "speech": {"corpora": {"festvox": None, "copies": {"format": "kaldi", "path": "corpus"}}},
        "text": {"sources": {"ruslit": None, "fortunes": {"format": "fortunes", "dataset": "fortunes-ru"}}},
        "grid": [{"units": "syllable", "lms": "kn4"}],
    }
    write_lines(work / "recipe.yaml", [yaml.safe_dump(recipe)])
    cpu = run(arguments, work / "recipe.yaml", work / "exp", "--stop-stage", "1")[1]
    shutil.rmtree(work / "corpus")
    cpu += run(arguments, work / "recipe.yaml", work / "exp", "--stage", "2")[1]
    found = {name: ExperimentFolder(work / "exp").record(name) for name in TASKS}
    shutil.rmtree(work)
    return found, cpu


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("work", type=lambda path: Path(path).resolve())
    parser.add_argument("hours", type=float, nargs="+")
    parser.add_argument("--data", type=Path, default=ROOT / "downloads")
    arguments = parser.parse_args()
    run(arguments, "demo", arguments.work / "demo", "--stop-stage", "1")
    columns = [records(arguments, hours) for hours in arguments.hours]
    heading("Task: CPU s, peak MB", *(f"{hours:g} hours" for hours in arguments.hours))
    for name in TASKS:
        row(name, *(f"{own[name]['cpu_seconds']:.0f}, {own[name]['peak_megabytes']}" for own, _ in columns))
    row("The whole run, CPU s", *(f"{cpu:.0f}" for _, cpu in columns))


if __name__ == "__main__":
    main()
