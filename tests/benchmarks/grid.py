"""Time each stage of the recipe `benchmark`, and the same grid with stock Kaldi scripts and SRILM.

    python tests/benchmarks/grid.py [--data DIR] [--kaldi CHECKOUT --srilm BIN] WORK

Source path.sh first, and leave the machine otherwise idle. WORK must be new, and takes about 5 GB.
The peer needs a checkout of Kaldi, for its scripts only, and the folder of your own build of ngram-count.
"""

import argparse
import os
import subprocess
from pathlib import Path

from measuring import heading, measure, row
from stock import ORDERS, Stock

from morphgrid.files import read_json
from morphgrid.pipeline import STAGES
from morphgrid.report.results import read_results
from morphgrid.resources import ROOT

CORES = len(os.sched_getaffinity(0))


def run(arguments, *options):
    command = [ROOT / "run.sh", "--recipe", "benchmark", "--exp", arguments.exp, "--data", arguments.data]
    return measure([*command, *options], stdout=subprocess.DEVNULL)


def results(arguments, subset="test"):
    rows = read_results(arguments.exp / "results.tsv")
    return {row["cell"].removeprefix("tri2."): row for row in rows if row["set"] == subset}


def one_more_model(arguments, unit):
    """Wall and CPU seconds of a whole run that adds a model like the unit's own, under another name."""
    grid = [f"{{units: {name}, lms: kn{order}}}" for name, order in ORDERS.items()]
    grid.append(f"{{units: {unit}, lms: more}}")
    model = f"lms.more={{order: {ORDERS[unit]}}}"
    return run(arguments, "--set", model, "--set", f"grid=[{', '.join(grid)}]")[:2]


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("work", type=Path)
    parser.add_argument("--data", type=Path, default=ROOT / "downloads")
    parser.add_argument("--kaldi", type=Path)
    parser.add_argument("--srilm", type=Path)
    arguments = parser.parse_args()
    if bool(arguments.kaldi) != bool(arguments.srilm):
        parser.error("the peer needs both --kaldi and --srilm")
    work = arguments.work.resolve()
    work.mkdir(parents=True)
    arguments.exp = work / "morphgrid"

    first_wall, first_cpu, _ = run(arguments, "--stop-stage", "2")
    wall, cpu, _ = run(arguments, "--stage", "3")
    stages, cells = read_json(arguments.exp / "provenance.json")["stages"], results(arguments)
    more = {unit: one_more_model(arguments, unit) for unit in ORDERS}
    peer = None
    if arguments.kaldi:
        peer = Stock(work / "stock", arguments.kaldi, arguments.srilm.resolve(), arguments.exp, CORES)
        peer.run()

    def beside(figures, key, digits=0):
        return f"{getattr(peer, figures)[key]:.{digits}f}" if peer and key in getattr(peer, figures) else ""

    heading("Stage", "CPU s", "Stock CPU s", "Peak MB", "Stock peak MB")
    for n, stage in enumerate(stages):
        ours = f"{stage['cpu_seconds']:.0f}", stage["peak_megabytes"]
        row(f"{n} {STAGES[n]}", ours[0], beside("cpu", n), ours[1], beside("peak", n))
    # The peer pronounces its words within stages 4 and 5, so ours of stage 2 count too.
    total = f"{cpu + stages[2]['cpu_seconds']:.0f}", f"{peer.cpu.total():.0f}" if peer else ""
    row("2 to 10, with the run's own process", *total, "", "")
    heading("Cell", "Test WER", "Stock WER", "One more LM: wall s", "CPU s", "Stock CPU s")
    for unit, order in ORDERS.items():
        cell = f"{unit}.kn{order}"
        times = (f"{seconds:.0f}" for seconds in more[unit])
        row(cell, cells[cell]["wer"], beside("wer", unit, 2), *times, beside("one_more", unit))
    busy = (first_cpu + cpu) / (first_wall + wall) / CORES
    print(f"\nAll stages took {first_wall + wall:.0f} s of wall time, with {busy:.0%} of {CORES} cores busy.")


if __name__ == "__main__":
    main()
