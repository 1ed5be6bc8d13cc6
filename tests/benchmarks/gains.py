"""Do two cells gain differently from their rescoring? python tests/benchmarks/gains.py EXP

Every rescored cell is compared with the cell that it rescores, and every two gains by the paired bootstrap.
"""

import sys
from itertools import combinations
from pathlib import Path

import numpy as np

import morphgrid
from morphgrid.files import read_table
from morphgrid.scoring.significance import bootstrap_test, resample
from morphgrid.scoring.stored import load_alignments

exp = Path(sys.argv[1])
results = morphgrid.Experiment(exp).results
rescored = results[(results["rescoring"] != "none") & (results["set"] != "dev")]
for subset, rows in rescored.groupby("set"):
    gains = {}
    for cell in rows["cell"]:
        references = read_table(exp / "score" / cell / subset / "ref")
        _, sentences = np.unique([" ".join(words) for words in references.values()], return_inverse=True)
        before, after = (
            load_alignments(exp / "score" / name / subset, references)
            for name in (cell.rpartition(".")[0], cell)
        )
        gains[cell] = np.bincount(sentences, before.errors - after.errors)
        words = np.bincount(sentences, after.sizes)
    for first, second in combinations(gains, 2):
        differences = gains[second] - gains[first]
        (sums,), totals = resample(differences[None], words, seed=0)
        test = bootstrap_test(differences, words, 100 * sums / totals)
        print(f"{subset}: {second} less {first}: {test.difference:.1f}, p = {test.p_value:.3f}")
