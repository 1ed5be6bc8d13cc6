"""How long the report takes to build and to open, on generated results.

    python tests/benchmarks/report.py OUT [--cells 100] [--utterances 10000]

The cells' own scoring is a task per cell, and is not counted.
"""

import argparse
import resource
import runpy
import time
from pathlib import Path
from tempfile import TemporaryDirectory

HELPERS = Path(__file__).parents[1] / "report"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path)
    parser.add_argument("--cells", type=int, default=100)
    parser.add_argument("--utterances", type=int, default=10_000)
    options = parser.parse_args()
    generated, chromium = (runpy.run_path(HELPERS / f"{name}.py") for name in ("generated", "chromium"))

    said = generated["sentences"](options.utterances, 30_000)
    units = ("word", "syllable", "morpheme", "morfessor", "sentencepiece")
    rates = {f"tri3.{units[n % 5]}.lm{n}": 0.2 + 0.2 * (n / options.cells) ** 2 for n in range(options.cells)}
    experiment = generated["Experiment"](options.out.resolve(), said, speakers=50)
    for seed, (name, rate) in enumerate(rates.items()):
        experiment.add(name, generated["misheard"](said, rate, seed), seed=seed, timed=True)
    print(f"{options.cells} cells, {len(said):,} utterances, {sum(map(len, said.values())):,} words")

    for step in (experiment.rank, experiment.report):
        wall, cpu = time.perf_counter(), time.process_time()
        step()
        print(
            f"{step.__name__}: {time.process_time() - cpu:.1f} s of CPU, {time.perf_counter() - wall:.1f} s"
        )
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
    print(f"peak memory {peak} MB, page {experiment.page.stat().st_size / 1e6:.1f} MB")

    with TemporaryDirectory() as profile, chromium["start"](profile) as browser:
        for _ in range(3):
            browser.get("about:blank")
            started = time.perf_counter()
            chromium["open_page"](browser, experiment.page)
            print(f"open, until the first utterances show: {time.perf_counter() - started:.2f} s")


if __name__ == "__main__":
    main()
