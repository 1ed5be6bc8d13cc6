"""Experiment folders with made-up hypotheses, on which the last two tasks run for real."""

import random
from contextlib import chdir
from itertools import accumulate, product
from pathlib import Path

from morphgrid.engine.task import Folder
from morphgrid.files import read_json, write_json, write_lines, write_table
from morphgrid.pipeline import folders
from morphgrid.pipeline.results.ranking import Rank
from morphgrid.pipeline.results.report import Report
from morphgrid.pipeline.results.scoring import Score
from morphgrid.pipeline.results.text_alone import RankTexts
from morphgrid.report.page import DRAFT, finished_page
from morphgrid.report.results import read_results
from morphgrid.scoring.alignments import align_all
from morphgrid.scoring.code_length import characters
from morphgrid.scoring.stored import save_alignments, save_word_scores

ENDINGS = ("а", "у", "ой", "ами", "ы", "е")
DATA = {"": folders.Speech(Path("data"))}
PROVENANCE = {
    "morphgrid": "0",
    "python": "3",
    "seeds": {"split": 0, "training": 0, "bootstrap": 0},
    "versions": {},
    "checksums": {},
    "stages": [],
    "recipe": {},
}


def sentences(count, vocabulary=300, seed=0):
    """Of 5 to 20 words, which follow Zipf's law."""
    rng = random.Random(seed)
    syllables = [consonant + vowel for consonant in "бвгдзклмнпрст" for vowel in "аеиоу"]
    stems = ["".join(rng.choices(syllables, k=rng.randint(1, 3))) + "т" for _ in range(vocabulary // 3)]
    words = [rng.choice(stems) + rng.choice(ENDINGS) for _ in range(vocabulary)]
    weights = list(accumulate(1 / rank for rank in range(1, vocabulary + 1)))
    return {f"u{n:05}": rng.choices(words, cum_weights=weights, k=rng.randint(5, 20)) for n in range(count)}


def misheard(said, rate, seed=0):
    """About `rate` of the words are replaced, lost, split or given another ending."""
    rng, words = random.Random(seed), sorted({word for line in said.values() for word in line})

    def wrong(word):
        ending = word[:-1] + rng.choice(ENDINGS)
        return rng.choice([[rng.choice(words)], [rng.choice(words)], [ending], [], [word[:2], word[2:]]])

    return {
        name: [heard for word in line for heard in (wrong(word) if rng.random() < rate else [word])]
        for name, line in said.items()
    }


class Experiment:
    """Dev and the test sets have the same sentences."""

    def __init__(self, root, said, speakers=1, sets=("test",), language="ru", by="sentence"):
        self.root, self.said, self.sets, self.language, self.by = root, said, ("dev", *sets), language, by
        self.page, self.cells, self.points, self.networks = root / "report.html", [], {}, {}
        for subset in self.sets:
            write_table(root / "data" / subset / "text", said)
            if speakers:
                names = [f"s{n}" for n in range(speakers)] if isinstance(speakers, int) else speakers
                spoken = {name: [names[n % len(names)]] for n, name in enumerate(said)}
                write_table(root / "data" / subset / "utt2spk", spoken)
        seen = sorted({word for line in list(said.values())[::2] for word in line})
        write_lines(root / "text/all/words.txt", (f"{word} 1" for word in seen))
        write_json(root / "text/all/summary.json", dict.fromkeys(("sentences", "words", "types"), len(seen)))

    def add(self, name, test, dev=None, seed=0, timed=False):
        """A cell that failed has None for `test`. One that is `timed` has made-up costs and intervals."""
        am, unit, *_ = [*name.split("."), ""]
        outside, scores = am == "outside", {}
        labels = {"cell": name, "acoustic_model": "" if outside else am, "unit": am if outside else unit}
        for subset in self.sets[outside and not dev :]:
            heard = dev if dev and subset == "dev" else test
            scores[subset] = folders.Scores(Path("score", str(len(self.cells)), subset)) if heard else None
            if heard:
                (self._figures if timed else self._score)(
                    self.root / scores[subset].path, subset, heard, seed
                )
        self.cells.append({"labels": labels, "scores": scores})
        return self

    def add_cell(self, name, level, replicates=1, **figures):
        """Add a cell, `am.unit.lm[.rescoring]`, with errors of its own on each set and in each replicate.

        `level` is its share of wrong words, or a share for each set. For a cell of text alone, `unit.lm`, it
        is the bits per character. `figures` are further columns of results.tsv.
        """
        am, unit, lm, rescoring, *_ = [*[""] * (name.count(".") == 1), *name.split("."), "none"]
        trainings = [{} for _ in range(replicates)]
        for (number, scores), subset in product(enumerate(trainings), self.sets):
            out = scores[subset] = folders.Scores(Path("score", name, str(number), subset))
            own, seed = level[subset] if isinstance(level, dict) else level, str(out.path)
            with chdir(self.root):
                if am:
                    self._score(out.path, subset, misheard(self.said, own, seed), seed)
                else:
                    self._bits(out, own, seed)
                write_json(out.figures, read_json(out.figures) | figures)
        labels = {"cell": name, "acoustic_model": am, "unit": unit, "lm": lm, "rescoring": rescoring}
        first, *later = trainings
        self.cells.append({"labels": labels, "scores": first} | ({"later": later} if later else {}))
        if rescoring == "none":
            kind, dash, sample = unit.partition("-")
            point = {"series": f"{kind}.{lm}", "model": am.partition("-")[0], "sample": dash + sample}
            self.points[name] = point | {"is_word": kind == "word"}

    def add_network(self, name, updates, checked_every=None):
        """Add a network whose loss falls. A language model is checked on held-out text."""
        rng, lines = random.Random(name), ["update\tloss\theld_out_loss"]
        for update in range(1, updates + 1):
            loss = 1 + 5 * update**-0.4
            held_out = f"{loss + 0.2:.4f}" if checked_every and update % checked_every == 0 else ""
            lines.append(f"{update}\t{loss + rng.gauss(0, 0.1):.4f}\t{held_out}")
        write_lines(self.root / name / "curve.tsv", lines)
        self.networks[name] = Folder(Path(name))

    def _bits(self, out, level, seed):
        rng, sizes = random.Random(seed), list(map(characters, self.said.values()))
        bits, words = [size * rng.gauss(level, 0.1) for size in sizes], sum(map(len, self.said.values()))
        write_table(out.references, self.said)
        save_word_scores(out.path, [])
        figures = {"bits": sum(bits), "characters": sum(sizes), "bits_per_char": sum(bits) / sum(sizes)}
        write_json(out.figures, figures | {"sentence_bits": bits, "ref_words": words, "lost": 0})
        write_json(out.curves, [])

    def _score(self, out, subset, heard, _):
        write_table(out / "words.txt", heard)
        part = {
            "hypotheses": folders.Hypotheses(out),
            "data": folders.Speech(self.root / "data"),
            "system": None,
        }
        Score(folds={"": part}, subset=subset, by=self.by).make(out)

    def _figures(self, out, subset, heard, seed):
        rng, said = random.Random(seed), dict(list(self.said.items())[: 500 if subset == "dev" else None])
        write_table(out / "ref", said)
        write_table(out / "hyp", heard := {name: heard[name] for name in said})
        aligned = align_all(said, heard)
        errors, words = int(aligned.errors.sum()), int(aligned.sizes.sum())
        wer = 100 * errors / words
        figures = {
            "wer": wer,
            "errors": errors,
            "ref_words": words,
            "ci_low": wer - 0.3,
            "ci_high": wer + 0.3,
        }
        figures |= {"rtf": rng.uniform(0.02, 0.3), "lexicon_size": int(10 ** rng.uniform(3, 6)), "lost": 0}
        write_json(out / "figures.json", figures | {"utterance_errors": aligned.errors.tolist()})
        save_alignments(out, aligned)
        save_word_scores(out, [-2 - wer / 40 - rng.random() / 4] * words)
        points = [[weight, wer + (weight - 14) ** 2 / 9] for weight in range(10, 19)]
        write_json(out / "curves.json", [{"weight": "lm_weight", "chosen": 14, "points": points}])

    def rank(self, text_alone=False):
        task = (RankTexts if text_alone else Rank)(cells=self.cells, data=DATA, by=self.by, seed=0)
        task.name = "score/_all"
        with chdir(self.root):
            task.make(self.root / task.name)
        self.results = read_results(task.results)
        self.rows = {row["cell"]: row for row in self.results if row["set"] == "test"}
        return self

    def report(self, tables=None, published=None, simulated=False):
        out = self.root / "report"
        with chdir(self.root):
            self.notes = Report(
                ranking=folders.Ranking(Path("score/_all")),
                cells=self.cells,
                data=DATA,
                by=self.by,
                simulated=simulated,
                language=self.language,
                texts={"text/all": folders.Text(Path("text/all"))},
                tables=tables or {},
                published=published or {},
                points=self.points,
                networks=self.networks,
                **{key: {} for key in ("sources", "cuts", "analyses", "assets")},
            ).make(out)
        page = finished_page((out / DRAFT).read_text(encoding="utf-8"), self.root.name, PROVENANCE)
        self.page.write_text(page, encoding="utf-8")
        return self
