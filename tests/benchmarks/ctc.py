"""A CTC model's best n-gram cell against pyctcdecode with lmplz's word trigram, in errors and CPU time.

    python tests/benchmarks/ctc.py --python PEER/bin/python --lmplz KENLM_BIN/lmplz exp/ru_neural

PEER is a virtual environment with pyctcdecode and kenlm, since pyctcdecode needs an older NumPy. The peer
gets the same posteriors and the same text. Its three weights are tuned on the same dev set by the same
search. Wider beams are then tried around those weights, and the better on dev is the one to beat. Our cell is
the best on dev of those with no rescoring but `vocabulary`. The seconds are those of recognising one set from
its posteriors, with loading the models.

Two things of ours are no part of pyctcdecode: a blank penalty, and the language's list of word forms.
`--blank-penalty` gives the peer the first. A recipe with `dictionary: false` drops the second.
"""

import argparse
import json
import subprocess
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from measuring import heading, measure, row

from morphgrid.ctc.labels import BLANK, Labels
from morphgrid.ctc.scores import stored_posteriors
from morphgrid.experiment.finished import Finished
from morphgrid.experiment.recorded import upstream
from morphgrid.files import read_table, write_json
from morphgrid.pipeline import folders
from morphgrid.pipeline.decoding.second_pass import SecondPass
from morphgrid.scoring.alignments import align_all
from morphgrid.scoring.comparison import Comparison
from morphgrid.scoring.references import read_references
from morphgrid.scoring.tuning import Range, Tuned, tune
from morphgrid.scoring.words import scored_words

BEAMS = {"default": {}, "wide": {"token_min_logp": -8, "beam_prune_logp": -16}}
WEIGHTS = {"alpha": (0.5, 0.15, 0, 4), "beta": (1.5, 1.5, -9, 12), "unk_score_offset": (-10, 4, -30, 0)}
"""Each with its default, the step of the search, and its limits."""


class Peer:
    """pyctcdecode in a process of its own."""

    def __init__(self, python, lmplz, finished, am, text, blank_penalty, scratch):
        self._scratch, root = scratch, finished.root
        for subset in finished.study.sets:
            posteriors = {
                name: own.copy() for name, own in stored_posteriors(root / "posteriors" / am / subset)
            }
            for matrix in posteriors.values():
                matrix[:, BLANK] -= blank_penalty
            np.savez(scratch / f"{subset}.npz", **posteriors)
        spellings = Labels.load(root / "am" / am).spellings
        is_bpe = max(map(len, spellings)) > 1
        write_json(scratch / "labels.json", [own.replace(" ", "▁" if is_bpe else " ") for own in spellings])
        measure(
            [
                lmplz,
                "-o3",
                "-S1G",
                "--discount_fallback",
                "-T",
                scratch,
                "--text",
                text,
                "--arpa",
                scratch / "lm.arpa",
            ]
        )
        command = [
            python,
            Path(__file__).with_name("ctc_peer.py"),
            scratch / "labels.json",
            scratch / "lm.arpa",
        ]
        self.process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8"
        )
        self.loading_seconds = json.loads(self.process.stdout.readline())

    def decode(self, subset, beams, weights):
        """Return each utterance's words, and the CPU seconds."""
        request = {
            "posteriors": str(self._scratch / f"{subset}.npz"),
            "beams": BEAMS[beams],
            "weights": weights,
        }
        print(json.dumps(request), file=self.process.stdin, flush=True)
        return json.loads(self.process.stdout.readline())


def aligned(references, words):
    return align_all(references, {name: scored_words(" ".join(words.get(name, ()))) for name in references})


def tuned_peer(peer, dev):
    """Return the result of tuning for each width of beams.

    Wide beams are many times slower, so they try only the default beams' best weights and their neighbours.
    """

    def errors(beams, points):
        return [int(aligned(dev, peer.decode("dev", beams, point)[0]).errors.sum()) for point in points]

    def around(name, value):
        _, step, low, high = WEIGHTS[name]
        return Range([min(high, max(low, round(value + n * step, 6))) for n in (0, -1, 1)], low, high)

    usual = tune(partial(errors, "default"), {name: around(name, own[0]) for name, own in WEIGHTS.items()})
    best = usual.weights
    points = [best, *(best | {name: x} for name in best for x in around(name, best[name]).values[1:])]
    tried = list(zip(points, errors("wide", points), strict=True))
    return {"default": usual, "wide": Tuned(*min(tried, key=lambda pair: pair[1]), tried, ())}


def ours(finished, cell, subset):
    """Return a cell's words, and the CPU seconds of the tasks after the posteriors."""
    last = finished.hypotheses(cell, subset)
    timings = finished.store.record(last.name)["timings"]
    return read_table(last.words), sum(
        s for task, s in timings.items() if not task.startswith(("frames/", "posteriors/"))
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("exp", type=Path)
    parser.add_argument("--model", default="ctc", help="the CTC model's name in the recipe")
    parser.add_argument("--python", required=True, help="an interpreter with pyctcdecode")
    parser.add_argument("--lmplz", default="lmplz")
    parser.add_argument("--blank-penalty", type=float, default=0, help="a cost for the peer's blank frames")
    options = parser.parse_args()
    finished, am = Finished(options.exp), options.model
    study = finished.study
    plain = {
        cell.name
        for cell in study.cells
        if cell.am == am and all(study.rescoring[name].kind == "vocabulary" for name in cell.rescoring)
    }
    if not (cell := next(filter(plain.__contains__, finished.ranking), None)) or finished.folds != [""]:
        parser.error(f"give an experiment without folds that has a finished cell of the model {am}")
    text = upstream(upstream(finished.hypotheses(cell), SecondPass).lm, folders.Counts).text.sentences
    references = {subset: read_references(finished.data() / subset) for subset in study.sets}
    with TemporaryDirectory() as scratch:
        peer = Peer(options.python, options.lmplz, finished, am, text, options.blank_penalty, Path(scratch))
        with peer.process:
            tuned = tuned_peer(peer, references["dev"])
            rival = f"pyctcdecode, {min(tuned, key=lambda beams: tuned[beams].errors)} beams"
            heading("Set", "System", "Errors", "WER", f"Fewer errors than {rival}", "p", "CPU s")
            for subset, reference in references.items():
                results = {name: ours(finished, name, subset) for name in (f"{am}.greedy", cell)}
                for beams, own in tuned.items():
                    words, seconds = peer.decode(subset, beams, own.weights)
                    results[f"pyctcdecode, {beams} beams"] = words, seconds + peer.loading_seconds
                systems = {name: aligned(reference, words) for name, (words, _) in results.items()}
                comparison, theirs = (
                    Comparison(reference, systems, None, study.seeds.bootstrap),
                    systems[rival].errors.sum(),
                )
                for name, system in systems.items():
                    errors = system.errors.sum()
                    test = (
                        (
                            f"{(theirs - errors) / max(1, theirs):.1%}",
                            f"{comparison.bootstrap(name, rival).p_value:.2g}",
                        )
                        if name == cell
                        else ("", "")
                    )
                    row(subset, name, errors, f"{comparison.wer(name):.1f}", *test, f"{results[name][1]:.1f}")
    print(f"\nOf each of the peer's times, {peer.loading_seconds:.1f} s are for loading its ARPA file.")
    for beams, own in tuned.items():
        print(f"With {beams} beams, the best of {len(own.points)} points on dev is {own.weights}.")


if __name__ == "__main__":
    main()
