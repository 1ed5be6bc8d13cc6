"""One cell as ordinary Kaldi folders."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from morphgrid import kaldi
from morphgrid.errors import UserError
from morphgrid.files import read_json, read_table, write_json, write_lines
from morphgrid.grid.finished import Finished
from morphgrid.grid.plan import acoustic, cells, data, units
from morphgrid.ngram.arpa import write_arpa
from morphgrid.ngram.model import Model
from morphgrid.resources import ROOT

FORMAT = 1
_TRAINING_ONLY = shutil.ignore_patterns("log", "ali.*", "trans.*", "unaligned")


def export(finished: Finished, name: str | None, out: Path) -> str:
    """Return the cell's name. Kaldi cannot rescore N-best lists, so the default is the best without."""
    plain = [
        cell for cell in finished.ranking if cell in finished.cells and not finished.cells[cell].rescoring
    ]
    if not plain or (name and finished.chosen(name) not in plain):
        raise UserError(
            f"Plain Kaldi cannot rescore N-best lists or combine cells. Export one of: {', '.join(plain)}"
        )
    if out.exists() and not (out.is_dir() and not any(out.iterdir())):
        raise UserError(f"{out} exists and is not an empty folder. Choose another.")
    cell, plan, decoding = finished.cells[name or plain[0]], finished.plan, finished.recipe.decoding
    am = acoustic.model(plan, cell.am)
    assert am.task
    tasks = {
        "model": am.task,
        "lang": units.inventory(plan, cell.unit),
        "graph": cells.graph(plan, cell),
    }
    weights = read_json(finished.root / cells.hypotheses(plan, cell, "dev").name / "weights.json")
    out.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=out.parent, prefix=".export") as scratch:
        folder = Path(scratch, "whole")
        for part, task in tasks.items():
            shutil.copytree(finished.root / task.name, folder / part, ignore=_TRAINING_ONLY)
        shutil.copy(finished.root / data.features(plan, "dev").name / "mfcc.conf", folder)
        shutil.copy(ROOT / "utils/exported_decode.sh", folder / "decode.sh")
        _write_lm(Model.load(finished.root / cells.language_model(plan, cell).name / "model"), folder)
        options = decoding.model_dump(include={"beam", "lattice_beam", "max_active"})
        options |= {"acoustic_scale": 1 / decoding.lm_weight, "allow_partial": "true"}
        write_lines(
            folder / "decode.conf", (f"--{key.replace('_', '-')}={value}" for key, value in options.items())
        )
        write_lines(folder / "weights", [f"{1 / weights['lm_weight']} {weights['word_penalty']}"])
        write_json(folder / "export.json", {"format": FORMAT, "cell": cell.name, **weights})
        folder.rename(out)
    return cell.name


def _write_lm(model: Model, folder: Path) -> None:
    """As text, and as the constant form that Kaldi rescores with, in which tokens are numbers."""
    write_arpa(model, folder / "lm.arpa.gz")
    numbers = {symbol: number for symbol, (number,) in read_table(folder / "lang/words.txt").items()}
    for token in model.vocabulary:
        numbers.setdefault(token, str(len(numbers)))
    numbered = Model(
        [numbers[t] for t in model.vocabulary], model.sizes, model.keys, model.logprobs, model.backoffs
    )
    write_arpa(numbered, folder / "numbered.arpa")
    symbols = {"bos": "<s>", "eos": "</s>", "unk": "<unk>"}
    options = [
        f"--{option}-symbol={numbers[symbol]}" for option, symbol in symbols.items() if symbol in numbers
    ]
    kaldi.run("arpa-to-const-arpa", *options, folder / "numbered.arpa", folder / "lang/G.carpa")
    (folder / "numbered.arpa").unlink()
