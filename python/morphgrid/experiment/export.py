"""Exporting one cell as ordinary Kaldi folders."""

import shutil
from pathlib import Path

from morphgrid.acoustics.exporting import TRAINING_ONLY
from morphgrid.errors import UserError
from morphgrid.experiment.finished import Finished
from morphgrid.experiment.recorded import upstream
from morphgrid.files import read_json, read_table, write_json, write_lines
from morphgrid.ngram.arpa import write_arpa
from morphgrid.ngram.const_arpa import write_const_arpa
from morphgrid.ngram.model import Model
from morphgrid.outputs import check_folder, whole_folder
from morphgrid.pipeline.decoding.first_pass import FirstPass
from morphgrid.pipeline.decoding.second_pass import SecondPass

FORMAT = 1


def export(finished: Finished, name: str | None, out: Path) -> str:
    """Write a cell into the new folder `out`, and return the cell's name.

    Plain Kaldi cannot rescore N-best lists, so the default is the best cell without such a rescoring.
    """
    finished.require_speech(audio=True)
    unrescored = {cell.name for cell in finished.study.cells if not cell.rescoring}
    plain = [cell for cell in finished.ranking if cell in unrescored]
    if not plain or (name and finished.chosen(name) not in plain):
        advice = (
            f"Export one of: {', '.join(plain)}" if plain else "This experiment has no other kind of cell."
        )
        raise UserError(
            "Plain Kaldi cannot rescore N-best lists, combine systems or run an outside one, and a greedy "
            f"row has no graph. {advice}"
        )
    check_folder(out)
    second = finished.hypotheses(name := finished.chosen(name or plain[0]))
    assert isinstance(second, SecondPass) and second.dev
    weights = read_json(second.dev.weights)
    with whole_folder(out) as folder:
        upstream(second, FirstPass, finished.subset).export(folder, finished.study.features.sample_rate)
        shutil.copytree(second.inventory.path, folder / "lang", ignore=TRAINING_ONLY)
        _write_lm(Model.load(second.lm.model), folder)
        write_lines(folder / "weights", [f"{1 / weights['lm_weight']} {weights['word_penalty']}"])
        write_json(folder / "export.json", {"format": FORMAT, "cell": name, **weights})
    return name


def _write_lm(model: Model, folder: Path) -> None:
    """Write the LM as an ARPA file, and as the G.carpa with which Kaldi rescores lattices."""
    write_arpa(model, folder / "lm.arpa.gz")
    numbers = {symbol: int(number) for symbol, (number,) in read_table(folder / "lang/words.txt").items()}
    for token in model.vocabulary:
        numbers.setdefault(token, len(numbers))
    write_const_arpa(model, numbers, folder / "lang/G.carpa")
