"""`morphgrid segment` cuts words as an experiment did, whichever release made that."""

import pytest
from typer.testing import CliRunner

from morphgrid.cli.main import app
from morphgrid.errors import UserError
from morphgrid.files import read_table, write_lines


def segment(*arguments):
    result = CliRunner().invoke(app, ["segment", *map(str, arguments)], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout.splitlines()


def assert_cuts_as_its_references(exp, folder):
    units = list((exp / "reference").iterdir())
    assert units
    for unit in units:
        expected, saved = read_table(unit / "segmentation.txt"), folder / unit.name
        write_lines(words := folder / "words.txt", [" ".join(expected)])
        (line,) = segment("--exp", exp, "--unit", unit.name, "--save", saved, words)
        assert line.removeprefix("<w> ").split() == [token for cut in expected.values() for token in cut]
        assert segment("--segmenter", saved, words) == [line]


def test_an_experiments_unit_cuts_as_in_its_references(small, tmp_path):
    assert_cuts_as_its_references(small.exp, tmp_path)
    with pytest.raises(UserError, match=r"built no unit 'wrod'\. Did you mean 'word'"):
        segment("--exp", small.exp, "--unit", "wrod", tmp_path / "words.txt")
    with pytest.raises(UserError, match="Give it as --exp"):
        segment("--segmenter", small.exp, tmp_path / "words.txt")


@pytest.mark.parametrize("release", ["0.1.0", "0.2.0", "0.3.0"])
def test_so_does_that_of_an_earlier_release(made_by, release, tmp_path):
    assert_cuts_as_its_references(made_by(release).exp, tmp_path)
