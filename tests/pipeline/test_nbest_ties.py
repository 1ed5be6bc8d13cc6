import pytest

from morphgrid.files import write_json, write_lines
from morphgrid.pipeline import folders
from morphgrid.pipeline.rescoring.lists import MakeLists
from morphgrid.rescoring.lattice import read_lattices
from morphgrid.rescoring.nbest import NBest


@pytest.mark.parametrize("chosen", ["луг", "лук"])
def test_the_lattices_choice_between_homophones_wins_in_the_list_too(tmp_path, chosen):
    weights = {"lm_weight": 20, "word_penalty": 0}
    write_lines(tmp_path / "tokens.tsv", ["<eps>\t", "луг\tлуг ", "лук\tлук "])
    read_lattices(["u", "0 1 1 1,50,", "0 1 2 1,50,", "1", ""]).save(tmp_path / "lattices")
    write_lines(tmp_path / "words.txt", [f"u {chosen}"])
    write_json(tmp_path / "weights.json", weights)
    MakeLists(inventory=folders.Inventory(tmp_path), best=folders.Hypotheses(tmp_path), size=10).make(
        tmp_path / "out"
    )
    assert NBest.load(tmp_path / "out/lists").choose(weights)["u"].words == (chosen,)
