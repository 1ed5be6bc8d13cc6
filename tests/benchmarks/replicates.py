"""How far trainings of one cell differ, and how often a test calls them different.

    python tests/benchmarks/replicates.py REPLICATED_EXP [EXP_OF_AN_ACCIDENT ...]

The first experiment has many replicates. Each further one trained the same cells once, with other rounding.
"""

import sys
from itertools import combinations
from pathlib import Path
from statistics import fmean, stdev

from morphgrid.files import read_table
from morphgrid.report.results import read_results
from morphgrid.scoring.alignments import align_all
from morphgrid.scoring.comparison import Comparison, Trainings
from morphgrid.scoring.significance import LEVEL

exp, *accidents = map(Path, sys.argv[1:])
references = read_table(exp / "score/_all/ref.test")


def on_test(path, cell):
    return [row for row in read_results(path) if (row["cell"], row["set"]) == (cell, "test")]


def spread(rows):
    wers = [float(row["wer"]) for row in rows]
    return f"{len(wers)}: mean {fmean(wers):.2f}, SD {stdev(wers):.2f}, {min(wers)} to {max(wers)}"


for cell in dict.fromkeys(row["cell"] for row in read_results(exp / "results.tsv")):
    rows = on_test(exp / "report/replicates.tsv", cell)
    print(f"{cell}\n  replicates, {spread(rows)}")
    if accidents:
        others = [row for own in accidents for row in on_test(own / "results.tsv", cell)]
        print(f"  roundings, with the first replicate, {spread([rows[0], *others])}")
    aligned = [align_all(references, read_table(exp / row["hyp"])) for row in rows]
    for size in (1, 2, 3):
        groups = {str(own): own for own in combinations(range(len(rows)), size)}
        systems = {name: Trainings([aligned[number] for number in own]) for name, own in groups.items()}
        pairs = [(a, b) for a, b in combinations(groups, 2) if set(groups[a]).isdisjoint(groups[b])]
        comparison = Comparison(references, systems, None, 0)
        tests = {"bootstrap": [comparison.bootstrap(*pair).p_value for pair in pairs]}
        if size == 1:
            tests["t-test"] = [comparison.t_test(*pair) for pair in pairs]
            tests["MAPSSWE"] = [comparison.segment_test(*pair).p_value for pair in pairs]
        calls = ", ".join(f"{name} {sum(p < LEVEL for p in own)}" for name, own in tests.items())
        print(f"  {size} against {size}, called different of {len(pairs)} pairs: {calls}")
